"""No query and no text crashes search or grep."""

import contextlib
import random

import pytest

from napsac.errors import InvalidInput
from napsac.format.header import Header
from napsac.search.searchable import Searchable
from tests.search.helpers import add, found, rank

PIECES = [
    *"asSDi0 1²½٣猫のーก\u0e31เ한ıİßǆﷺ™℃\u0301\u0640\u064e\u200b\u00ad\u3164\u202e\ufeff😀\n\t",
    *"'’.,;:-_*~`\\/|<>[]()#&$%+=",
    *("  ", "'s", "ies", "ال", "darkMode", "Wi-Fi", "12,500", "+44 (0)20 7946 0958", "\n- "),
    *("2026-12-25", "31 May", "7/9/27", "0000", "9" * 30, "x" * 210, "&#0;", "&amp;", "<br>"),
    *(" (2026-12-25; was ", " (2026-12-25)", "](http://a.example)", "```", "\n# ", "sync: false"),
]


def scraps(chance, most):
    return "".join(chance.choices(PIECES, k=chance.randint(1, most)))


def queries(chance, texts):
    text = chance.choice(texts)
    start = chance.randrange(len(text))
    return [scraps(chance, 2), scraps(chance, 6), text[start : start + chance.randint(1, 12)]]


def test_a_lone_letter_beside_an_apostrophe_s(world):
    add(world, "health", "- Mara's doctor advised vitamin C")
    assert found(world.memory, "vitamin D") == ["context/health"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_ranking_takes_any_query_and_any_text(seed):
    chance = random.Random(seed)
    for _ in range(150):
        texts = [scraps(chance, 25) for _ in range(2)]
        files = [Searchable(f"a/{at}", Header(), text, text) for at, text in enumerate(texts)]
        for query in queries(chance, texts):
            for hit in rank(files, query):
                assert hit.score > 0
                assert isinstance(hit.snippet(), str)


@pytest.mark.slow
def test_search_and_grep_answer_or_refuse(world):
    chance = random.Random(3)
    texts = [scraps(chance, 40) for _ in range(4)]
    paths = {f"context/{name}" for name in (*"abcd", "general")}
    for name, text in zip("abcd", texts, strict=True):
        add(world, name, text)
    for _ in range(10):
        for query in queries(chance, texts):
            with contextlib.suppress(InvalidInput):
                assert set(found(world.memory, query)) <= paths
                assert {line.path for line in world.memory.grep(query).lines} <= paths
