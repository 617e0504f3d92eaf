"""A sandbox on a simulated clock, with every request recorded and any of them made to fail."""

import threading
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import httpx
import pytest

from napsac import Memory, to_blocks
from napsac.sandbox import Sandbox

START = datetime(2026, 12, 25, 9, 0, 10, tzinfo=UTC).timestamp()
SHARED = Path(__file__).resolve().parents[2] / "shared"
MINUTE, DAY = 60, 86_400


def shared(name):
    """A path under the reference material, or a skip where a clone does not have it."""
    if not (SHARED / name).exists():
        pytest.skip(f"../shared/{name} is not here")
    return SHARED / name


class Clock:
    def __init__(self):
        self.now = START
        self.waits = []

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.waits.append(seconds)
        self.now += seconds


@dataclass(frozen=True)
class Outage:
    """Request number `at` fails, before or after it takes effect, once or from then on."""

    at: int
    applied: bool
    for_good: bool
    error: BaseException | None = None  # raised instead of answering 503


def outages(requests):
    both = (False, True)
    return [Outage(at, a, f) for at in range(requests) for a in both for f in both]


class Wire(httpx.BaseTransport):
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.requests = []
        self.outage = None
        self.after_write = None
        self._lock = threading.Lock()

    @property
    def writes(self):
        return [request for request in self.requests if request.method != "GET"]

    def handle_request(self, request):
        with self._lock:
            number = len(self.requests)
            self.requests.append(request)
        outage = self.outage
        fails = outage and (number == outage.at or (outage.for_good and number > outage.at))
        if not fails or (outage.applied and number == outage.at):
            response = self.sandbox.handle_request(request)
            if self.after_write and request.method != "GET":
                self.after_write()
        if not fails:
            return response
        if outage.error:
            raise outage.error
        body = {"object": "error", "status": 503, "code": "service_unavailable", "message": "Down."}
        return httpx.Response(503, json=body)


class World:
    def __init__(self, sandbox=None, clock=None, **settings):
        self.clock = clock or Clock()
        self.sandbox = sandbox or Sandbox(clock=self.clock, **settings)
        self.root = self.sandbox.root_id
        self.wire = Wire(self.sandbox)
        self.memory = self.cold()
        # A second connection, for what a person does and sees behind the library's back.
        self.person = Memory("person", self.root, transport=self.sandbox, sleep=self.clock.sleep)
        self.notion = self.person.workspace.notion

    def cold(self, **options):
        """A new process's view, with the request count at zero."""
        self.wire.requests.clear()
        return Memory("secret", self.root, transport=self.wire, sleep=self.clock.sleep, **options)

    def copy(self):
        """The same pages, apart from these. The clock is shared."""
        return World(self.sandbox.copy(), self.clock)

    def wait(self, seconds):
        self.clock.now += seconds

    def add_page(self, parent_id, title, content=""):
        """A page made by hand, from Markdown or from blocks. Returns its id."""
        (page_id,) = self.sandbox.plant(
            parent_id, [{"type": "child_page", "child_page": {"title": title}}]
        )
        self.sandbox.plant(page_id, to_blocks(content) if isinstance(content, str) else content)
        return page_id

    def subpages(self, parent_id=None):
        blocks = self.notion.children(parent_id or self.root)
        return [(b["child_page"]["title"], b["id"]) for b in blocks if b["type"] == "child_page"]

    def titles(self, parent_id=None):
        return [title for title, _ in self.subpages(parent_id)]

    def id_of(self, title):
        """The id of a page on the root, or of a file."""
        return dict(self.subpages()).get(title) or self.person.get(title).page_id

    def paths(self):
        return [row.path for row in self.person.list().rows]


def on_another_machine(world, name):
    """The same pages, for a writer who does not share this machine's lock."""
    other = World(world.sandbox, world.clock)
    other.wire.path = name
    other.memory = other.cold()
    return other
