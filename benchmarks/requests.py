"""What each tool costs as a memory grows: `python -m benchmarks.requests`.

Each job runs once against a sandbox. Time and memory come from replaying that run's replies,
so that they are the library's alone.
"""

import shutil
import tempfile
import threading
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import httpx

from napsac import Memory, to_blocks
from napsac.markdown.blocks import make_block
from napsac.notion.parallel import WORKERS
from napsac.sandbox import Sandbox
from napsac.upkeep import forget, move

SIZES = (25, 250, 2500)
DIRECTORIES = ("context", "projects", "profiles", "contacts")
PATH = "projects/file-1"
LATENCY_SECONDS = 0.1
REQUESTS_A_MINUTE = 180
# How long a round stays open for more requests, unless it fills first.
_ROUND_SECONDS = 0.05

Job = Callable[[Memory], object]
JOBS: dict[str, Job] = {
    "list": lambda memory: memory.list(),
    "get": lambda memory: memory.get(PATH),
    "change one line": lambda memory: memory.update(PATH, "moved to June", replace="of week 20"),
    "change a fact": lambda memory: memory.change(PATH, "week 20", "June"),
    "append a line": lambda memory: memory.update(PATH, "- Kofi signs off.", append=True),
    "remember a fact": lambda memory: memory.remember(PATH, "Kofi signs off."),
    "new file": lambda memory: memory.update("projects/new", file_text(0, 40)),
    "cold search": lambda memory: memory.search("Who approves the cutover of ledger 7?"),
}


class LongJob(NamedTuple):
    """One that could wait on Notion's rate limit. The target is in requests, with a warm cache."""

    name: str
    files: int
    job: Job
    target: int


def _forget(memory: Memory) -> object:
    return forget(memory, PATH)


def _move(memory: Memory) -> object:
    return move(memory, PATH, "context/moved")


LONG_JOBS = [
    LongJob("search", 250, JOBS["cold search"], 12),
    LongJob("forget", 250, _forget, 25),
    LongJob("move", 250, _move, 25),
    LongJob("search", 2500, JOBS["cold search"], 40),
    LongJob("forget", 2500, _forget, 80),
    LongJob("move", 2500, _move, 80),
]


class Counting(httpx.BaseTransport):
    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.requests: list[httpx.Request] = []

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        self.requests.append(request)
        return self.sandbox.handle_request(request)


class Recorder(httpx.BaseTransport):
    """Keeps every reply, and answers requests that are in flight together as one round."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.replies: dict[tuple[str, httpx.URL], httpx.Response] = {}
        self.methods: list[str] = []
        self.rounds = 0
        self._waiting = 0
        self._round = threading.Condition()

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        reply = self.sandbox.handle_request(request)
        with self._round:
            self.replies[request.method, request.url] = reply
            self.methods.append(request.method)
            joined = self.rounds
            self._waiting += 1
            if self._waiting < WORKERS:
                self._round.wait_for(lambda: self.rounds != joined, _ROUND_SECONDS)
            if self.rounds == joined:
                self.rounds, self._waiting = joined + 1, 0
                self._round.notify_all()
        return reply

    def replay(self, job: Job, latency: float = 0) -> float:
        """The seconds that the job takes from a cold start."""

        def answer(request: httpx.Request) -> httpx.Response:
            if latency:
                time.sleep(latency)
            reply = self.replies[request.method, request.url]
            return httpx.Response(reply.status_code, headers=reply.headers, content=reply.content)

        memory = Memory("replay", self.sandbox.root_id, transport=httpx.MockTransport(answer))
        start = time.perf_counter()
        job(memory)
        return time.perf_counter() - start


class Cost(NamedTuple):
    requests: int
    writes: int
    round_trips: int
    milliseconds: float
    megabytes: float


def file_text(number: int, blocks: int) -> str:
    header = f"---\ndescription: Ledger {number}, its owners and dates\ntags: billing, q3\n---\n"
    facts = (f"- Dana approves the cutover of week {week}.\n" for week in range(1, blocks))
    return header + "".join(facts)


def seeded(files: int, blocks: int = 10) -> Sandbox:
    """A memory that was last touched yesterday."""
    now = time.time() - 86_400
    sandbox = Sandbox(clock=lambda: now)
    titles = ["context/general", *(f"{DIRECTORIES[at % 4]}/file-{at}" for at in range(1, files))]
    for name in DIRECTORIES:
        pages = [
            make_block(
                "child_page", to_blocks(file_text(at, 40 if at == 1 else blocks)), title=title
            )
            for at, title in enumerate(titles)
            if title.startswith(name)
        ]
        sandbox.plant(sandbox.root_id, [make_block("child_page", pages, title=f"{name}/")])
    now += 120
    Memory("seed", sandbox.root_id, transport=sandbox).init()
    now += 86_400
    return sandbox


def recorded(sandbox: Sandbox, job: Job) -> Recorder:
    recorder = Recorder(sandbox.copy())
    job(Memory("record", sandbox.root_id, transport=recorder))
    return recorder


def measure(sandbox: Sandbox, job: Job) -> Cost:
    run = recorded(sandbox, job)
    seconds = min(run.replay(job) for _ in range(3))
    tracemalloc.start()
    run.replay(job)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    writes = len(run.methods) - run.methods.count("GET")
    return Cost(len(run.methods), writes, run.rounds, seconds * 1e3, peak / 1e6)


def warm_cache(sandbox: Sandbox, directory: Path) -> Path:
    cache = directory / "warm"
    Memory("warm", sandbox.root_id, transport=sandbox, cache=cache).search("ledger")
    return cache


def count_requests(sandbox: Sandbox, job: Job, cache: Path | None = None) -> int:
    """In a new process, as each CLI command is. The sandbox and the cache are left as they were."""
    transport = Counting(sandbox.copy())
    copy = shutil.copy(cache, cache.with_name("copy")) if cache else None
    job(Memory("count", sandbox.root_id, transport=transport, cache=copy))
    return len(transport.requests)


def print_long_jobs(sandboxes: dict[int, Sandbox]) -> None:
    def cells(requests: int) -> str:
        return f"{requests:,} | {requests * 60 / REQUESTS_A_MINUTE:,.0f} s"

    print(f"Waits are at Notion's {REQUESTS_A_MINUTE} requests a minute.\n")
    print("| Job | Files | Requests | Wait | With a warm cache | Wait | Target |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, requests in count_rewrites(sandboxes[SIZES[0]]).items():
        both = f"{cells(requests)} | {cells(requests)}"  # Writes do not use the cache.
        print(f"| {name} a 200-line page | {SIZES[0]} | {both} | |")
    for files, jobs in groupby(LONG_JOBS, key=lambda job: job.files):
        sandbox = sandboxes[files]
        with tempfile.TemporaryDirectory() as directory:
            cache = warm_cache(sandbox, Path(directory))
            for name, _, job, target in jobs:
                cold, warm = count_requests(sandbox, job), count_requests(sandbox, job, cache)
                print(f"| {name} | {files:,} | {cells(cold)} | {cells(warm)} | {target} |")


def count_rewrites(sandbox: Sandbox) -> dict[str, int]:
    """The requests for each kind of change to a 200-line page, its kept version included."""
    old = file_text(0, 201)
    header, first, rest = old.partition("- Dana")
    lines = (first + rest).splitlines(keepends=True)
    new_lines = {
        "rewrite": [line.replace("approves", "postpones") for line in lines],
        "sort": sorted(lines, reverse=True),
        "condense": lines[::4],
    }
    sandbox = sandbox.copy()
    Memory("seed", sandbox.root_id, transport=sandbox).update(PATH, old, keep=False)
    return {
        name: count_requests(
            sandbox, partial(Memory.update, path=PATH, content=header + "".join(new))
        )
        for name, new in new_lines.items()
    }


def main() -> None:
    sandboxes = {files: seeded(files) for files in SIZES}
    print_long_jobs(sandboxes)
    print()
    print("| Job | Files | Requests | Writes | Round trips | Time (ms) | Peak (MB) |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, job in JOBS.items():
        for files, sandbox in sandboxes.items():
            cost = measure(sandbox, job)
            print(
                f"| {name} | {files:,} | {cost.requests:,} | {cost.writes} | {cost.round_trips} "
                f"| {cost.milliseconds:,.0f} | {cost.megabytes:.1f} |"
            )

    change, search = JOBS["change one line"], JOBS["cold search"]
    changing, searching = (recorded(sandboxes[SIZES[0]], job) for job in (change, search))
    trips = changing.replay(change, LATENCY_SECONDS) / LATENCY_SECONDS
    serial_seconds = len(searching.methods) * LATENCY_SECONDS
    share = searching.replay(search, LATENCY_SECONDS) / serial_seconds
    print(f"\nWith {LATENCY_SECONDS * 1e3:.0f} ms added to each request, on {SIZES[0]} files:")
    print(f"- a one-line change takes {trips:.1f} round trips' time (target: 6, and 2 for keeping)")
    print(f"- a cold search takes {share:.0%} of its serial time (target: at most 33%)")


if __name__ == "__main__":
    main()
