"""Search knows what is current."""

import pytest

from tests.search.helpers import rank, ranked, searchable

MOVED = "- Ada lives in Porto (2026-12-25; was Lisbon from 2025-01-05)"
PADDING = "\n".join(f"- Likes topic{letter} very much" for letter in "abcdefghijklmnopqrstuvwxyz")


@pytest.mark.parametrize("query", ["who lives in Lisbon?", "Lisbon", "lives in Lisbon"])
@pytest.mark.parametrize("padding", ["", PADDING * 5])
def test_a_current_value_outranks_a_former_one_which_is_still_found(query, padding):
    bob = f"{padding}\n- Bob lives in Lisbon (2026-01-01)"
    assert ranked(query, ada=MOVED, bob=bob) == ["bob", "ada"]


def test_a_phrase_in_the_text_outranks_the_same_in_a_chain():
    moved = "- Cutover is on 7 September (2026-12-25; was 17 August)"
    assert ranked("17 August", a=moved, b=f"{PADDING}\n- The drill is on 17 August") == ["b", "a"]


@pytest.mark.parametrize("query", ["25 December 2026", "2026-12-25", "what is on in December?"])
def test_a_date_in_the_text_outranks_the_day_that_a_fact_was_said(query):
    said = "- Plays chess (2026-12-25)\n- Is vegan (2026-12-25)"
    due = f"{PADDING}\n- The party is on 25 December 2026 (2026-01-01)"
    assert ranked(query, a=said, b=due) == ["b", "a"]


def test_a_source_counts_as_text():
    told = "- The fee rises (2026-12-25, from Taxbridge; was flat)"
    assert ranked("Taxbridge", a="- Uses Veld (2026-12-25; was Taxbridge)", b=told) == ["b", "a"]


@pytest.mark.parametrize("city", ["Lisbon", "New York"])
def test_the_snippet_is_the_current_fact_with_its_bracket(city):
    current = f"- Bob lives in {city} (2026-01-01)"
    file = searchable(f"- Ada lives in Porto (2026-12-25; was {city})\n{PADDING}\n{current}")
    assert rank([file], city)[0].snippet() == current
