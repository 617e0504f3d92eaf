"""A workspace being made ready for a run, on a clock that can be set back."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from evals.connector.versions import Versions
from evals.connector.writing import create_pages, update_page
from evals.pages import live_pages
from napsac import Memory
from napsac.sandbox import Sandbox
from napsac.sandbox.responses import page_url
from napsac.sandbox.transport import open_store
from napsac.sandbox.workspace import Workspace

# A Wednesday, and not the day in the skill's examples, so that a copied date is noticed.
NOW = datetime(2027, 1, 6, 14, 0, tzinfo=UTC)
TODAY = NOW.date().isoformat()


class Stage:
    def __init__(self, file: Path, now: datetime = NOW - timedelta(days=30)) -> None:
        self.file, self._now = file, now
        self.sandbox = Sandbox(file, clock=lambda: self._now.timestamp())
        self.root_id = self.sandbox.root_id
        self.memory = self.memory_at(self.root_id)

    @property
    def today(self) -> str:
        return self._now.date().isoformat()

    def memory_at(self, root_id: str) -> Memory:
        return Memory("eval", root_id, transport=self.sandbox)

    def move_to(self, day: str) -> None:
        """Go on to the morning of a later day. What came before is in the pages' history."""
        with self._workspace() as workspace:
            Versions(self.file).record(workspace)
        self.set_clock(day)

    def set_clock(self, day: str) -> None:
        self._now = datetime.fromisoformat(f"{day}T09:00:00Z")

    def save(self, path: str, description: str, *facts: str, ttl: str | None = None) -> None:
        """Write a whole file through the library."""
        header = f"description: {description}\n" + (f"ttl: {ttl}\n" if ttl else "")
        self.memory.update(path, f"---\n{header}---\n" + "".join(f"- {fact}\n" for fact in facts))

    def add(self, path: str, *facts: str) -> None:
        self.memory.update(path, "".join(f"- {fact}\n" for fact in facts), append=True)

    def add_page(self, parent_id: str | None, title: str, markdown: str = "") -> str:
        """Make a page as a person or a model does, with no row in the index. Returns its id."""
        page = {"properties": {"title": title}, "content": markdown}
        place = {"parent": {"page_id": parent_id}} if parent_id else {}
        with self._workspace() as workspace:
            return str(create_pages(workspace, {"pages": [page], **place})["pages"][0]["id"])

    def type_at_start(self, page_id: str, markdown: str) -> None:
        self._update(
            page_id, command="insert_content", content=markdown, position={"type": "start"}
        )

    def retype(self, title: str, old: str, new: str) -> None:
        """Change a page as a person does in Notion, leaving its row as it was."""
        updates = [{"old_str": old, "new_str": new}]
        self._update(self.id_of(title), command="update_content", content_updates=updates)

    def id_of(self, title: str, root_id: str | None = None) -> str:
        root_id = root_id or self.root_id
        (found,) = (p.id for p in live_pages(self.file) if p.title == title and root_id in p.above)
        return found

    def link_to(self, title: str, root_id: str | None = None) -> str:
        return page_url(self.id_of(title, root_id))

    def trash(self, title: str) -> None:
        page_id = self.id_of(title)
        with self._workspace() as workspace:
            workspace.set_trashed(workspace.page(page_id), True)

    def close(self) -> None:
        self.memory.close()

    def _update(self, page_id: str, **arguments: object) -> None:
        with self._workspace() as workspace:
            update_page(workspace, {"page_id": page_id, **arguments}, untitled=False)

    @contextmanager
    def _workspace(self) -> Iterator[Workspace]:
        seconds = self._now.timestamp()
        with closing(open_store(self.file, seconds)) as store, store.transaction(write=True):
            yield Workspace(store, seconds)
