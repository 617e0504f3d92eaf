"""The processor time and the requests that a total over 10,000 notes takes.

python -m benchmarks.totals
"""

import random
import time
from datetime import date, timedelta

import httpx

from napsac import Memory, to_blocks
from napsac.format.housekeeping import part_path
from napsac.sandbox import Sandbox
from napsac.upkeep import total

PARTS, NOTES_IN_A_PART = 50, 200
TARGET_SECONDS = 1.0
JOURNAL = "journal/spending"
FIGURES = ("€{}.50", "{},20 €", "`€1,{:03}.20`", "**${}**", "EUR {}", "{} minutes", "-€{}")


class Replay(httpx.BaseTransport):
    """Answers a request again from memory, so that the sandbox's own work is not timed."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.replies: dict[str, bytes] = {}
        self.asked: list[str] = []

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = str(request.url)
        self.asked.append(url)
        if url not in self.replies:
            self.replies[url] = self.sandbox.handle_request(request).read()
        return httpx.Response(200, content=self.replies[url])


def five_years() -> Sandbox:
    sandbox, chance = Sandbox(), random.Random(0)

    def add_page(parent_id: str, title: str) -> str:
        return sandbox.plant(parent_id, [{"type": "child_page", "child_page": {"title": title}}])[0]

    Memory("sandbox", sandbox.root_id, transport=sandbox).init()
    directory = add_page(sandbox.root_id, "journal/")
    for number in range(PARTS):
        days = [date(2022, 1, 1) + timedelta(36 * number + n // 6) for n in range(NOTES_IN_A_PART)]
        figures = (chance.choice(FIGURES).format(chance.randrange(1, 900)) for _ in days)
        lines = map("- {} taxi: {} to the airport with Priya\n".format, days, figures)
        sandbox.plant(add_page(directory, part_path(JOURNAL, days[-1])), to_blocks("".join(lines)))
    return sandbox


def main() -> None:
    sandbox = five_years()
    replay = Replay(sandbox)
    memory = Memory("sandbox", sandbox.root_id, transport=replay)
    total(memory, JOURNAL)
    replay.asked.clear()
    started = time.process_time()
    result = total(memory, JOURNAL, by="month")
    seconds = time.process_time() - started
    reads = sum("/markdown" in url for url in replay.asked)
    print("| | Measured | Target |\n|---|---|---|")
    print(f"| Notes counted | {sum(one.notes for one in result.sums):,} | all |")
    print(f"| Processor time | {seconds:.2f} s | {TARGET_SECONDS:g} s |")
    print(f"| Requests to read {PARTS} parts | {reads} | {PARTS} |")
    print(f"| Other requests | {len(replay.asked) - reads} | |")


if __name__ == "__main__":
    main()
