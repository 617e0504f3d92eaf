"""Ranking files for a query: BM25 over stems, the best passage, and plain substrings. Pure."""

import math
import re
import threading
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import snowballstemmer

from napsac.format.header import Header
from napsac.format.similarity import words
from napsac.format.text import fold, one_line

SNIPPET_LENGTH = 280
_K1, _B = 1.2, 0.75
_LABEL_WEIGHT = 3
_PASSAGE_WEIGHT = 0.5
_RELATIVE_WEIGHT = 0.4
_RELATIVE_LENGTH = 5
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a about am an and any are as at be been but by can could did do does for from had has "
        "have how i if in into is it its me my of on or our s should so t than that the their "
        "them there these they this to us was we were what when where which who whom why will "
        "with would you your",
    )
)
_MARKS = str.maketrans("", "", "*~`\\")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_CAMEL_CASE = re.compile(r"\b[A-Za-z][a-z]+(?:[A-Z][a-z]+)+\b")

_stemmer = snowballstemmer.stemmer("english")
_stemming = threading.Lock()


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word)) if word.isascii() and len(word) < 40 else word


def _terms(text: str) -> list[str]:
    parts = (part for name in _CAMEL_CASE.findall(text) for part in re.findall(".[a-z]*", name))
    return [_stem(word) for word in (*words(text), *map(str.lower, parts))]


def _loose(text: str) -> str:
    """Text as a substring search sees it, without the marks that only style it."""
    return " ".join(fold(text).translate(_MARKS).split())


class Searchable:
    """A file, analysed once."""

    def __init__(self, path: str, header: Header, body: str) -> None:
        self.path, self.header = path, header
        self.lines = [line for line in (*body.split("\n"), *header.lines) if line.strip()]
        labels = " ".join((path, *map(header.text, ("description", "topic", "tags"))))
        text = "\n".join((path, *header.lines, body))
        self.counts = Counter(_terms(text) + _terms(labels) * (_LABEL_WEIGHT - 1))
        self.length = self.counts.total()
        self.folded = fold(text)
        self.loose = {_loose(text), _loose(_LINK.sub(r"\1", text))}

    def holds(self, query: str) -> bool:
        loose = _loose(query)
        return fold(query) in self.folded or bool(loose and any(loose in one for one in self.loose))


class Hit(NamedTuple):
    file: Searchable
    snippet: str


def rank(files: Sequence[Searchable], query: str) -> list[Hit]:
    asked = words(query)
    stems = {_stem(word) for word in asked if word not in _STOP_WORDS} or set(map(_stem, asked))
    weights = _weights(files, stems)
    average = sum(file.length for file in files) / max(len(files), 1) or 1
    scored = []
    for file in files:
        damping = _K1 * (1 - _B + _B * file.length / average)
        counts = ((weight, file.counts[term]) for term, weight in weights.items())
        score = sum(weight * count * (_K1 + 1) / (count + damping) for weight, count in counts)
        exact = file.holds(query)
        if score or exact:
            coverage, snippet = _best_passage(file, query if exact else "", weights)
            # A phrase found whole beats its scattered words; a word inside another does not.
            bonus = sum(weights.values()) if exact and len(asked) > 1 else 0
            scored.append((score + _PASSAGE_WEIGHT * coverage + bonus, Hit(file, snippet)))
    return [hit for _, hit in sorted(scored, key=lambda pair: (-pair[0], pair[1].file.path))]


def _weights(files: Sequence[Searchable], stems: set[str]) -> dict[str, float]:
    """How telling each term is. Forms that the stemmer keeps apart count for less."""
    shares = dict.fromkeys(sorted(stems), 1.0)
    openings = {stem[:_RELATIVE_LENGTH] for stem in stems if len(stem) >= _RELATIVE_LENGTH}
    vocabulary = {t for file in files for t in file.counts if t[:_RELATIVE_LENGTH] in openings}
    for term in sorted(vocabulary - stems):
        if term.isalpha() and any(term.startswith(stem) or stem.startswith(term) for stem in stems):
            shares[term] = _RELATIVE_WEIGHT
    holders = {term: sum(term in file.counts for file in files) for term in shares}
    return {
        term: shares[term] * math.log(1 + (len(files) - count + 0.5) / (count + 0.5))
        for term, count in holders.items()
        if count
    }


def _best_passage(file: Searchable, phrase: str, weights: dict[str, float]) -> tuple[float, str]:
    """The line that covers most of the query, with the lines after it that fit."""
    passages = [piece for line in file.lines for piece in _pieces(one_line(line))]
    if not passages:
        return 0.0, ""
    found = [weights.keys() & _terms(passage) for passage in passages]
    needle = _loose(phrase) or phrase

    def coverage(at: int) -> float:
        near = set().union(*found[max(0, at - 1) : at + 2]) - found[at]
        return sum(map(weights.__getitem__, found[at])) + sum(map(weights.__getitem__, near)) / 2

    def holds_phrase(at: int) -> bool:
        return bool(needle) and (needle in _loose(passages[at]) or needle in passages[at])

    best = max(range(len(passages)), key=lambda at: (holds_phrase(at), coverage(at)))
    snippet = passages[best]
    # A heading or a lead-in says little without what follows it.
    for following in passages[best + 1 : best + 3]:
        if len(snippet) + len(following) >= SNIPPET_LENGTH or following.startswith("#"):
            break
        snippet += f"\n{following}"
    return coverage(best), snippet


def _pieces(line: str) -> list[str]:
    """A long line as overlapping passages, so that no phrase falls between two."""
    if len(line) <= SNIPPET_LENGTH:
        return [line]
    step = SNIPPET_LENGTH // 2
    starts = [
        max(at, line.find(" ", at, at + 20) + 1) if at else 0
        for at in range(0, len(line) - step, step)
    ]
    return [
        ("…" if start else "")
        + line[start : start + SNIPPET_LENGTH - 2]
        + ("…" if start + SNIPPET_LENGTH - 2 < len(line) else "")
        for start in starts
    ]
