"""A folder of Markdown, a PACK repository, or one file that is split at its headings."""

import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote

from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.format.budget import count_tokens
from napsac.format.header import Header, split_frontmatter
from napsac.markdown.document import join
from napsac.markdown.outline import verbatim_lines
from napsac.markdown.privacy import private_mark
from napsac.pack.disk.entries import Entry
from napsac.pack.disk.file_names import PACK_INDEX, valid_path
from napsac.pack.disk.source import Source
from napsac.pack.importing.found import Found, LeftOut, SourceFile
from napsac.pack.importing.sources.facts import MOST_TOKENS
from napsac.pack.importing.sources.sections import Part, split_memory
from napsac.text.plain import one_line

_V1_FILE = "MEMORY.md"
_LEGACY = "legacy/"
_V1_COPY = "legacy/MEMORY.md"
# It tells the text above the first heading from the whole file.
_OPENING = ", opening"
_OUTLINE = re.compile(
    r"""
    ^ (?P<heading> \#{1,6}\ .*\n (?: [ \t]*+ [\w-]++ :: .*\n )*+ \n*+ )  # with any properties
    (?= (?P<indent> \t | \ {4} ) - (?:\ |$) )
    (?P<bullets> (?: \n* (?P=indent) .* (?:\n|\Z) )++ )
    """,
    re.MULTILINE | re.VERBOSE,
)
_LOGSEQ_PAGE = re.compile(r"(?:^|/)pages/[^/]*%[23][0-9A-F][^/]*$")
_OLD_COPY = "PACK's copy from before v2"


def name_of(source: Source) -> str:
    if source.lone_file:
        return "a Markdown file"
    return "a PACK repository" if _has_packs_index(source) else "a folder of Markdown"


def read(source: Source) -> list[Found]:
    if source.lone_file:
        return list(_sections(source, source.lone_file.name, source.text(source.lone_file)))
    is_v2 = _has_packs_index(source)
    copy = _header_and_body(source, _V1_COPY)
    is_copied = copy is not None and copy == _header_and_body(source, _V1_FILE)

    def found_in(entry: Entry) -> Found:
        if is_v2 and entry.name == PACK_INDEX:
            return LeftOut(entry.name, "skip", "PACK's generated index")
        if (is_v2 and entry.name.startswith(_LEGACY)) or (is_copied and entry.name == _V1_COPY):
            return LeftOut(entry.name, "skip", _OLD_COPY)
        return read_entry(source, entry)

    found = [found_in(entry) for entry in source.entries.values()]
    files = [one for one in found if isinstance(one, SourceFile)]
    others = [file for file in files if file.name != _V1_FILE]
    v1 = next((file for file in files if file.name == _V1_FILE), None)
    instead: dict[str, list[Found]] = {}
    # With no index, PACK's own split never finished, and the v1 file is still the memory.
    if v1 and not others and not is_v2:
        instead[_V1_FILE] = list(_sections(source, _V1_FILE, join(v1.header, v1.body)))
    elif v1 and is_v2 and is_copied:
        instead[_V1_FILE] = [_unsplit_rest(source, v1, others)]
    elif is_v2 and copy and _lost_preamble(copy[1], files):
        reason = f"{_OLD_COPY}; no other file has the text above its first heading"
        instead[_V1_COPY] = [LeftOut(_V1_COPY, "skip", reason)]
    for file in filter(_is_too_large_to_load, files):
        instead.setdefault(
            file.name, list(_sections(source, file.name, join(file.header, file.body)))
        )
    return [part for one in found for part in instead.get(one.name, [one])]


def _is_too_large_to_load(file: SourceFile) -> bool:
    """A short `MEMORY.md` among other files is their index, and stays whole."""
    is_memory = paths.name_of(file.name).lower() == _V1_FILE.lower()
    return is_memory and count_tokens(file.body) > MOST_TOKENS


def read_entry(source: Source, entry: Entry) -> Found:
    name = entry.name
    if reason := _reason_to_skip(entry):
        return LeftOut(name, "skip", reason)
    placed_name = source.into + name
    # Logseq spells a title's `?` or `:` as in a web address.
    path = valid_path(unquote(placed_name) if _LOGSEQ_PAGE.search(name) else placed_name)
    try:
        text = source.text(entry)
    except InvalidInput as error:
        return LeftOut(name, "fail", str(error), path)
    if not text.strip():
        return LeftOut(name, "skip", "empty", path)
    header, body = split_frontmatter(_with_outlines_as_lists(text))
    reason = _reason_to_rename(placed_name, path)
    return SourceFile(name, path, header, body, placed_name.replace("\n", " "), reason)


def _with_outlines_as_lists(text: str) -> str:
    """Logseq indents the bullets under a heading, which Markdown would read as code."""

    def as_list(outline: re.Match[str]) -> str:
        if text.count("\n", 0, outline.start()) in code:
            return outline[0]
        return outline["heading"] + re.sub(f"(?m)^{outline['indent']}", "", outline["bullets"])

    code = verbatim_lines(text) if _OUTLINE.search(text) else set()
    return _OUTLINE.sub(as_list, text)


def _reason_to_rename(name: str, path: str) -> str:
    if name == f"{path}.md":
        return ""
    return "renamed to a valid path" if "/" in name else "renamed, as it has no directory"


def _reason_to_skip(entry: Entry) -> str:
    if entry.skip:
        return entry.skip
    if entry.is_readme:
        return "the repository's README"
    if entry.is_markdown or entry.name.endswith("/"):
        return ""
    if entry.name.lower().endswith((".zip", ".json", ".jsonl", ".txt")):
        return "not Markdown; if it holds a memory, migrate it by itself"
    return "not Markdown"


def _header_and_body(source: Source, name: str) -> tuple[Header | None, str] | None:
    entry = source.entries.get(name)
    try:
        return split_frontmatter(source.text(entry)) if entry and not entry.skip else None
    except InvalidInput:
        return None


def _has_packs_index(source: Source) -> bool:
    """Outside a PACK repository, `index.md` and `legacy/` are somebody's notes like any other."""
    header, _ = _header_and_body(source, PACK_INDEX) or (None, "")
    keys = set(header.fields if header else ())
    return "version" in keys and bool(keys & {"file_count", "sync_order"})


def _lost_preamble(body: str, files: list[SourceFile]) -> Part | None:
    """PACK's own split of a v1 file drops what stands above the first heading."""
    opening = next((part for part in split_memory(body) if not part.heading), None)
    lines = [line for line in (opening.text if opening else "").split("\n") if line[:2] != "# "]
    is_lost = any(line.strip() and all(line not in file.body for file in files) for line in lines)
    return opening if is_lost else None


def _unsplit_rest(source: Source, v1: SourceFile, others: list[SourceFile]) -> Found:
    if opening := _lost_preamble(v1.body, others):
        reason = "only the text above its first heading, which PACK's own split left out"
        path, original_name = source.place(opening.path), v1.original_name + _OPENING
        return SourceFile(v1.name, path, v1.header, opening.text, original_name, reason)
    return LeftOut(v1.name, "skip", "PACK has already split it into the other files")


def _sections(source: Source, name: str, text: str) -> Iterator[Found]:
    header, body = split_frontmatter(_with_outlines_as_lists(text))
    # Each part inherits what governs the whole, such as `sync` and `ttl`.
    inherited = (header or Header()).without("description").without("topic")
    is_private = private_mark(header, body) is not None
    parts = split_memory(body)
    if not parts:
        yield LeftOut(name, "skip", "empty")
    folder = name.removesuffix(paths.name_of(name))
    uses: Counter[str] = Counter()
    for at, part in enumerate(parts):
        path = valid_path(f"{folder}{paths.name_of(part.path)}.md") if folder else part.path
        own = inherited if at else header or Header()
        if part.heading and "topic" not in own.fields:
            own = own.adding("topic", one_line(part.heading))
        # A mark that the header's reader does not see must still hold back every part.
        if is_private and not private_mark(own, part.text):
            own = own.adding("sync", "false")
        label = f"{name} ## {part.heading}" if part.heading else name
        uses[label] += 1
        # A later run must tell two sections with one heading apart.
        label += f" ({uses[label]})" if uses[label] > 1 else ""
        yield SourceFile(
            name=label,
            path=source.place(path),
            header=own if own.lines else None,
            body=part.text,
            original_name=source.into + label + ("" if part.heading else _OPENING),
        )
