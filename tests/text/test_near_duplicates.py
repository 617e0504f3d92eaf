"""The fast search for near-duplicates agrees with comparing every pair."""

import random

import pytest

from napsac.text.near_duplicates import resemblances
from napsac.text.similarity import THRESHOLD, overlap


@pytest.mark.parametrize("vocabulary", [3, 9, 20, 60])
def test_it_is_exact(vocabulary):
    chance = random.Random(vocabulary)
    sets = [
        frozenset(f"w{n}" for n in range(vocabulary) if chance.random() < share)
        for share in (0, 0.5, 0.8, 0.9) * 30
    ]
    expected = {}
    for later, one in enumerate(sets):
        for earlier, other in enumerate(sets[:later]):
            if overlap(one, other) >= THRESHOLD:
                expected.setdefault(later, (later, earlier, overlap(one, other)))
    assert expected
    assert list(resemblances([" ".join(one) for one in sets])) == list(expected.values())
