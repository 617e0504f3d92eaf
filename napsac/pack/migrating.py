"""Planning a migration, and carrying it out so that it can be stopped and run again."""

import os
from collections import Counter
from pathlib import Path
from typing import Literal

from pydantic import PrivateAttr

from napsac.errors import InvalidInput, NotionError, WriteFailed
from napsac.format import paths
from napsac.format.similarity import words
from napsac.markdown.document import Document, join
from napsac.memory.api import Memory, workspace_of
from napsac.memory.index import Survey
from napsac.memory.results import Result
from napsac.memory.saving import Change, reporting_failure
from napsac.memory.setup import STARTER, create_missing, missing_pages
from napsac.memory.tree import Page
from napsac.notion.batches import whole_prefix
from napsac.pack import provenance
from napsac.pack.source import Found, LeftOut, SourceFile, read_source

Action = Literal["create", "finish", "overwrite", "unchanged", "conflict", "hold", "skip", "fail"]
WRITING: tuple[Action, ...] = ("create", "finish", "overwrite")


class Item(Result):
    source: str
    path: str | None
    action: Action
    reason: str


class _Items(Result):
    items: list[Item]

    def count(self, *actions: Action) -> int:
        counts = Counter(item.action for item in self.items)
        return sum(counts[action] for action in actions)


class MigrationPlan(_Items):
    """What will become of every file in the source. `creates` names missing set-up pages."""

    creates: list[str]
    _found: list[Found] = PrivateAttr()
    _overwrite: bool = PrivateAttr()
    _read: dict[Page, Document] = PrivateAttr()

    @property
    def writes(self) -> bool:
        return bool(self.creates or self.count(*WRITING))


class MigrationReport(_Items):
    """What became of every file. `verified` pages were read from Notion and match their file."""

    verified: int
    index_updated: bool
    warning: str | None = None


def plan_migration(
    memory: Memory,
    source: str | os.PathLike[str],
    *,
    include_private: bool = False,
    overwrite: bool = False,
) -> MigrationPlan:
    """Read a PACK repository, a `MEMORY.md` or a folder of Markdown. Writes nothing."""
    found = read_source(Path(source))
    if not any(isinstance(one, SourceFile) or one.action == "fail" for one in found):
        raise InvalidInput(
            f"{source} holds no Markdown memory. Give the folder that has the files."
        )
    workspace = workspace_of(memory)
    survey = Survey.take(workspace, initialised=False)
    moving = [
        one
        for one in found
        if isinstance(one, SourceFile) and (include_private or not _is_private(one))
    ]
    matches = _Matches(survey)
    existing = [pages[0] for file in moving if len(pages := matches(file.path)) == 1]
    read = dict(zip(existing, workspace.read_each(workspace.read, existing), strict=True))
    items = []
    for one in found:
        if isinstance(one, LeftOut):
            items.append(Item(source=one.name, path=None, action=one.action, reason=one.reason))
        elif _is_private(one) and not include_private:
            items.append(_item(one, "hold", "sync: false; --include-private moves it too"))
        else:
            pages = matches(one.path)
            items.append(_judge(one, pages, read.get(pages[0]) if pages else None, overwrite))
    plan = MigrationPlan(items=items, creates=_missing(survey, items))
    plan._found, plan._overwrite, plan._read = found, overwrite, read
    return plan


def migrate(memory: Memory, plan: MigrationPlan) -> MigrationReport:
    """Write and verify each page, then `_index` once. One bad file does not stop the rest."""
    workspace = workspace_of(memory)
    items = list(plan.items)
    pending = [at for at, item in enumerate(items) if item.action in WRITING]
    with workspace.writing, reporting_failure(workspace, "The migration"):
        # The plan may have waited for an answer, so the pages are looked for again.
        survey = Survey.take(workspace, initialised=False)
        for page in survey.tree.files:
            if page in plan._read:
                survey.saw(page, plan._read[page])
        create_missing(survey, _missing(survey, items))
        matches = _Matches(survey)
        for done, at in enumerate(pending):
            workspace.progress("Migrating", done, len(pending))
            file = plan._found[at]
            assert isinstance(file, SourceFile)
            try:
                items[at] = _move_in(survey, file, matches(file.path), plan._overwrite)
            except (InvalidInput, NotionError, WriteFailed) as error:
                items[at] = _item(file, "fail", str(error))
                # A page may exist that the survey lacks. If Notion is down, this ends the run.
                survey, rows = Survey.take(workspace, initialised=False), survey.rows
                survey.rows = rows
        workspace.progress("Migrating", len(pending), len(pending))
        behind = survey.try_to_mend_index()
    verified = sum(item.action in (*WRITING, "unchanged") for item in items)
    return MigrationReport(items=items, verified=verified, index_updated=not behind, warning=behind)


class _Matches:
    """`Tree.matches` for thousands of paths, which would each scan every file."""

    def __init__(self, survey: Survey) -> None:
        self.tree = survey.tree
        self.spellings = {paths.respell(page.path) for page in survey.tree.files}

    def __call__(self, path: str) -> list[Page]:
        return self.tree.matches(path) if path in self.spellings else []


def _is_private(file: SourceFile) -> bool:
    return file.header is not None and file.header.private


def _item(file: SourceFile, action: Action, reason: str = "") -> Item:
    reasons = "; ".join(filter(None, (reason, file.reason)))
    return Item(source=file.name, path=file.path, action=action, reason=reasons)


def _missing(survey: Survey, items: list[Item]) -> list[str]:
    coming = {item.path for item in items if item.action in WRITING}
    return [title for title in missing_pages(survey) if title not in coming]


def _text(file: SourceFile, imported: str, body: str | None = None) -> str:
    header = provenance.stamped(file.header, file.original_name, imported)
    return join(header, file.body if body is None else body)


def _gist(document: Document) -> str:
    return Document(provenance.unstamped(document.frontmatter), [], document.body_blocks).sha


def _judge(file: SourceFile, pages: list[Page], there: Document | None, overwrite: bool) -> Item:
    if len(pages) > 1:
        return _item(file, "conflict", f"{len(pages)} pages have this title")
    if there is None:
        return _item(file, "create")
    if there.text == STARTER:
        return _item(file, "create", "in place of the starter page")
    if there.header.word(provenance.IMPORTED) == provenance.UNFINISHED:
        ours = set(words(Document.from_text(_text(file, "")).text + file.body + STARTER))
        if overwrite or ours.issuperset(words(there.body)):
            return _item(file, "finish", "an earlier run stopped in this page")
    elif _gist(there) == _gist(Document.from_text(_text(file, provenance.UNFINISHED))):
        return _item(file, "unchanged")
    if overwrite:
        return _item(file, "overwrite")
    return _item(file, "conflict", f"{pages[0].url} has other content; --overwrite replaces it")


def _move_in(survey: Survey, file: SourceFile, pages: list[Page], overwrite: bool) -> Item:
    workspace = survey.workspace
    there = workspace.read(pages[0]) if pages else None
    item = _judge(file, pages, there, overwrite)
    if item.action not in WRITING:
        return item
    page = pages[0] if pages else None

    def write(text: str) -> Document:
        nonlocal page, there
        change = (
            Change.rewriting(page, there, text)
            if page and there
            else Change.creating(file.path, text)
        )
        page = change.save(survey)
        there = workspace.read(page)
        survey.saw(page, there)
        return there

    blocks = Document.from_text(_text(file, provenance.UNFINISHED)).blocks
    if there is not None and there.text == STARTER:
        write(_text(file, provenance.UNFINISHED, body=""))
    if there is not None or len(whole_prefix(blocks)) < len(blocks):
        write(_text(file, provenance.UNFINISHED))
    final = _text(file, workspace.today().isoformat())
    if write(final).sha != Document.from_text(final).sha:
        return _item(file, "fail", "written, but it reads back differently; compare the two")
    return item
