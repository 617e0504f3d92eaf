"""Comparing texts by their own characters."""

import pytest

from napsac.errors import InvalidInput
from napsac.markdown.respelling import altered_lines, find_passage, respelled
from tests.markdown.helpers import round_trip


@pytest.mark.parametrize(
    "source",
    [
        "* a\n    * b\n\t* [X] c\n",
        "1) a\n2) b\n",
        "- [x]  Book the van (the long one)\n- [ ]  Label the boxes\n+ [ ]  `ls`\n- [ ]  Go",
        "Source: [https://example.org/a](https://example.org/a)Cited 12 times",
        "_one_ and __two words__, **_three_**, [**four**](https://example.com/a)",
        "_over two\nlines_",
        "Title\n=====\n\nTwo\nlines\n---\n\n## Closed ##\n\n___\n",
        "a|b\n:-:|--:\n1|2<br/>3\n4\n",
        "~~~py\n* x\n~~~\n\n    * indented\n",
        ">quote\nlazy  \nline",
        "`a\nb` and ` c `",
        "[https://example.com/a](https://example.com/a)",
        "---\ntags: a\n---\nText\r\n",
        "> tags: a\n\nText",
        " ".join(f"**bold{number}** plain" for number in range(130)),
    ],
    ids=lambda source: source[:20],
)
def test_permitted_respellings_are_no_alteration(source):
    assert round_trip(source) != source
    assert altered_lines(source, round_trip(source)) == []


@pytest.mark.parametrize(
    ("line", "saved"),
    [
        (r"C:\Users\mara\.ssh", r"C:\Users\mara.ssh"),
        ("- see __init__.py", "- see **init**.py"),
        ("$V^{F}_{K} x_{i}$", "$V^{F}*{K} x*{i}$"),
        ("a*b*c", "abc"),
        ("_admin_", "*admin*"),
        ("+ 500", "- 500"),
        ("17. Mai", "2. Mai"),
        ("a_b", r"a\_b"),
        ("R&amp;D", "R&D"),
        (">= 5", "> = 5"),
        ("## Order #", "## Order"),
        ("**bold**", "bold"),
        ("- [x] done", "- [ ] done"),
        ("| a | b |", "| b | a |"),
        ("[a](https://example.com/a)", "[a](https://example.com/b)"),
        ("two words", "twowords"),
        ("word", "words"),
        ("First", ""),
    ],
)
def test_a_changed_or_missing_line_is_named(line, saved):
    assert altered_lines(f"First\n\n{line}\n\nLast\n", f"First\n\n{saved}\n\nLast\n") == [line]


def test_a_marker_in_code_is_a_character():
    assert altered_lines("```\n+ a\n```\n", "```\n- a\n```\n") == ["+ a"]


PAGE = """\
## Steps

- step one
  - child, *very* **truly so**
- [x] step two

1. first
2. second

| a | b |
|---|---|
| 1 | 2 |

```diff
- removed
  kept
```
"""


@pytest.mark.parametrize(
    ("passage", "found"),
    [
        ("* step one", ["- step one"]),
        ("+ [X] step two\n", ["- [x] step two\n"]),
        ("* step one\n\n    * child", ["- step one\n  - child"]),
        ("\t* child", ["  - child"]),
        ("*very* __truly so__", ["*very* **truly so**"]),
        ("2) second", ["2. second"]),
        ("7. second", []),
        ("+ step one", []),
        ("|1|2|", ["| 1 | 2 |"]),
        ("| a   | b   |\n| --- | :-: |", ["| a | b |\n|---|---|"]),
        ("~~~diff\n- removed", ["```diff\n- removed"]),
        ("  - removed\n    kept", ["- removed\n  kept"]),
        ("## Steps\n* step one", ["## Steps\n\n- step one"]),
        ("* step", ["- step"]),
        ("* step\n", []),
        ("* removed", []),
        ("* first", []),
        ("# Steps", []),
        ("_step_ one", []),
        ("* ", []),
        ("\n", []),
    ],
)
def test_a_passage_is_found_as_the_caller_wrote_it(passage, found):
    assert [PAGE[start:end] for start, end in find_passage(PAGE, passage)] == found


def test_every_match_is_returned():
    assert find_passage("- a\n- b\n- a\n", "* a") == [(0, 3), (8, 11)]


def test_content_takes_the_indents_of_what_it_replaces():
    passage, found = "* a\n    * b", "- a\n  - b"
    assert respelled("* a\n    * c\n\n      d", passage, found) == "* a\n  * c\n\n    d"


@pytest.mark.parametrize(
    ("passage", "content", "expected"),
    [
        ("* two", "* too", "- one\n  - a\n  - b\n- too\n"),
        ("    * a", "    * A\n        * deeper", "- one\n  - A\n    - deeper\n  - b\n- two\n"),
        ("    * a\n", "", "- one\n  - b\n- two\n"),
        ("* b", "* b\n* c", "- one\n  - a\n  - b\n  - c\n- two\n"),
    ],
)
def test_replace_takes_the_callers_spelling(world, passage, content, expected):
    world.memory.update("context/a", "* one\n    * a\n    * b\n* two\n")
    world.memory.update("context/a", content, replace=passage)
    assert world.memory.get("context/a").content == expected


def test_repeating_a_replace_that_adds_a_line_adds_it_again(world):
    world.memory.update("context/a", "* one\n")
    for _ in range(2):
        world.memory.update("context/a", "* one\n* two", replace="* one")
    assert world.memory.get("context/a").content == "- one\n- two\n- two\n"


def test_replace_refuses_two_matches_in_another_spelling(world):
    world.memory.update("context/a", "* same\n* same\n")
    with pytest.raises(InvalidInput, match="occurs 2 times"):
        world.memory.update("context/a", "* other", replace="* same")


def test_a_link_labelled_with_its_address_in_plain_letters_is_not_altered():
    source = "[https://a.example/Köln](https://a.example/K%C3%B6ln) today"
    assert altered_lines(source, "https://a.example/Köln today") == []
    assert altered_lines(source.replace("K%C3%B6ln", "Bonn"), "https://a.example/Köln today")
