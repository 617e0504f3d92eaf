"""The rules that a workspace sets itself in `_conventions`, however a person restyled them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple

from napsac.format import paths
from napsac.format.rules import DEFAULT_SETTINGS, DIRECTORIES
from napsac.markdown.blocks import body_of, children_of, kind_of, own_text, walk
from napsac.markdown.runs import Block, plain_text

_LIST_ITEMS = ("bulleted_list_item", "numbered_list_item", "to_do")
_FORMAT = re.compile(r"napsac memory\W+format\W*(\d{1,6})", re.IGNORECASE)
_SETTING = re.compile(r"(.+?)\s*(?:[:：=—–|]|\s-\s)\s*(.*)")
_TITLE = re.compile(r"(?:\d+-)?(?:(?:our|the|team|memory|napsac)-)?(directories|settings)")
# A setting with no value on its own line has its values in the items nested under it.
_LIST_LABEL = re.compile("(required fields|ignored rules):?", re.IGNORECASE)
_MARKER = re.compile(r"^[-*•|\s]*(?:\d{1,3}[.)] )?")
_REMARK = re.compile(r"\s+(?:[(#]|[—–-] ).*")
# A list may also open with plain text such as "Settings:", which ranks below every heading.
_LABEL_LEVEL = 7
_DEEPEST = 20
_TOKENS = re.compile(r"(\d{1,3}(?:[,. ]\d{3})+|\d{1,9}) ?(k)?(?: ?tokens?)?")
_EXPECTED = {
    "other directories": "allowed or refused",
    "required fields": "header keys separated by commas, or none",
    "largest file": "a number of tokens",
    "largest index": "a number of tokens",
    "ignored rules": "rule ids separated by commas, or none",
}


def settings_schema(rule_ids: Collection[str]) -> dict[str, Any]:
    size = {"type": "integer", "minimum": 1}
    return {
        "type": "object",
        "properties": {
            "other directories": {"enum": ["allowed", "refused"]},
            "required fields": {"type": "array", "items": {"pattern": r"^[^\W\d][\w.-]*$"}},
            "largest file": size,
            "largest index": size,
            "ignored rules": {"type": "array", "items": {"enum": sorted(rule_ids)}},
        },
        "additionalProperties": False,
    }


def _typed(name: str, text: str) -> object:
    text = _REMARK.sub("", text).strip(" .;*_|`\"'“”")
    if name in ("required fields", "ignored rules"):
        items = (item.strip(" *`\"'[]") for item in re.split(r"[,;]| and ", text))
        named = [item for item in items if item not in ("", "none")]
        return list(map(paths.slug, named)) if name == "ignored rules" else named
    if size := _TOKENS.fullmatch(text):
        digits, in_thousands = size.groups()
        return int(re.sub(r"\D", "", digits)) * (1000 if in_thousands else 1)
    return text


@dataclass
class Conventions:
    format: int | None = None
    directories: Collection[str] = tuple(DIRECTORIES)
    settings: dict[str, Any] = field(
        default_factory=lambda: {
            name: _typed(name, text) for name, text in DEFAULT_SETTINGS.items()
        }
    )
    # Each line that could not be read, with what was expected of it.
    unreadable: list[tuple[str, str]] = field(default_factory=list)

    def allows(self, directory: str) -> bool:
        return self.settings["other directories"] == "allowed" or directory in self.directories

    def advice_on(self, directory: str) -> str:
        """What to do about a directory that is not allowed."""
        if directory in (paths.JOURNAL, paths.DIGESTS):
            return f"Notes and digests can go nowhere else, so list it in {paths.CONVENTIONS}."
        homes = f"one of {', '.join(self.directories)}"
        if directory == paths.NOW and "context/" in self.directories:
            homes = "context/"
        return f"Move its files to {homes}, or list it in {paths.CONVENTIONS}."


class _Line(NamedTuple):
    section: str
    text: str
    # An item of a list or a table, as opposed to a remark beside them.
    is_entry: bool


def read_conventions(blocks: list[Block], rule_ids: Collection[str] = ()) -> Conventions:
    """A setting that cannot be read keeps its default. Only `rule_ids` can be ignored."""
    import jsonschema  # Slow to load, and few commands come here.

    formats = [int(found) for block in walk(blocks) for found in _FORMAT.findall(own_text(block))]
    conventions = Conventions(max(formats, default=None))
    validator = jsonschema.Draft202012Validator(settings_schema(rule_ids))
    listed = []
    for section, line, is_entry in _lines(blocks):
        if section == "directories":
            listed += _directories_in(line, is_entry)
        elif section == "settings" and not _FORMAT.search(line):
            setting = _SETTING.fullmatch(line.casefold())
            name = paths.slug(setting[1] if setting else line).replace("-", " ")
            value = _typed(name, setting[2]) if setting else None
            if validator.is_valid({name: value}):
                conventions.settings[name] = value
            elif is_entry or name.startswith(tuple(_EXPECTED)):
                expected = _EXPECTED.get(name, f"name: value, for one of {', '.join(_EXPECTED)}")
                conventions.unreadable.append((line, expected))
    conventions.directories = tuple(dict.fromkeys(listed)) or conventions.directories
    return conventions


def _directories_in(line: str, is_entry: bool) -> list[str]:
    """The names before the description. Only an entry may leave out the slash."""
    described = _SETTING.fullmatch(line)
    names = re.sub(r"^\W+", "", described[1] if described else line)
    words = re.findall(r"[^\s,*]+", names)
    with_slash = list(takewhile(lambda word: "/" in word, words))
    bare = words if is_entry and len(words) == 1 else []
    return [paths.valid_directory(name) for name in with_slash or bare]


def _lines(blocks: list[Block], section: str = "", depth: int = 0) -> Iterator[_Line]:
    """Each line with the list it is in, which a heading, a label or a toggle may open."""
    section_level = _LABEL_LEVEL
    for at, block in enumerate(blocks):
        kind, outer = kind_of(block), (section, section_level)
        level = int(kind[-1]) if kind.startswith("heading_") else _LABEL_LEVEL
        is_entry = kind in _LIST_ITEMS or (kind == "table_row" and at > 0)
        opens = False
        for number, line in enumerate(_own_lines(block)):
            if title := _TITLE.fullmatch(paths.slug(line)):
                section, section_level, opens = title[1], level, True
            elif level < _LABEL_LEVEL:
                # Any other heading ends the list, unless it is a subheading in it.
                if level <= section_level:
                    section = ""
            else:
                yield _Line(section, line, is_entry and not number)
        if depth < _DEEPEST and (children := children_of(block)):
            # What is nested under an entry explains it.
            is_explained = is_entry and not opens
            for inner in _lines(children, section, depth + 1):
                yield inner._replace(is_entry=False) if is_explained and section else inner
            if opens:
                section, section_level = outer


def _own_lines(block: Block) -> list[str]:
    cells = body_of(block).get("cells")
    text = ": ".join(map(plain_text, cells[:2])) if cells else own_text(block)
    if _LIST_LABEL.fullmatch(text.strip()):
        text = f"{text.strip(' :')}: {', '.join(map(own_text, children_of(block)))}"
    lines = (_MARKER.sub("", line).replace("`", "").strip() for line in text.split("\n"))
    return list(filter(None, lines))
