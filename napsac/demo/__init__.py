"""The guided tour: a sample memory in a sandbox, and the commands to run on it. Private."""

import tempfile
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from napsac import upkeep
from napsac.errors import Conflict
from napsac.markdown.blocks import make_block
from napsac.markdown.runs import plain
from napsac.memory.api import Memory
from napsac.sandbox import Sandbox

SAMPLE = Path(__file__).parent / "sample"
# Oldest first. Each is written ten days after the one before, so that the memory has a past.
FILES = (
    *("context/preferences", "context/role", "profiles/email"),
    *("contacts/harbour-foods", "projects/ledger", "now/todo"),
)
SPENDING = (
    (3, "taxi", "€18.40 to the airport"),
    (4, "hotel", "€1,200.20 for the week in Ghent"),
    (11, "taxi", "€22 home"),
)


class Step(NamedTuple):
    remark: str
    arguments: list[str]
    exit_code: int = 0
    stdin: str = ""


class Tour:
    NEXT = (["status"], ["get", "contacts/harbour-foods"], ["search", "what do I prefer?"])

    def __init__(self, file: str | Path | None) -> None:
        self.file = Path(file or Path(tempfile.mkdtemp(prefix="napsac-")) / "demo.sandbox")
        self.page = self.file.with_name(f"{self.file.name}.html")
        self._ago = timedelta()
        sandbox = Sandbox(self.file, clock=lambda: time.time() - self._ago.total_seconds())
        self.root_id = sandbox.root_id
        self._memory = Memory("demo", self.root_id, transport=sandbox)
        if self._memory.workspace.top(initialised=False).on_root:
            raise Conflict(f"{self.file} is in use, and the demo would damage it. Name a new file.")

    def steps(self) -> Iterator[Step]:
        """Each step is to be run before the next is asked for."""
        yield Step("Set up a memory, here in a local imitation of Notion.", ["init"])
        for number, path in enumerate(FILES, 1):
            self._ago = timedelta(days=10 * (len(FILES) - number))
            self._memory.update(path, (SAMPLE / f"{path}.md").read_text(encoding="utf-8"))
        yield Step("A few weeks later, an assistant starts a conversation with this.", ["list"])
        yield Step("Ask in plain words.", ["search", "who gives approval for refunds?"])
        yield from self._facts_over_time()
        yield from self._a_months_total()
        yield Step(
            "A careless script overwrites a whole file.",
            ["update", "projects/ledger"],
            stdin="Lunch is at noon",
        )
        yield Step("Take that back.", ["undo", "projects/ledger"])
        yield Step("Every word is there again.", ["get", "projects/ledger"])
        self._damage()
        yield Step("A careless assistant has been at the pages. Audit them.", ["check"], 1)
        yield Step("Repair them.", ["check", "--fix"])
        yield Step("See it all at a glance.", ["status", "--html", str(self.page)])
        self._memory.close()

    def _facts_over_time(self) -> Iterator[Step]:
        path = "contacts/harbour-foods"
        said, changed, between = (str(date.today() - timedelta(days)) for days in (40, 20, 10))
        yield Step(
            "Save a fact, with the day that it was said.",
            ["remember", path, "Their discount is 5%", "--date", said],
        )
        yield Step("It changes.", ["change", path, "5%", "8%", "--date", changed])
        yield Step("And again, today.", ["change", path, "8%", "6.5%", "--from", "Zofia"])
        yield Step("What held in between?", ["facts", path, "--since", said, "--as-of", between])

    def _a_months_total(self) -> Iterator[Step]:
        last_month = (date.today().replace(day=1) - timedelta(1)).replace(day=1)
        for day, kind, text in SPENDING:
            upkeep.note(self._memory, "spending", text, type=kind, day=last_month.replace(day=day))
        upkeep.note(self._memory, "spending", "€385 for the train to Lyon", type="travel")
        month = f"{last_month:%Y-%m}"
        yield Step(
            "Figures are notes in a journal. What did last month cost?",
            ["total", "spending", "--since", month, "--until", month, "--by", "type"],
        )

    def _damage(self) -> None:
        workspace = self._memory.workspace
        tree, notion = workspace.tree(), workspace.notion
        pasted = ("## Venue", "**Lisbon**, 14 to 16 May")
        blocks = [make_block("paragraph", rich_text=plain(line)) for line in pasted]
        notion.create_page(workspace.directory(tree, "projects/").id, "Team Offsite.md", blocks)
        notion.move(tree.existing("contacts/harbour-foods").id, tree.root_id)
