"""Which spellings of a text an erasure finds, and which it leaves."""

import re

import pytest

from napsac import upkeep
from napsac.upkeep import erase, plan_erase
from tests.upkeep.helpers import erased, everything

PATH = "context/notes"


def test_a_line_is_found_as_get_spells_it(world):
    world.memory.update(PATH, "- [ ] Call **Jo**\n- Call Jo\n")
    erased(world.memory, "- [ ] Call **Jo**")
    assert world.memory.get(PATH).content == "- Call Jo\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Jo Lind", "[Jo](https://a.example/) Lind"),
        ("Jo Lind", "[her page](https://a.example/Jo%20Lind)"),
        ("O'Neil", "O’Neil"),
        ("Lind & Co", "Lind &amp; Co"),
        ("Lindqvist", "Lind\u00adqvist"),
    ],
)
def test_another_spelling_is_found_in_a_file_and_in_its_version(world, text, line):
    world.memory.update(PATH, f"- a\n- {line}\n- b\n- c\n")
    world.memory.update(PATH, f"- d\n- {line}\n")
    erased(world.memory, text)
    assert world.memory.get(PATH).content == "- d\n"
    assert upkeep.history(world.memory, PATH).versions[0].content == "- a\n- b\n- c\n"


def test_marks_that_are_a_lines_own_characters_are_not_overlooked(world):
    world.memory.update(PATH, "- Sums\n- 7*8\n- 7~8\n- 7\\8\n- 78\n")
    erased(world.memory, "78")
    assert world.memory.get(PATH).content == "- Sums\n- 7*8\n- 7~8\n- 7\\8\n"


@pytest.mark.parametrize(
    ("text", "going", "staying"),
    [
        ("Ann", ["Ann is away", "ann's desk", "(Ann)", "Ann-Marie"], ["Annual", "Hannah", "Ann2"]),
        ("4471", ["Code 4471."], ["A4471", "44710", "1.4471"]),
        ("Иван", ["ИВАН ушёл"], ["Иванов"]),
        ("राम", ["राम आया"], ["रामायण"]),
        ("田中", ["明日は田中さんと会う"], ["田んぼの中"]),
        ("Ann", ["明日Annと会う"], ["Jo"]),
        ("x", ["x marks it"], ["[x] done"]),
    ],
)
def test_only_whole_words_count_in_scripts_that_have_spaces(world, text, going, staying):
    world.memory.update(PATH, "".join(f"- {line}\n" for line in [*staying, *going]))
    erased(world.memory, text)
    assert world.memory.get(PATH).content == "".join(f"- {line}\n" for line in staying)


def test_inside_words_is_offered_and_takes_part_of_a_token(world):
    world.memory.update(PATH, "- Kept\n- id=xxA4471yy\n")
    plan = plan_erase(world.memory, "A4471")
    assert plan.lines == [] and "1 line" in plan.warning
    assert erase(world.memory, plan_erase(world.memory, "A4471", inside_words=True)).removed == 1
    assert world.memory.get(PATH).content == "- Kept\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "wrapped"),
    [
        ("Ottilie Brandt", "We saw Ottilie\nBrandt yonder"),
        ("Ottilie Brandt", "> We saw **Ottilie**\n> Brandt yonder"),
        ("Ottilie Brandt", "- We saw [Ottilie](https://a.example/)\n  Brandt yonder"),
        ("Ottilie Brandt", "| a |\n|---|\n| Ottilie<br>Brandt |"),
        ("田中太郎", "明日は田中\n太郎さん"),
    ],
)
def test_a_name_is_found_across_a_line_break_also_in_what_was_kept(world, text, wrapped):
    others = "".join(f"Line {at}\n\n" for at in range(9)) + "Not Ottilie\n\nBrandt is another\n\n"
    for content in (others + wrapped, others, others + wrapped, wrapped, others + wrapped):
        world.memory.update(PATH, content)
    assert erased(world.memory, text).remaining == []
    assert not re.search("We saw|yonder|<br>|田中|太郎", everything(world))
    assert world.memory.get(PATH).content.startswith(others.strip())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('---\ndescription: "Ren\\u00e9e"\n---\nKept', "Renée"),
        ("- Kept\n- İpek called", "ipek"),
        ("- Kept\n- IŞIK called", "ışık"),
    ],
)
def test_a_name_is_found_in_yamls_escapes_and_in_turkish_capitals(world, content, text):
    world.memory.update(PATH, content)
    result = erased(world.memory, text)
    assert result.removed and not result.remaining
    assert world.memory.get(PATH).content.strip("- \n") == "Kept"


@pytest.mark.parametrize(
    ("text", "line"), [("Οδυσσέας", "ΟΔΥΣΣΕΑΣ"), ("محمد", "مُحَمَّد"), ("שלום", "שָׁלוֹם")]
)
def test_marks_that_change_no_word_do_not_hide_it(world, text, line):
    world.memory.update(PATH, f"- {line}\n- má\n")
    erased(world.memory, text)
    erased(world.memory, "ma")
    assert world.memory.get(PATH).content == "- má\n"


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("Ann", "1. Mai frei\n2. Mai Ann\n3. Mai Arzt\n4. Ann", "1. Mai frei\n2.\n3. Mai Arzt\n"),
        ("Don", "- We don't pay\n- Don's desk", "- We don't pay\n"),
        ("C", "- C++ and C# work\n- C work", "- C++ and C# work\n"),
        (
            "이수",
            "- 이수진은 낸다\n- 과정을 이수했다\n- 이수씨가 왔다",
            "- 이수진은 낸다\n- 과정을 이수했다\n",
        ),
        ("Müller-Lüden", "a\n\nMet Müller-\nLüden today", "a\n"),
        ("Ottilie Brandt", "```\n# met Ottilie\n# Brandt\nb\n```", "```\nb\n```\n"),
    ],
)
def test_the_other_lines_say_what_they_said(world, text, before, after):
    world.memory.update(PATH, before)
    erased(world.memory, text)
    assert world.memory.get(PATH).content == after


def test_half_of_a_wrapped_name_does_not_stay_among_the_small_edits(world):
    world.memory.update(PATH, "a\n\nWe met Ottilie\nBrandt today")
    world.memory.update(PATH, "I met", replace="We met")
    erased(world.memory, "Ottilie Brandt")
    assert "Ottilie" not in everything(world)


@pytest.mark.parametrize(
    ("text", "line"), [("Jose", "José rang"), ("Dr. Lee", "Dr Lee"), ("415-555", "(415) 555")]
)
def test_another_spelling_is_left_and_named(world, text, line):
    world.memory.update(PATH, f"- {line}")
    world.memory.update("p/same", f"- {text}")
    assert f"Another spelling of it stays in {PATH}." in erased(world.memory, text).warning
    assert line in world.memory.get(PATH).content
