"""What the first lines of a file say about it: its labels, and its first line of prose.

Note-taking apps keep labels in the text itself, as `tags:: a, b`, `Tags: #a` or a line of `#tags`.
"""

import re
from collections.abc import Iterable, Iterator

from napsac.format import paths
from napsac.format.header import Header
from napsac.format.header_values import as_value, hashtags, tag_names
from napsac.text.plain import one_line

_PROPERTY = re.compile(r"([\w-]{1,60}):: *(?:(?<= )(.*))?")
_TAG = re.compile(r"[^<>()=:;]{1,40}")
_LABEL = re.compile(r"([^\W\d][\w -]{0,30}?) ?:(?: +(.*))?")
# Labels whose values file a note away, and say nothing of what it is about.
_FILING_LABELS = {
    *("tags", "tag", "keywords", "alias", "aliases", "category", "categories", "type", "status"),
    *("created", "created time", "updated", "modified", "last edited time", "date", "id"),
    *("links", "related", "see also", "up", "parent", "source", "url", "author"),
}
# A line of only these words names a section, as it would in any note.
_SECTION_WORDS = {
    *("summary", "overview", "introduction", "description", "definition", "about", "purpose"),
    *("background", "context", "notes", "contents", "table", "of", "and", "current", "focus"),
}
_NOT_PROSE = re.compile(
    r"""
    !?\[\[[^\[\]]*\]\]            # a wikilink
    | \[![\w-]+\](?:.*[^.!?]$)?   # a callout's mark, with its title unless that is a sentence
    | (?<!\S)\#[^\s#]+            # a tag
    | https?://\S+
    | %%.*?%%                     # a comment
    | \{\{.*?\}\}                 # a template's blank
    """,
    re.VERBOSE,
)
_LONGEST_LABEL_LINE = 300
_MOST_WORDS_IN_A_LABEL = 3


def with_labels(header: Header, lines: Iterable[str]) -> Header:
    """The header, and the labels that stand above the first sentence. For reading only."""
    fields: dict[str, str] = {}
    tags: list[str] = []
    for line in lines:
        line = line.strip()[:_LONGEST_LABEL_LINE]
        found = _PROPERTY.fullmatch(line)
        if found and found[1].lower() != "tags":
            fields.setdefault(found[1].lower(), found[2] or "")
        elif line.lower().startswith("tags:"):
            names = tag_names(line[len("tags") :].lstrip(": "))
            tags += names if all(map(_TAG.fullmatch, names)) else []
        elif names := hashtags(line):
            tags += [name for name in names if not name.isdigit()]
        elif len(line.split()) > _MOST_WORDS_IN_A_LABEL and not _is_label(line):
            break
    if tags:
        fields["tags"] = ", ".join(tags)
    if summary := header.text("desc"):
        # Dendron's name for it.
        fields.setdefault("description", as_value(one_line(summary)))
    for key, value in fields.items():
        if not header.text(key):
            header = header.adding(key, value)
    return header


def first_prose(path: str, lines: Iterable[str]) -> str:
    """The first line that says more than the file's name, passing over labels if prose follows."""
    name_words = set(re.split("[-/]", paths.respell(path))) | {"", "md"}
    first = ""
    for line, is_label in _marked(lines):
        if words := set(paths.slug(line[:200]).split("-")) - name_words:
            if not is_label and words - _SECTION_WORDS:
                return line
            first = first or line
    return first


def _marked(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is a label or a short value listed under one."""
    in_list = False
    for line in lines:
        opening = line.strip()[:_LONGEST_LABEL_LINE]
        is_short = len(opening.split()) <= _MOST_WORDS_IN_A_LABEL
        in_list = in_list and is_short and not opening.endswith((".", "。"))
        yield line, in_list or _is_label(opening)
        in_list = in_list or (opening.endswith(":") and opening[:-1].lower() in _FILING_LABELS)


def _is_label(line: str) -> bool:
    if _PROPERTY.fullmatch(line):
        return True
    if label := _LABEL.fullmatch(line):
        if label[1].lower() in _FILING_LABELS:
            return True
        line = label[2] or ""
    return not any(map(str.isalnum, _NOT_PROSE.sub("", line)))
