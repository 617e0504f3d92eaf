"""A migration's plan and its report: an item for everything in the source."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple, Self

from napsac.errors import InvalidInput
from napsac.pack.listing import listing
from napsac.results import Result
from napsac.store.session import Session
from napsac.text.secrets import find_secrets, redacted

Action = Literal["create", "finish", "overwrite", "unchanged", "conflict", "hold", "skip", "fail"]
WRITING: tuple[Action, ...] = ("create", "finish", "overwrite")


class Item(Result):
    """What becomes of one file, or one part of a file, and why."""

    source: str
    path: str | None
    action: Action
    reason: str


class Items(Result):
    items: list[Item]

    def count(self, *actions: Action) -> int:
        return sum(item.action in actions for item in self.items)


class Job(NamedTuple):
    """The work behind a plan. `run` does it for some items, and says what became of each."""

    run: Callable[[Session, list[Item]], dict[Item, Item]]
    # Whether a caller may leave items out.
    is_divisible: bool = True


class MigrationPlan(Items):
    """What will become of every file in the source. `creates` names missing set-up pages."""

    creates: list[str]
    # Whether anything would be written, if only `_index`.
    writes: bool
    # What the source was recognised as, such as "Claude's export".
    source_format: str = ""
    warning: str | None = None
    _job: Job | None = None
    # By value, so that callers may sort, filter or copy the items.
    _planned: frozenset[Item] = frozenset()

    def done_by(self, job: Job) -> Self:
        self._job, self._planned = job, frozenset(self.items)
        return self

    def job(self) -> Job:
        """Refused if a caller has changed the items in a way that the work cannot follow."""
        changed = [one for one in self.items if one.action != "skip" and one not in self._planned]
        if changed or self._job is None:
            name = changed[0].source if changed else "The plan"
            raise InvalidInput(f"{name} is not as it was planned. Make the plan again.")
        if not self._job.is_divisible and set(self.items) != self._planned:
            raise InvalidInput("A backup is restored whole, so keep every item of its plan.")
        return self._job


class MigrationReport(Items):
    """What became of every file. `verified` pages were read from Notion and match their file."""

    verified: int
    index_updated: bool
    warning: str | None = None


def key_warning(texts: Mapping[Item, str]) -> str | None:
    holders = [
        f"{redacted(item.source)} ({kind})"
        for item, text in texts.items()
        if item.action in WRITING
        for kind in dict.fromkeys(kind for kind, _ in find_secrets(text))
    ]
    if not holders:
        return None
    names = listing(holders)
    return f"A secret key would go to Notion, in {names}. Take it out of the source first."
