"""Writing a memory out as a PACK v2 repository, or as one document."""

import os
import tempfile
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from napsac.errors import Conflict, InvalidInput
from napsac.format import dates, paths
from napsac.format.header import Header
from napsac.format.text import one_line
from napsac.markdown.document import Document, join
from napsac.memory.api import Memory, workspace_of
from napsac.memory.reading import sections
from napsac.memory.results import Result
from napsac.memory.setup import STARTER
from napsac.memory.tree import Page
from napsac.pack import provenance
from napsac.pack.file_names import FileNames


class Exported(Result):
    destination: str
    files: list[str]
    left_out: list[str]


def export(
    memory: Memory, folder: str | os.PathLike[str], *, force: bool = False, dry_run: bool = False
) -> Exported:
    """Write every file, `sync: false` ones too, and `index.md`. Nothing is ever deleted."""
    root, files, names = Path(folder), _read(memory), FileNames()
    if root.exists() and not root.is_dir():
        raise InvalidInput(f"{root} is a file. Give a folder, or use --single.")
    headers: dict[str, Header] = {}
    texts: dict[str, str] = {}
    for page, document in files.items():
        name = names.claim(page.path, document.header.fields.get(provenance.ORIGINAL_NAME, ""))
        header = _for_pack(page, document)
        headers[name], texts[name] = header or Header(), join(header, document.body)
    edited = max((page.edited for page in files), default=datetime.now(UTC))
    texts["index.md"] = _index(headers, edited)
    for name in texts:
        if not (root / name).parent.resolve().is_relative_to(root.resolve()):
            raise InvalidInput(f"{root / name} lies behind a link that leaves {root}. Remove it.")
    _write({root / name: text for name, text in texts.items()}, force, dry_run)
    return Exported(destination=str(root), files=sorted(headers), left_out=[])


def export_single(
    memory: Memory, file: str | os.PathLike[str], *, force: bool = False, dry_run: bool = False
) -> Exported:
    """Write every file that is not `sync: false` into one document, each under a heading."""
    files = _read(memory)
    parts = [sections([page], [document]) for page, document in files.items()]
    _write(
        {Path(file): "\n".join(text for part in parts for text in part.values())}, force, dry_run
    )
    return Exported(
        destination=str(file),
        files=[path for part in parts for path in part],
        left_out=[page.path for page, document in files.items() if document.header.private],
    )


def _read(memory: Memory) -> dict[Page, Document]:
    workspace = workspace_of(memory)
    pages = sorted(workspace.tree().files, key=lambda page: (page.path, -page.edited.timestamp()))
    documents = zip(pages, workspace.read_each(workspace.read, pages), strict=True)
    return {page: document for page, document in documents if document.text != STARTER}


def _for_pack(page: Page, document: Document) -> Header | None:
    """PACK counts a `ttl` from `updated`, so that has to be the page's date."""
    header, day = provenance.unstamped(document.frontmatter), page.edited.date()
    counts = header is not None and dates.counts_days(header.word("ttl"))
    if header and counts and not dates.is_untouched_import(document.header, day):
        return header.setting("updated", day.isoformat())
    return header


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


def _write(texts: dict[Path, str], force: bool, dry_run: bool) -> None:
    """All names are checked before the first is written."""
    existing = [path for path in texts if os.path.lexists(path)]
    if folder := next((path for path in existing if path.is_dir() and not path.is_symlink()), None):
        raise InvalidInput(
            f"{folder} is a folder, and a file has to go there. Choose another place."
        )
    if existing and not force:
        more = f" and {len(existing) - 1} more files exist" if existing[1:] else " exists"
        raise Conflict(f"{existing[0]}{more} already. Pass --force to overwrite.")
    for path, text in () if dry_run else texts.items():
        try:
            _replace(path, text)
        except OSError as error:
            raise InvalidInput(
                f"Cannot write {path}: {error.strerror}. Choose another place."
            ) from None


def _replace(path: Path, text: str) -> None:
    """By renaming, which leaves no half-written backup and does not write through a link."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch) / "draft"
        draft.write_bytes(text.encode())
        draft.replace(path)
