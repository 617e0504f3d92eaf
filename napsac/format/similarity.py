"""Near-duplicates, by the Jaccard overlap of words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from napsac.format.text import CJK, fold

THRESHOLD = 0.85
# Vowel signs of Indic and South-East Asian scripts are not \w, yet belong to their words.
_WORD = re.compile(rf"[{CJK}]+|(?:[^\W_{CJK}]|[\u0900-\u0963\u0966-\u0eff])+")
_IS_CJK = re.compile(f"[{CJK}]").match


class NearDuplicate(NamedTuple):
    later: int
    earlier: int
    overlap: float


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


def near_duplicates(texts: Sequence[str]) -> list[NearDuplicate]:
    """Each text that nearly repeats an earlier one, once, by position.

    Two sets that overlap this much must share one of their few rarest words, so only those
    are indexed (prefix filtering). The result is exact without comparing every pair.
    """
    sets = [frozenset(words(text)) for text in texts]
    frequency = Counter(word for one in sets for word in one)
    holders: defaultdict[str, list[int]] = defaultdict(list)
    found = []
    for later, one in enumerate(sets):
        prefix = len(one) - math.ceil(THRESHOLD * len(one) - 1e-9) + 1
        rarest = sorted(one, key=lambda word: (frequency[word], word))[:prefix]
        candidates = (earlier for word in rarest for earlier in holders[word])
        compared: set[int] = set()
        for earlier in candidates:
            if earlier not in compared and (score := overlap(one, sets[earlier])) >= THRESHOLD:
                found.append(NearDuplicate(later, earlier, score))
                break
            compared.add(earlier)
        for word in rarest:
            holders[word].append(later)
    return found
