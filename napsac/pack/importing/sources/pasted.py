"""A list of memories that an assistant recited, or that was copied from its settings."""

import re
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from napsac.format import paths
from napsac.format.header import split_frontmatter
from napsac.pack.disk.source import Source
from napsac.pack.importing.found import Found, LeftOut, SourceFile
from napsac.pack.importing.sources.facts import Fact, fact_files, header_of, path_for
from napsac.pack.importing.sources.sections import UNHEADED_PATH, Part
from napsac.text.plain import one_line

NAME = "a pasted list of memories"
_CHATGPT_TITLE = "model set context"
_MARKER = re.compile(r"(?:[-*+•]|(\d{1,5})[.)])\s+")
# An entry opens with a date in brackets, or with what the assistant wrote for want of one.
_TAGGED = re.compile(
    r"\\?\[(?![ xX]\])(?P<tag>[^\[\]\\]{1,40})\\?\]"
    r"(?![(\[])(?P<mark>\.|\s*[-–—](?=\s))?:?\s*(?P<text>.*)"
)
# In a list of such entries, other ways to open one.
_TAGGED_OTHERWISE = re.compile(
    r"""(?: [\[(【] (?P<enclosed>[^\[\]()【】]{0,120}) [\])】]
    | (?P<bare> \d{4}-\d\d(?:-\d\d)? | unknown | recent ) ) \s* [-–—] \s+ (?P<text>.+)""",
    re.VERBOSE | re.IGNORECASE,
)
_NO_DATE = re.compile(r"unknown|date unknown|unknown date|no date", re.IGNORECASE)
_TIME = re.compile(r"\b(?:\d{4}|unknown|no date|recent|earlier|long.term)", re.IGNORECASE)
_HEADING = re.compile(r"#{1,6}\s+(.+?)[\s#]*|\*\*([^*]{1,60})\*\*:?")
# Claude's import prompt asks for these, and assistants may give them with no mark at all.
_BARE_HEADING = re.compile(
    r"(?:\d\.\s+)?\**(instructions|identity|career|projects|preferences|people|contacts)\**:?\**",
    re.IGNORECASE,
)
_FENCE = re.compile(r"(?:```+|~~~+) ?[\w-]*")
_TEXT_FENCE = re.compile(r"(?:```+|~~~+) ?(?:te?xt|plain(?:text)?|markdown|md)?")
# The prompt also asks that a project's entry open with its name.
_NAMED = re.compile(r"\**([^\s:*][^:*]{0,59}?)\**(?::\**|\s[-–—])\s")
_MOST_WORDS_IN_A_NAME = 5
_MOST_REMARKS = 4
# Deleted entries leave gaps in a list's numbers.
_LARGEST_LEAP = 100
_DIRECTORY_OF_NAMED = {"projects": "projects/", "people": "contacts/", "contacts": "contacts/"}


@dataclass
class _Section:
    # Its own heading comes last, after those that it is under.
    headings: tuple[str, ...] = ()
    facts: list[Fact] = field(default_factory=list)


@dataclass
class _Outline:
    """The headings above a line. `Food` under `Likes` is not `Food` under `Dislikes`."""

    # A lone `#` heading is the title of the whole list, and no part of another heading.
    has_title: bool
    _by_level: dict[int, str] = field(default_factory=dict)

    def enter(self, line: str) -> tuple[str, ...]:
        heading, level = _heading(line), _level(line)
        top = 2 if self.has_title else 1
        self._by_level = {at: one for at, one in self._by_level.items() if top <= at < level}
        if heading.lower() != _CHATGPT_TITLE:
            self._by_level[level] = heading
        return tuple(self._by_level.values())


def recognises(source: Source) -> bool:
    entry = source.lone_file
    if entry is None:
        return False
    text = source.text(entry)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if not lines or split_frontmatter(text)[0] is not None:
        return False
    headings = [heading.lower() for heading in map(_heading, lines) if heading]
    if _CHATGPT_TITLE in headings:
        return True
    listed = _listed(lines)
    entries = [line for line in listed if not _heading(line)]
    if any(line.startswith("|") for line in entries):
        return False
    tagged = [found for line in entries if (found := _TAGGED.match(_unmarked(line)))]
    is_fenced = listed != lines
    if entry.is_markdown and not is_fenced:
        # A log of `- [2026-01-02] Did this` lines lacks the assistants' mark after the date.
        tagged = [found for found in tagged if found["mark"]]
    if any(_TIME.search(found["tag"]) for found in tagged) and len(tagged) >= len(entries) / 2:
        return True
    if is_fenced and all(map(_TEXT_FENCE.fullmatch, filter(_FENCE.fullmatch, lines))):
        is_list = sum(map(bool, map(_MARKER.match, entries))) > len(entries) / 2
        return is_list or not entry.is_markdown
    # With few dates or none, only text that is not Markdown counts: a copy from a settings page.
    has_markup = any(line.startswith(("#", "```", "~~~", ">", "---")) for line in lines)
    return not entry.is_markdown and not has_markup


def _listed(lines: list[str]) -> list[str]:
    """The list may come in code blocks, with a few remarks of the assistant's around them."""
    inside: list[str] = []
    outside: list[str] = []
    is_in_code = False
    for line in lines:
        if _FENCE.fullmatch(line):
            is_in_code = not is_in_code
        else:
            (inside if is_in_code else outside).append(line)
    remarks = [line for line in outside if not _heading(line)]
    has_entries = any(_MARKER.match(line) or _TAGGED.match(line) for line in remarks)
    is_a_note = has_entries and len(remarks) > len(inside)
    is_few = len(remarks) <= max(_MOST_REMARKS, len(inside))
    return inside if inside and is_few and not is_a_note else lines


def read(source: Source) -> list[Found]:
    assert source.lone_file is not None
    name = source.lone_file.name
    text = source.text(source.lone_file)
    is_dated = any(_TAGGED.match(_unmarked(line.strip())) for line in text.split("\n"))
    sections = _sections(text, is_dated)
    # Lists from several assistants each get a file. Undated text goes where any lone file's does.
    default = path_for("context/", PurePosixPath(name).stem) if is_dated else UNHEADED_PATH
    groups: dict[tuple[str, str], list[Fact]] = {}
    for section in sections:
        for fact in section.facts:
            groups.setdefault(_home(section.headings, fact, default), []).append(fact)
    found: list[Found] = []
    for (path, topic), facts in groups.items():
        label = f"{name}: {topic}" if topic else name
        template = SourceFile(label, path, header_of(topic=topic), body="", original_name=label)
        found += fact_files(source, template, facts, NAME)
    used = {heading for section in sections if section.facts for heading in section.headings}
    bare = [heading for section in sections for heading in section.headings if heading not in used]
    return [
        *found,
        *(LeftOut(f"{name}: {one}", "skip", "only a heading") for one in dict.fromkeys(bare)),
    ]


def _heading(line: str) -> str:
    """A heading's words, without its marks or its number. Empty for any other line."""
    found = _BARE_HEADING.fullmatch(line) or _HEADING.fullmatch(one_line(line))
    if not found:
        return ""
    words = found[1] or found[2]
    return re.sub(r"^\d+\.\s+", "", words.strip("*: "))


def _level(heading_line: str) -> int:
    """With no `#`, one of the prompt's headings counts as `##`, and any other as the deepest."""
    hashes = len(heading_line) - len(heading_line.lstrip("#"))
    return hashes or (2 if _BARE_HEADING.fullmatch(heading_line) else 7)


def _unmarked(line: str) -> str:
    marker = _MARKER.match(line)
    return line[marker.end() :] if marker else line


def _sections(text: str, is_dated: bool) -> list[_Section]:
    sections, lines = [_Section()], text.split("\n")
    outline = _Outline(has_title=sum(line.startswith("# ") for line in lines) == 1)
    follows_entry = was_marked = is_in_code = is_in_own_code = False
    number = margin = 0
    for typed in lines:
        line, facts = typed.strip(), sections[-1].facts
        dated = _tagged(line, is_dated and not typed[:1].isspace())
        is_marked = bool(dated or _MARKER.match(line))
        is_indented = typed[:1].isspace() and not dated
        is_fence = bool(_FENCE.fullmatch(line)) and not is_indented
        # The code that the whole list stands in closes with a bare fence.
        may_open = is_fence and (not is_in_code or line.strip("`~"))
        if is_in_own_code or (may_open and follows_entry and was_marked):
            facts[-1] = _continued(facts[-1], typed)
            is_in_own_code = is_in_own_code != is_fence
        elif not line:
            follows_entry = False
        elif is_fence:
            if is_in_code:
                # A closing remark does not belong under the list's last heading.
                sections.append(_Section())
            is_in_code, follows_entry = not is_in_code, False
        elif facts and is_indented and was_marked:
            facts[-1] = _continued(facts[-1], re.sub(rf"^\t? {{0,{margin}}}", "", typed))
        elif _heading(line):
            sections.append(_Section(outline.enter(line)))
            follows_entry = False
        elif follows_entry and not is_marked and (was_marked or line[0].islower()):
            facts[-1] = _continued(facts[-1], line)
        else:
            fact, number = _fact(line, dated, number)
            facts.append(fact)
            follows_entry, was_marked = True, is_marked
            margin = max(2, len(line) - len(_unmarked(line)))
    return sections


def _tagged(line: str, in_any_way: bool) -> Fact | None:
    if usual := _TAGGED.match(_unmarked(line)):
        text, tag = usual["text"], usual["tag"]
    elif in_any_way and (other := _TAGGED_OTHERWISE.match(_unmarked(line))):
        text, tag = other["text"], other["enclosed"] or other["bare"] or ""
    else:
        return None
    return Fact(text, "" if _NO_DATE.fullmatch(tag) else tag)


def _fact(line: str, dated: Fact | None, last_number: int) -> tuple[Fact, int]:
    """The fact, and the number that the list has reached.

    A number that does not count on from the last is the fact's own, as in `2019. Moved house`.
    """
    marker = _MARKER.match(line)
    number = int(marker[1]) if marker and marker[1] else last_number
    if dated and dated.text:
        return dated, number
    if number <= 1 or (last_number and 0 <= number - last_number < _LARGEST_LEAP):
        return Fact(_unmarked(line)), number
    return Fact(line), last_number


def _continued(fact: Fact, line: str) -> Fact:
    return replace(fact, text=f"{fact.text}\n{line.rstrip()}")


def _home(headings: tuple[str, ...], fact: Fact, default: str) -> tuple[str, str]:
    """The path and the topic of the file that a fact belongs in."""
    if not headings:
        return default, ""
    heading, inner = ", ".join(headings), ", ".join(headings[1:])
    directory, named = _DIRECTORY_OF_NAMED.get(paths.slug(headings[0])), _NAMED.match(fact.text)
    if directory and inner:
        return path_for(directory, inner), inner
    if directory and named and len(named[1].split()) <= _MOST_WORDS_IN_A_NAME:
        return path_for(directory, named[1]), named[1]
    return f"{directory}other" if directory else Part(heading, "").path, heading
