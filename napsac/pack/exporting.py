"""Writing a memory out as a PACK v2 repository, or as one document."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from napsac.format import dates, paths
from napsac.format.header import ORIGINAL_NAME, Header
from napsac.markdown.blocks import SUBPAGES, body_of, kind_of, walk
from napsac.markdown.document import Document, join
from napsac.memory.api import Memory
from napsac.memory.reading import under_heading
from napsac.pack import provenance
from napsac.pack.disk.destination import write_files
from napsac.pack.disk.entries import folder_entries
from napsac.pack.disk.file_names import PACK_INDEX, FileNames
from napsac.results import Result, joined_warnings
from napsac.store.privacy import shareable
from napsac.store.readings import require_all
from napsac.store.starter import is_starter
from napsac.store.tree import Page
from napsac.text.plain import listing, one_line, plural


class Exported(Result):
    destination: str
    files: list[str]
    left_out: list[str]
    warning: str | None = None


def export(
    memory: Memory, folder: str | os.PathLike[str], *, force: bool = False, dry_run: bool = False
) -> Exported:
    """Write every file, `sync: false` ones too, and `index.md`. Nothing is ever deleted."""
    files, names = _read(memory), FileNames()
    headers: dict[str, Header] = {}
    texts: dict[str, str] = {}
    shared, private = shareable(files), set()
    for page, document in files.items():
        name = names.claim(page.path, document.header.fields.get(ORIGINAL_NAME, ""))
        header = _for_pack(page, document)
        headers[name], texts[name] = header or Header(), join(header, document.body)
        if page not in shared:
            # The index gives its topic and tags.
            private |= {name, PACK_INDEX}
    edited = max((page.edited for page in files), default=datetime.now(UTC))
    texts[PACK_INDEX] = _index(headers, edited)
    contents = {name: text.encode() for name, text in texts.items()}
    write_files(Path(folder), contents, force=force, dry_run=dry_run, private=private)
    warning = joined_warnings(_not_exported(files), _left_behind(Path(folder), texts))
    return Exported(destination=str(folder), files=sorted(headers), left_out=[], warning=warning)


def export_single(
    memory: Memory, file: str | os.PathLike[str], *, force: bool = False, dry_run: bool = False
) -> Exported:
    """Write every file that is not `sync: false` into one document, each under a heading."""
    target, files = Path(file), _read(memory)
    shared = shareable(files)
    parts = [under_heading(page.path, document) for page, document in shared.items()]
    contents = {target.name: "\n".join(parts).encode()}
    write_files(target.parent, contents, force=force, dry_run=dry_run)
    return Exported(
        destination=str(file),
        files=[page.path for page in shared],
        left_out=[page.path for page in files if page not in shared],
        warning=_not_exported(shared),
    )


def _read(memory: Memory) -> dict[Page, Document]:
    workspace = memory.workspace
    tree = workspace.tree()
    pages = sorted(tree.files, key=lambda page: (page.path, -page.edited.timestamp()))
    files = workspace.read_all(pages, workspace.read)
    require_all(tree.unlisted | files.unread, "Nothing was exported, as")
    return {page: document for page, document in files.contents.items() if not is_starter(document)}


def _not_exported(files: dict[Page, Document]) -> str | None:
    holders = listing(
        page.path
        for page, document in files.items()
        if any(
            kind_of(block) in SUBPAGES or "file" in body_of(block)
            for block in walk(document.blocks)
        )
    )
    return f"Subpages, databases and uploads are only named, in: {holders}." if holders else None


def _left_behind(folder: Path, written: Iterable[str]) -> str | None:
    """A file that was forgotten or moved since an earlier export is still in its folder."""
    entries = folder_entries(folder) if folder.is_dir() else ()
    ours = {paths.normal(name) for name in written}
    names = [one.name for one in entries if one.is_markdown and not one.is_readme]
    others = [name for name in names if paths.normal(name) not in ours]
    if not others:
        return None
    return (
        f"{folder} also holds {plural(len(others), 'file')} that the memory does not, perhaps left "
        f"from an earlier export: {listing(others)}. "
        "A migration would bring them back, so delete what is out of date."
    )


def _for_pack(page: Page, document: Document) -> Header | None:
    """PACK counts a `ttl` from `updated`, so that has to be the page's date."""
    header = provenance.unstamped(document.frontmatter)
    day = dates.page_date(document.header, page.edited.date())
    if header is None or not dates.counts_days(header.word("ttl")):
        return header
    is_dated = dates.read_day(header.word("updated")) == day
    return header if is_dated else header.setting("updated", day.isoformat())


def _index(headers: dict[str, Header], edited: datetime) -> str:
    names = sorted(headers)
    lines = ["---", "version: 2", f"file_count: {len(names)}"]
    lines += [f"last_updated: {edited:%Y-%m-%dT%H:%M:%S}.000Z", "sync_order:"]
    lines += [*(f"  - {name}" for name in names), "---", "# Memory Index"]

    def folder(name: str) -> str:
        return paths.directory_of(name) if "/" in name else "./"

    for directory, group in groupby(sorted(names, key=folder), key=folder):
        lines += [
            "",
            f"## {directory}",
            "",
            "| File | Topic | Tags | Updated |",
            "|---|---|---|---|",
        ]
        for name in group:
            header, base = headers[name], paths.name_of(name)
            topic = header.text("topic") or paths.without_suffix(base)
            cells = (base, topic, ", ".join(header.items("tags")), header.word("updated"))
            lines.append("| " + " | ".join(one_line(c).replace("|", "\\|") for c in cells) + " |")
    return "\n".join(lines) + "\n"
