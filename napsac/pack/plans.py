"""A migration's plan and its report: an item for everything in the source."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, Self

from napsac.errors import InvalidInput
from napsac.markdown.blocks import walk
from napsac.markdown.document import Document
from napsac.results import Result
from napsac.store.session import Session

Action = Literal["create", "finish", "overwrite", "unchanged", "conflict", "hold", "skip", "fail"]
WRITING: tuple[Action, ...] = ("create", "finish", "overwrite")
DIFFERS = "written, but it reads back differently"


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
    # About how many blocks Notion would count, and whether that is more than it may allow.
    blocks: int = 0
    needs_force: bool = False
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


def count_blocks(pages: Iterable[Document]) -> int:
    """Notion counts a page as a block too, and each has a line in `_index`."""
    return sum(2 + sum(1 for _ in walk(page.blocks)) for page in pages)
