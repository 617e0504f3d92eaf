"""The guided tour: a sample memory in a sandbox, and the commands to run on it. Private."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from napsac.errors import Conflict
from napsac.markdown.blocks import make_block
from napsac.markdown.runs import plain
from napsac.memory.api import Memory
from napsac.sandbox import Sandbox

SAMPLE = Path(__file__).parent / "sample"


class Step(NamedTuple):
    remark: str
    arguments: list[str]
    exit_code: int = 0
    stdin: str = ""


class Tour:
    NEXT = (["status"], ["get", "contacts/harbour-foods"], ["search", "what do I prefer?"])

    def __init__(self, file: str | Path | None) -> None:
        self.file = Path(file or Path(tempfile.mkdtemp(prefix="napsac-")) / "demo.sandbox")
        sandbox = Sandbox(self.file)
        self.root_id = sandbox.root_id
        self._memory = Memory("demo", self.root_id, transport=sandbox)
        if self._memory.workspace.top(initialised=False).on_root:
            raise Conflict(f"{self.file} is in use, and the demo would damage it. Name a new file.")

    def steps(self) -> Iterator[Step]:
        """Each step is to be run before the next is asked for."""
        yield Step("Set up a memory, here in a local imitation of Notion.", ["init"])
        for file in sorted(SAMPLE.rglob("*.md")):
            path = file.relative_to(SAMPLE).as_posix()
            self._memory.update(path, file.read_text(encoding="utf-8"))
        yield Step("A few weeks later, an assistant starts a conversation with this.", ["list"])
        yield Step("Ask in plain words.", ["search", "who gives approval for refunds?"])
        yield Step(
            "Correct one fact. Only that block and its index row are written.",
            ["update", "projects/ledger", "--replace", "on 7 September", "on 21 September"],
        )
        yield Step(
            "A careless script overwrites the whole file.",
            [
                "update",
                "projects/ledger",
            ],
            stdin="Lunch is at noon",
        )
        yield Step("Take that back.", ["undo", "projects/ledger"])
        yield Step("Every word is there again.", ["get", "projects/ledger"])
        self._damage()
        yield Step("A careless assistant has been at the pages. Audit them.", ["check"], 1)
        yield Step("Repair them.", ["check", "--fix"])
        self._memory.close()

    def _damage(self) -> None:
        workspace = self._memory.workspace
        tree, notion = workspace.tree(), workspace.notion
        pasted = ("## Venue", "**Lisbon**, 14 to 16 May")
        blocks = [make_block("paragraph", rich_text=plain(line)) for line in pasted]
        notion.create_page(workspace.directory(tree, "projects/").id, "Team Offsite.md", blocks)
        notion.move(tree.existing("contacts/harbour-foods").id, tree.root_id)
