"""Finding near-duplicate texts without comparing them pair by pair. Pure.

A set of texts is an integer with a bit for each, so that one operation weighs a word against
all earlier texts. Indexing rare words instead fails on files that follow one template.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from napsac.text.similarity import THRESHOLD, overlap, words


def resemblances(texts: Sequence[str]) -> Iterator[tuple[int, int, float]]:
    """For each text that nearly repeats earlier ones: its position, the first's, their overlap."""
    sets = [frozenset(words(text)) for text in texts]
    frequency = Counter(word for one in sets for word in one)
    holders: dict[str, int] = {}
    for later, one in enumerate(sets):
        may_lack = len(one) - math.ceil(THRESHOLD * len(one) - 1e-9)
        rarest_first = (holders.get(word, 0) for word in sorted(one, key=frequency.__getitem__))
        earlier_texts = (1 << later) - 1 if one else 0
        for earlier in _positions(_in_most(earlier_texts, rarest_first, may_lack)):
            if (score := overlap(one, sets[earlier])) >= THRESHOLD:
                yield later, earlier, score
                break
        for word in one:
            if frequency[word] > 1:
                holders[word] = holders.get(word, 0) | 1 << later


def _in_most(candidates: int, groups: Iterable[int], may_lack: int) -> int:
    """The candidates that are missing from at most `may_lack` of the groups.

    Each has a binary counter of its misses, set to overflow at one too many. `digits` holds one
    digit of every counter in each integer.
    """
    width = may_lack.bit_length()
    start = (1 << width) - 1 - may_lack
    digits = [candidates if start >> place & 1 else 0 for place in range(width)]
    for group in groups:
        carry = candidates & ~group
        for place, digit in enumerate(digits):
            digits[place], carry = digit ^ carry, digit & carry
        candidates ^= carry
        if not candidates:
            break
    return candidates


def _positions(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
