"""The CPU and requests of an audit at 250 and at 2,500 files.

python -m benchmarks.check
"""

import random
import time
from collections.abc import Callable
from itertools import accumulate
from statistics import median

import httpx

from napsac import Memory, to_blocks
from napsac.check import audit
from napsac.sandbox import Sandbox

SIZES = (250, 2500)
ROUNDS = 5
VOCABULARY = [f"w{number}" for number in range(20_000)]
# Word frequencies fall off as in real text, by Zipf's law.
WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))

Writer = Callable[[random.Random], str]


class Replay(httpx.BaseTransport):
    """Asks the sandbox once for each address, so that its CPU stays out of later runs."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.replies: dict[str, bytes] = {}
        self.requests = 0

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        self.requests += 1
        if (address := str(request.url)) not in self.replies:
            self.replies[address] = self.sandbox.handle_request(request).content
        return httpx.Response(200, content=self.replies[address])


def varied(chance: random.Random) -> str:
    lines = (" ".join(chance.choices(VOCABULARY, cum_weights=WEIGHTS, k=15)) for _ in range(4))
    return "".join(f"- {line}\n" for line in lines)


def templated(chance: random.Random) -> str:
    """One form filled in from short lists, so that no word is rare: the hard case."""
    fields = (f"field{at}: value{at}x{chance.randrange(4)}" for at in range(20))
    return f"- This record follows the form that the team agreed on.\n- {', '.join(fields)}\n"


def workspace(size: int, write: Writer) -> Sandbox:
    """Every fiftieth file repeats the one before it."""
    chance, sandbox, text = random.Random(size), Sandbox(), ""
    files = []
    for number in range(size):
        text = f"{text}- copied\n" if number % 50 == 49 else write(chance)
        page = {"title": f"projects/file-{number}", "children": to_blocks(text)}
        files.append({"type": "child_page", "child_page": page})
    directory = {"title": "projects/", "children": files}
    sandbox.plant(sandbox.root_id, [{"type": "child_page", "child_page": directory}])
    Memory("sandbox", sandbox.root_id, transport=sandbox).init()
    return sandbox


class Trial:
    def __init__(self, size: int, write: Writer) -> None:
        replay = Replay(workspace(size, write))
        self.size = size
        self.memory = Memory("sandbox", Sandbox.root_id, transport=replay)
        findings = audit(self.memory).findings
        self.requests = replay.requests
        self.alike = sum(finding.rule == "near-duplicate" for finding in findings)

    def cpu_seconds(self) -> float:
        """Of one audit. Every size is timed over equally many files."""
        runs, start = max(SIZES) // self.size, time.process_time()
        for _ in range(runs):
            audit(self.memory)
        return (time.process_time() - start) / runs


def main() -> None:
    print("| Text | Files | Requests | Near-duplicates | CPU | Ratio |")
    print("|---" * 6 + "|")
    for write in (varied, templated):
        trials = [Trial(size, write) for size in SIZES]
        # The sizes take turns, so that a busy moment on the machine falls on both.
        rounds = [[trial.cpu_seconds() for trial in trials] for _ in range(ROUNDS)]
        medians = [median(times) for times in zip(*rounds, strict=True)]
        for trial, seconds in zip(trials, medians, strict=True):
            print(
                f"| {write.__name__} | {trial.size:,} | {trial.requests:,} | {trial.alike} "
                f"| {seconds:.2f} s | {seconds / medians[0]:.1f} |"
            )


if __name__ == "__main__":
    main()
