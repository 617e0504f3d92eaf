"""Ranking files for a query: BM25 over terms, the best passage, and plain substrings. Pure."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from napsac.search.query import Query
from napsac.search.searchable import PAST_SHARE, Searchable, Weights

# BM25's usual constants: how soon repeats stop counting, and how much a file's length counts.
_K1, _B = 1.2, 0.75
_PASSAGE_WEIGHT = 0.5
# For a file that holds the query only inside a longer word.
_LEAST_SCORE = 0.001


class Hit(NamedTuple):
    file: Searchable
    score: float
    # Called only for the hits that are shown.
    snippet: Callable[[], str]


def rank(files: Sequence[Searchable], query: Query) -> list[Hit]:
    average_length = sum(file.length for file in files) / max(len(files), 1) or 1
    with_phrase, with_words = {}, {}
    for file in files:
        score = _bm25(file, query.weights, average_length)
        if score:
            score += _PASSAGE_WEIGHT * file.readable.best_passage(query.weights)[0]
        if query.is_phrase_in(file):
            with_phrase[file] = score + _LEAST_SCORE
        elif score or query.is_in(file):
            with_words[file] = score + _LEAST_SCORE
    # A phrase found whole beats its scattered words, and the scores must show that order.
    head_start = max(with_words.values(), default=0)
    scores = with_words | {file: score + head_start for file, score in with_phrase.items()}
    scores |= _held_below_current(scores, query.main_terms or set(query.weights))
    hits = [Hit(file, score, partial(_snippet, file, query)) for file, score in scores.items()]
    return sorted(hits, key=lambda hit: (-hit.score, hit.file.path))


def _held_below_current(
    scores: dict[Searchable, float], asked: set[str]
) -> dict[Searchable, float]:
    """Lower scores for files that matched by their past, where others say all of the same now."""
    lowest: dict[frozenset[str], float] = {}
    for file, score in scores.items():
        current = frozenset(asked & file.counts.keys())
        lowest[current] = min(score, lowest.get(current, score))
    lowered = {}
    for file, score in scores.items():
        if past := asked & file.past_terms:
            matched = past | (asked & file.counts.keys())
            rivals = [other for current, other in lowest.items() if current >= matched]
            if rivals and score >= min(rivals):
                # Under the weakest rival, and still in the order of their own scores.
                lowered[file] = min(rivals) * score / (score + 1)
    return lowered


def _bm25(file: Searchable, weights: Weights, average_length: float) -> float:
    damping = _K1 * (1 - _B + _B * file.length / average_length)

    def score(term: str) -> float:
        count = file.counts[term]
        return weights[term] * count * (_K1 + 1) / (count + damping)

    past = math.fsum(weights[term] for term in weights.keys() & file.past_terms)
    return math.fsum(map(score, weights.keys() & file.counts.keys())) + PAST_SHARE * past


def _snippet(file: Searchable, query: Query) -> str:
    found = query.occurrence(file)
    # The first place of a phrase may be in some fact's past, and the best passage is not.
    if not (found and found.is_phrase) or any(one.past_terms for one in file.readable.passages):
        for text in (file.readable, file.written):
            coverage, span = text.best_passage(query.weights)
            # The word as typed is better evidence than another form of it.
            if coverage and (not found or found.needle in found.spelling(text.excerpt(*span))):
                return text.excerpt(*span)
    if found:
        return found.text.excerpt(*found.text.span_of(found.needle, found.spelling))
    return file.readable.excerpt(0, 0)
