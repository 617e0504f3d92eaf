"""Words, and how far two sets of them overlap (Jaccard)."""

from napsac.text.folding import fold
from napsac.text.words import is_unspaced, syllable_pairs, words_in

THRESHOLD = 0.85


def words(text: str) -> list[str]:
    """Folded words, to compare texts by."""
    found = words_in(fold(text))
    if text.isascii():
        return found
    split = (syllable_pairs(word) if is_unspaced(word) else [word] for word in found)
    return [piece for pieces in split for piece in pieces]


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if shared else 0.0
