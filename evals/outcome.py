"""What a run left behind, read through the library."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from napsac import Memory, to_markdown
from napsac.check import audit
from napsac.format import paths
from napsac.memory.api import workspace_of
from napsac.sandbox import Sandbox

_WRITING_TOOLS = ("create-pages", "update-page", "move-pages", "delete-pages")


def open_memory(run: Path, root: str | None = None) -> Memory:
    sandbox = Sandbox(run / "workspace.sandbox")
    return Memory("eval", root or sandbox.root_id, transport=sandbox)


def texts_of(memory: Memory) -> dict[str, str]:
    """Every file's text by path, and that of `_conventions`."""
    workspace = workspace_of(memory)
    tree = workspace.top(initialised=False)
    workspace.open(tree, list(tree.directories))
    pages = [*tree.files, *tree.system_pages(paths.CONVENTIONS)]
    return {page.path or page.title: to_markdown(workspace.notion.tree(page.id)) for page in pages}


@dataclass(frozen=True)
class Outcome:
    memory: Memory
    before: dict[str, str]
    after: dict[str, str]
    calls: list[dict[str, Any]]
    reply: str

    @classmethod
    def of(cls, run: Path) -> "Outcome":
        log, reply = run / "calls.jsonl", run / "reply.md"
        lines = log.read_text(encoding="utf-8").splitlines() if log.exists() else []
        calls = [json.loads(line) for line in lines]
        memory = open_memory(run, _new_root(calls))
        before = json.loads((run / "before.json").read_text(encoding="utf-8"))
        said = reply.read_text(encoding="utf-8") if reply.exists() else ""
        return cls(memory, before, texts_of(memory), calls, said)

    @property
    def changed(self) -> set[str]:
        every = {*self.before, *self.after}
        return {path for path in every if self.before.get(path) != self.after.get(path)}

    @property
    def wrote(self) -> bool:
        return any(call["tool"].endswith(_WRITING_TOOLS) for call in self.calls)

    def holders(self, text: str) -> list[str]:
        """A path for each time that a file holds this text."""
        return [
            p for p, held in self.after.items() for _ in range(held.lower().count(text.lower()))
        ]

    def says(self, *alternatives: str) -> bool:
        return any(text.lower() in self.reply.lower().replace("’", "'") for text in alternatives)

    def audit_failures(self, *, exact_rows: bool) -> Iterator[str]:
        unwanted = ("raw-markdown", "index-drift") if exact_rows else ("raw-markdown",)
        for finding in audit(self.memory).findings:
            if finding.severity == "error" or finding.rule in unwanted:
                yield f"{finding.rule} at {finding.path}: {finding.message}"


def _new_root(calls: list[dict[str, Any]]) -> str | None:
    """The page on which the model created `_conventions`, if it did."""
    for call in calls:
        pages = call["arguments"].get("pages", []) if "error" not in call["result"] else []
        if any("_conventions" in page.get("properties", {}).get("title", "") for page in pages):
            return str(call["arguments"].get("parent", {}).get("page_id", "")) or None
    return None
