"""Requests and time to migrate, back up and restore at the rate limit, on a simulated clock.

python -m benchmarks.migration [FILES ...]
"""

import argparse
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx

from napsac import Memory
from napsac.pack import backup, migrate, plan_migration
from napsac.sandbox import Sandbox

REQUESTS_PER_MINUTE = 180
DIRECTORIES = ("contacts", "context", "profiles", "projects")
_START = 1_800_000_000.0


class SimulatedNotion(httpx.BaseTransport):
    """Each request takes `latency` seconds, as if none ran in parallel."""

    def __init__(self, latency: float) -> None:
        self.latency = latency
        self.elapsed = 0.0
        self.requests = self.writes = self.turned_away = 0
        self.sandbox = Sandbox(
            clock=lambda: _START + self.elapsed, requests_per_minute=REQUESTS_PER_MINUTE
        )
        self._lock = threading.Lock()

    def sleep(self, seconds: float) -> None:
        with self._lock:
            self.elapsed += seconds

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        with self._lock:
            response = self.sandbox.handle_request(request)
            self.elapsed += self.latency
            if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
                self.turned_away += 1
            else:
                self.requests += 1
                self.writes += request.method != "GET"
        return response


def write_source(folder: Path, files: int) -> None:
    for number in range(files):
        file = folder / DIRECTORIES[number % len(DIRECTORIES)] / f"note-{number}.md"
        file.parent.mkdir(exist_ok=True)
        facts = "".join(f"- Fact {line} of note {number}\n" for line in range(10))
        file.write_text(f"---\ntags: [sample]\nupdated: 2026-03-14\n---\n{facts}", "utf-8")


def measure(notion: SimulatedNotion, work: Callable[[Memory], int]) -> list[str]:
    notion.requests = notion.writes = notion.turned_away = 0
    started = notion.elapsed
    pages = work(Memory("sandbox", notion.sandbox.root_id, transport=notion, sleep=notion.sleep))
    counts = (pages, notion.requests, notion.writes, notion.turned_away)
    return [*(f"{count:,}" for count in counts), f"{notion.elapsed - started:,.0f} s"]


def runs(folder: Path, files: int, latency: float) -> Iterator[list[str]]:
    source, file = folder / "source", folder / "memory.zip"
    source.mkdir()
    write_source(source, files)

    def move_in(path: Path) -> Callable[[Memory], int]:
        return lambda memory: migrate(memory, plan_migration(memory, path), force=True).verified

    notion = SimulatedNotion(latency)
    yield ["migrate", *measure(notion, move_in(source))]
    yield ["migrate again", *measure(notion, move_in(source))]
    yield ["backup", *measure(notion, lambda memory: backup(memory, file).pages)]
    yield ["restore", *measure(SimulatedNotion(latency), move_in(file))]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.migration", description=__doc__)
    parser.add_argument("files", nargs="*", type=int, default=[100, 1000])
    parser.add_argument("--latency", type=float, default=0.0, help="seconds for each request")
    arguments = parser.parse_args()
    print("| Files | Run | Pages | Requests | Writes | Rate-limited | Simulated time |")
    print("|---" * 7 + "|")
    for files in arguments.files:
        with tempfile.TemporaryDirectory() as folder:
            for row in runs(Path(folder), files, arguments.latency):
                print("|", " | ".join([f"{files:,}", *row]), "|")


if __name__ == "__main__":
    main()
