"""Reading a folder of memory, and deciding each file's path. It only ever reads."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Literal

from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.format.files import read_file
from napsac.format.header import Header, split_frontmatter
from napsac.format.text import check_size, clean, one_line
from napsac.markdown.document import Document
from napsac.pack.single_file import split_memory

MARKDOWN_SUFFIXES = (".md", ".markdown")
_TOOL_FOLDERS = (
    ".git",
    ".github",
    ".hg",
    ".svn",
    ".obsidian",
    ".trash",
    "node_modules",
    "__MACOSX",
)


@dataclass(frozen=True)
class SourceFile:
    """A file, or a section of one, that will be a memory."""

    name: str
    path: str
    header: Header | None
    body: str
    # The file's name, where its path does not give it back.
    original_name: str | None = None
    reason: str = ""


@dataclass(frozen=True)
class LeftOut:
    name: str
    action: Literal["skip", "fail"]
    reason: str


Found = SourceFile | LeftOut


def read_source(source: Path) -> list[Found]:
    """Something for every file in the source."""
    if source.is_file():
        return _with_distinct_paths(list(_sections(source.name, read_file(source))))
    if not source.is_dir():
        raise InvalidInput(f"There is no file or folder {source}. Check the path.")
    found: list[Found] = []
    texts: dict[str, str] = {}
    for name, path in _walk(source, ""):
        if reason := _why_not(name, path):
            found.append(LeftOut(name, "skip", reason))
            continue
        try:
            texts[name] = read_file(path, "It")
        except InvalidInput as error:
            found.append(LeftOut(name, "fail", str(error)))
    is_v2 = any(one.name == "index.md" for one in found)
    old_copy = _legacy_memory(source)
    if list(texts) == ["MEMORY.md"] and not is_v2:
        found += _sections("MEMORY.md", texts.pop("MEMORY.md"))
    elif old_copy is not None and texts.get("MEMORY.md", old_copy) == old_copy:
        name = "MEMORY.md" if texts.pop("MEMORY.md", None) is not None else "legacy/MEMORY.md"
        found = [one for one in found if one.name != name]
        found.append(_lost_preamble(name, old_copy, texts))
    found += [_whole(name, text) for name, text in texts.items()]
    return _with_distinct_paths(sorted(found, key=lambda one: one.name.partition(" ## ")[0]))


def _walk(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    """Files, links, and the folders that are not entered."""
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InvalidInput(f"Cannot read the folder {folder}: {error.strerror}.") from None
    for path in entries:
        name = prefix + clean(path.name)
        if not path.is_dir() or path.is_symlink():
            yield name, path
        elif path.name in _TOOL_FOLDERS or not os.access(path, os.R_OK | os.X_OK):
            yield f"{name}/", path
        else:
            yield from _walk(path, f"{name}/")


def _why_not(name: str, path: Path) -> str | None:
    reasons = {
        "a link, which is not followed": path.is_symlink(),
        "a tool's own folder": path.name in _TOOL_FOLDERS,
        "not a readable file": not path.is_file(),
        "PACK's generated index": name == "index.md",
        "PACK's copy from before v2": name.startswith("legacy/"),
        "the repository's README": name.lower() == "readme.md",
        "macOS metadata": path.name.startswith("._"),
        "not Markdown": not name.lower().endswith(MARKDOWN_SUFFIXES),
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def _legacy_memory(source: Path) -> str | None:
    path = source / "legacy" / "MEMORY.md"
    if path.is_symlink() or path.parent.is_symlink() or not path.is_file():
        return None
    try:
        return read_file(path)
    except InvalidInput:
        return None


def _lost_preamble(name: str, text: str, others: dict[str, str]) -> Found:
    """PACK's own split of a v1 file drops what stands above the first heading."""
    header, body = split_frontmatter(text)
    opening = next((part for part in split_memory(body) if not part.heading), None)
    lines = [line for line in (opening.text if opening else "").split("\n") if line[:2] != "# "]
    if opening and any(all(line not in other for other in others.values()) for line in lines):
        reason = "only the text above its first heading, which PACK's own split left out"
        return _checked(SourceFile(name, opening.path, header, opening.text, reason=reason))
    return LeftOut(name, "skip", "PACK has already split it into the other files")


def _sections(name: str, text: str) -> Iterator[Found]:
    header, body = split_frontmatter(text)
    # Each part inherits what governs the whole, such as `sync` and `ttl`.
    shared = (header or Header()).without("description").without("topic")
    parts = split_memory(body)
    if not parts:
        yield LeftOut(name, "skip", "empty")
    for part in parts:
        own = shared.adding("topic", one_line(part.heading)) if part.heading else header
        own = header if header and part is parts[0] and header != shared else own
        label = f"{name} ## {part.heading}" if part.heading else name
        yield _checked(SourceFile(label, part.path, own, part.text))


def lawful_path(name: str) -> str:
    stem = name.rpartition(".")[0]
    return paths.lawful_spelling(
        "/".join(paths.slug(part) or "untitled" for part in stem.split("/"))
    )


def _whole(name: str, text: str) -> Found:
    if not text.strip():
        return LeftOut(name, "skip", "empty")
    path = lawful_path(name)
    file = SourceFile(name, path, *split_frontmatter(text))
    if f"{path}.md" != name:
        reason = "renamed to a lawful path" if "/" in name else "it has no directory"
        file = replace(file, original_name=name.replace("\n", " "), reason=reason)
    return _checked(file)


def _checked(file: SourceFile) -> Found:
    try:
        check_size(file.body)
        document = Document.from_text(file.body)
    except InvalidInput as error:
        return LeftOut(file.name, "fail", str(error))
    if file.header is None and document.frontmatter and document.frontmatter.private:
        # A header in the page's own form, as a file saved out of Notion has.
        return replace(file, header=document.frontmatter, body=document.body)
    return file


def _with_distinct_paths(found: list[Found]) -> list[Found]:
    """A name that is lawful as it stands keeps its path; the others are numbered."""
    files = [(at, one) for at, one in enumerate(found) if isinstance(one, SourceFile)]
    wanted = {file.path for _, file in files}
    owners: dict[str, str] = {}
    for at, file in sorted(files, key=lambda pair: f"{pair[1].path}.md" != pair[1].name):
        if file.path in owners:
            numbered = (f"{file.path}-{number}" for number in count(2))
            path = next(path for path in numbered if path not in owners and path not in wanted)
            found[at] = file = replace(file, path=path, reason=f"{owners[file.path]} has its name")
        owners[file.path] = file.name
    return found
