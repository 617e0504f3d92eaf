"""Words, and how far two sets of them overlap (Jaccard)."""

import re

from napsac.text.folding import CJK, fold

THRESHOLD = 0.85
# Vowel signs of Indic and South-East Asian scripts are not \w, yet belong to their words.
_WORD = re.compile(rf"[{CJK}]+|(?:[^\W_{CJK}]|[\u0900-\u0963\u0966-\u0eff])+")
_IS_CJK = re.compile(f"[{CJK}]").match


def words(text: str) -> list[str]:
    """Folded words. Scripts written without spaces give overlapping pairs of characters."""
    found: list[str] = _WORD.findall(fold(text))
    if text.isascii():
        return found
    split: list[str] = []
    for word in found:
        if len(word) > 2 and _IS_CJK(word):
            split += [word[at : at + 2] for at in range(len(word) - 1)]
        else:
            split.append(word)
    return split


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if shared else 0.0
