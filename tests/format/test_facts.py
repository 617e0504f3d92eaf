import random
from datetime import date

import pytest

from napsac.format.facts import new_fact, read_fact, without_bracket

MARCH_7, MARCH_8, MARCH_9 = (date(2028, 3, day) for day in (7, 8, 9))


@pytest.mark.parametrize(
    ("bracket", "source", "earlier"),
    [
        ("(2028-03-08)", None, []),
        ("(2028-03-08).", None, []),
        ("*(2028-03-08)*", None, []),
        ("(2028-03-08, from Taxbridge's email)", "Taxbridge's email", []),
        ("(2028-03-08, Noor; was 17 August 2027)", "Noor", [("17 August 2027", None)]),
        ("(2028-03-08, was 7%)", None, [("7%", None)]),
        ("(2028-03-08; was 7% from 2028-03-07; was 8%)", None, [("7%", MARCH_7), ("8%", None)]),
        ("(2028-03-08; was a gift from Ann)", None, [("a gift from Ann", None)]),
        ("(2028-03-08; was far from it from 2028-03-07)", None, [("far from it", MARCH_7)]),
        ("(2028-03-08; was tea; no milk from 2028-03-07)", None, [("tea; no milk", MARCH_7)]),
        ("(2028-03-08; was 7% (net; was 8%))", None, [("7% (net; was 8%)", None)]),
        ('(2028-03-08; was "Blue Team")', None, [('"Blue Team"', None)]),
        ('(2028-03-08; was "a) or b" from 2028-03-07)', None, [("a) or b", MARCH_7)]),
        ("(2028-03-08; checked twice; was 7% from 2028-03-07, Noor)", None, [("7%", MARCH_7)]),
        ("（2028-03-08；was 七）", None, [("七", None)]),
    ],
)
def test_a_bracket_gives_the_day_the_source_and_the_chain(bracket, source, earlier):
    line = f"- The rise (net) is 6.5% (2020-01-01) {bracket}"
    fact = read_fact(line)
    assert fact.text == "The rise (net) is 6.5% (2020-01-01)"
    assert (fact.day, fact.source, fact.earlier) == (MARCH_8, source, earlier)
    assert fact.line == line


@pytest.mark.parametrize(
    "text",
    ["Plays chess", "Met Bob (was great)", "Due (2028-13-45)", "(2028-03-08) x", "[a](2028-03-08)"],
)
def test_a_line_without_our_bracket_is_all_text(text):
    fact = read_fact(f"- {text}")
    assert (fact.text, fact.day, fact.bracket) == (text, None, "")


@pytest.mark.parametrize("bracket", ["2028-03-08; ", "2028-03-08, ", ""])
def test_a_to_do_says_when_it_was_done(bracket):
    fact = read_fact(f"  - [x] Send it ({bracket}done 2028-03-09)")
    assert (fact.text, fact.ticked, fact.done, fact.source) == ("Send it", True, MARCH_9, None)
    assert fact.changed("Send them", "it", MARCH_9).done == MARCH_9


def test_only_a_to_do_is_ticked_or_not():
    assert [read_fact(line).ticked for line in ("- [ ] a", "- a", "1. [X] a")] == [
        False,
        None,
        True,
    ]


def test_a_change_heads_the_chain_and_keeps_what_is_not_understood():
    fact = read_fact("- The rise is 7% (2028-03-07; to be confirmed; was 8%)")
    assert fact.changed("The rise is 6%", "7%", MARCH_8, "Rewe").line == (
        "- The rise is 6% (2028-03-08, from Rewe; to be confirmed; was 7% from 2028-03-07; was 8%)"
    )


def test_the_value_that_an_undated_line_had_has_no_known_start():
    fact = read_fact("- Lives in Lisbon").changed("Lives in Porto", "Lisbon", MARCH_8)
    assert fact.line == "- Lives in Porto (2028-03-08; was Lisbon)"
    assert fact.held_on(MARCH_7) == ("Lisbon", None)
    assert fact.held_on(MARCH_8) is None
    assert not fact.said_after(date.min)


@pytest.mark.parametrize(
    ("line", "now"),
    [
        ("- In Porto (2028-03-08; was Lisbon)", "- In Porto"),
        ("**In Porto (2028-03-08)**", "**In Porto**"),
        ("In Porto *(2028-03-08)*", "In Porto"),
        ("In Porto (north)", "In Porto (north)"),
    ],
)
def test_the_bracket_can_be_left_out(line, now):
    assert without_bracket(line) == now


PIECES = [*'();,"* x', "; was ", ", was ", " from ", "2028-03-07", "done ", "(2028-03-07", "- "]


def scraps(chance):
    return "".join(chance.choices(PIECES, k=chance.randint(1, 7)))


def test_any_line_is_written_back_as_it_was():
    chance = random.Random(1)
    for _ in range(2000):
        line = f"{scraps(chance)}(2028-03-08{scraps(chance)})"
        assert read_fact(line).line == line


def test_any_value_and_source_are_read_back_as_they_were_given():
    chance = random.Random(2)
    for _ in range(500):
        first, second, source = (scraps(chance).strip() or "x" for _ in range(3))
        fact = new_fact("Text", None).changed("Text", first, MARCH_7)
        read = read_fact(fact.changed("Text", second, MARCH_8, source).line)
        assert (read.text, read.source) == ("Text", source)
        assert read.earlier == [(second, MARCH_7), (first, None)]
