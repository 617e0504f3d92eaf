"""A file made ready for search: its terms, its passages, and the snippets cut from them. Pure."""

import html
import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from napsac.format.facts import read_fact
from napsac.format.header import Header
from napsac.format.opening import with_labels
from napsac.markdown.notion_markdown import prose_lines
from napsac.search.terms import other_terms_in, parts_of, terms_in
from napsac.text.folding import fold
from napsac.text.plain import one_line
from napsac.text.words import words_in

SNIPPET_LENGTH = 280
_LEAD_IN = 60
_LABEL_WEIGHT = 3
# How much a term counts in a fact's date or earlier values, beside one in its text.
PAST_SHARE = 0.25
# A line, or 200 characters of it. It ends at a space if it can, and best away from any number.
_PASSAGE = re.compile(
    r"\S.{0,199}(?!.)|\S.{0,199}(?<![\d,)])(?= [^\d(])|\S.{0,199}(?!\S)|\S.{0,199}"
)
_LINK_TARGET = re.compile(r"\]\(([^\s()]++)")
_ENTITY = re.compile(r"&#?\w{1,8};")
_LAYOUT = re.compile(r"^(?:[ >]|(?:-|#{1,6})(?!\S))++|\|(?:-++\|)*+|<br ?/?>", re.MULTILINE)
_STYLE = re.compile(r"[*_~`\\]++|</?(?:b|i|s|u|strong|em|del|code)>")

Weights = dict[str, float]
Spelling = Callable[[str], str]
_Span = tuple[int, int]


def literal(text: str) -> str:
    return " ".join(fold(text).split())


def loose(text: str) -> str:
    """Without the marks of style and layout, which Notion and `get` spell differently."""
    decoded = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return literal(_STYLE.sub("", _LAYOUT.sub(" ", decoded)))


def tidy(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.split("\n"))))


class _Passage(NamedTuple):
    span: _Span
    terms: list[str]
    other_terms: list[str]
    # Of a fact's date and earlier values, which the two lists above leave out.
    past_terms: set[str]


def _without_past(line: str) -> str:
    """With spaces for a fact's date and earlier values, so that all else stays in place."""
    fact = read_fact(line)
    if not fact.bracket:
        return line
    source_ends = len(line) - len("".join(fact.clauses) + fact.closing)
    before_source = (fact.marker + fact.text).ljust(source_ends - len(fact.typed_source))
    return (before_source + fact.typed_source).ljust(len(line))


def _blanked_out(text: str, current: str) -> str:
    """What `_without_past` took from the text."""
    return "".join(" " if char == kept else char for char, kept in zip(text, current, strict=True))


class Text:
    """One form of a file's text, cut into passages and respelled only when a search needs it."""

    def __init__(self, text: str) -> None:
        self.text = tidy(text)
        self._respelled: dict[Spelling, str] = {}

    @cached_property
    def passages(self) -> list[_Passage]:
        current = "\n".join(map(_without_past, self.text.split("\n")))
        passages = []
        for found in _PASSAGE.finditer(self.text):
            now = current[found.start() : found.end()]
            past = "" if now == found[0] else _blanked_out(found[0], now)
            past_terms = {*terms_in(past), *other_terms_in(past)} if past else set()
            passages.append(_Passage(found.span(), terms_in(now), other_terms_in(now), past_terms))
        return passages

    def respelled(self, spelling: Spelling) -> str:
        if spelling not in self._respelled:
            self._respelled[spelling] = spelling(self.text)
        return self._respelled[spelling]

    def best_passage(self, weights: Weights) -> tuple[float, _Span]:
        """The passage that covers most of the query, its neighbours counting half."""
        asked = set(weights)
        found = [asked.intersection(one.terms + one.other_terms) for one in self.passages]
        past = [asked & one.past_terms for one in self.passages]

        def coverage(at: int) -> float:
            # The passage's own terms are in both sets, and so count in full.
            near = set().union(*found[max(0, at - 1) : at + 2])
            current = math.fsum(weights[term] for term in chain(found[at], near)) / 2
            return current + PAST_SHARE * math.fsum(weights[term] for term in past[at] - near)

        matching = (at for at in range(len(found)) if found[at] or past[at])
        best = max(matching, key=coverage, default=None)
        return (0.0, (0, 0)) if best is None else (coverage(best), self.passages[best].span)

    def span_of(self, needle: str, spelling: Spelling) -> _Span:
        """Where in the text stands what was found in its respelled form."""
        start = self.respelled(spelling).find(needle)
        past_first_letter = self._reaching(start + 1, spelling)
        return max(past_first_letter - 1, 0), self._reaching(start + len(needle), spelling)

    def _reaching(self, length: int, spelling: Spelling) -> int:
        """How much of the text it takes to be this long when respelled."""
        offset = 0
        for line in self.text.split("\n"):
            size = len(spelling(line))
            if length <= size:
                break
            if size:
                length -= size + len(" ")
            offset += len(line) + 1

        def respelled_length(end: int) -> int:
            return len(spelling(line[:end]))

        return offset + bisect_left(range(len(line)), length, key=respelled_length)

    def excerpt(self, start: int, end: int) -> str:
        """The span with its line, or with as much of a long line as fits."""
        text = self.text
        first = line_start = text.rfind("\n", 0, start) + 1
        if end - line_start > SNIPPET_LENGTH:
            first = max(line_start, start - _LEAD_IN)
            space = text.find(" ", first, start)
            if first > line_start and space >= 0:
                first = space + 1
        limit = max(first + SNIPPET_LENGTH, end)
        rest, *following = text[end : limit + 1].split("\n")
        shown = ("…" if first > line_start else "") + text[first:end]
        if limit < len(text):
            if not following:
                return f"{shown}{rest.rpartition(' ')[0] or rest[:-1]}…"
            following.pop()  # It is cut short.
        shown += rest
        # A heading or a lead-in says little without what follows it.
        for line in following[:2]:
            if line.startswith("#"):
                break
            shown += f"\n{line}"
        return shown


class Searchable:
    """A file, analysed once. Its body comes as a person reads it and as Markdown."""

    def __init__(self, path: str, header: Header, readable: str, written: str) -> None:
        self.path, self.header = path, header
        # The header goes last here, so that a snippet comes from the body when it can.
        self.readable = Text("\n".join((readable, *header.lines)))
        self.written = Text(f"{header.frontmatter}\n{written}" if header.lines else written)
        # As `list` shows them. A body may open with labels of its own, such as `tags:: a`.
        self.labels = header if header.private_line else with_labels(header, prose_lines(written))
        labels = " ".join((path, *map(self.labels.text, ("description", "topic", "tags"))))
        passages = self.readable.passages
        self.counts = Counter(chain.from_iterable(passage.terms for passage in passages))
        addresses = " ".join((path, *_LINK_TARGET.findall(written)))
        self.counts.update(terms_in(addresses) + terms_in(labels) * (_LABEL_WEIGHT - 1))
        self.length = self.counts.total()
        # Another spelling counts once: code repeats `createTask` without being about tasks.
        others = chain(other_terms_in(path), *(passage.other_terms for passage in passages))
        self.counts.update(set(others).difference(self.counts))
        # What the file has only in its facts' dates and earlier values.
        self.past_terms = set().union(*(one.past_terms for one in passages)).difference(self.counts)
        self.words = set(words_in(f"{self.readable.text} {addresses}"))

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each word and each part of one, as it is written, by its folded form."""
        words = dict.fromkeys(words_in(f"{self.readable.text} {self.path}"))
        return {fold(part): part for word in words for part in (*parts_of(word), word)}

    @cached_property
    def folded_words(self) -> str:
        """In order and split into their parts, with a space around each."""
        parts = chain.from_iterable(map(parts_of, words_in(self.readable.text)))
        return fold(f" {' '.join(parts)} ")
