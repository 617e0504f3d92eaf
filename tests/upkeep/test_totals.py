"""Adding up a journal."""

import json
import random
from decimal import Decimal

import httpx
import pytest

from napsac.cli import run
from napsac.errors import InvalidInput, NotFound
from napsac.format.notes import read_notes
from napsac.upkeep import total
from napsac.upkeep.journals.totals import add_up

SPENDING = """\
- 2026-11-30 taxi: €0.10 to the station
- 2026-12-01 taxi: 0,20 €
- 2026-12-02 food: \\$12 in New York
- 2026-12-07 Taxi: **€1,200.20** to Lisbon
  - €5 of it was a tip
- 2026-12-08 taxi: -€0.40 refund
- 2026-12-09 food: €1.200
- 2026-12-10 food: lunch with Mara
- taxi: €7
"""


def figures(sums):
    return [(one.group, one.figure, one.notes) for one in sums]


def test_each_unit_has_its_own_exact_sum_and_every_other_note_is_named(world):
    world.memory.update("journal/spending", SPENDING)
    assert total(world.memory, "spending").content == (
        "Total: $12 (1 note)\n"
        "Total: €1,207.10 (5 notes)\n"
        "Not counted: 2 notes\n"
        "- 2026-12-09 food: €1.200 (its figure can be read in two ways)\n"
        "- 2026-12-10 food: lunch with Mara (no figure opens it)"
    )


@pytest.mark.parametrize(
    ("since", "until"), [("2026-12-01", "2026-12-08"), ("2026-12", "2026-12"), ("24d", None)]
)
def test_a_period_has_both_its_ends_and_names_the_undated(world, since, until):
    world.memory.update("journal/spending", SPENDING)
    result = total(world.memory, "spending", since, until, type="Taxi")
    assert figures(result.sums) == [(None, "€1,200.00", 3)]
    assert [(one.note, one.reason) for one in result.uncounted] == [("taxi: €7", "it has no date")]


@pytest.mark.parametrize(
    ("by", "groups"),
    [
        ("month", [("2026-11", "€0.10", 1), ("2026-12", "€1,200.00", 3)]),
        ("week", [("2026-W49", "€0.30", 2), ("2026-W50", "€1,199.80", 2)]),
        ("type", [("taxi", "€1,207.10", 5)]),
    ],
)
def test_groups(by, groups):
    assert figures(add_up("", read_notes(SPENDING), type="taxi", by=by).groups) == groups


def test_a_note_that_may_be_of_the_type_is_named():
    result = add_up("", read_notes("- 25 Dec taxi €18\n- Lunch €5"), type="taxi")
    assert [one.reason for one in result.uncounted] == ["it has no type"]


def test_one_unit_in_several_spellings_is_one_sum():
    notes = "- steps: 9,000\n- steps: 800 steps\n- cafe: 1 coffee\n- cafe: 2 coffees\n- x: 4"
    sums = add_up("", read_notes(notes)).sums
    assert [one.figure for one in sums] == ["4", "3 coffees", "9,800 steps"]


@pytest.mark.parametrize(
    "options",
    [{"since": "May"}, {"by": "year"}, {"type": "?"}, {"since": "2026-12", "until": "2026-11"}],
)
def test_bad_input_is_refused_before_any_request(world, options):
    with pytest.raises(InvalidInput):
        total(world.memory, "spending", **options)
    assert not world.wire.requests


def test_a_journal_that_does_not_exist_has_no_total(world):
    with pytest.raises(NotFound):
        total(world.memory, "spending")


def test_a_part_costs_one_request_and_its_title_hides_no_note(world):
    world.memory.update("journal/spending", SPENDING)
    total(world.cold(), "spending")
    cost = len(world.wire.requests)
    notes = "- 2026-12-24 rent: £1\n" * 150
    world.add_page(world.id_of("journal/"), "journal/spending/until-2026-10-31", notes)
    result = total(world.cold(), "spending", since="2026-12-20")
    assert figures(result.sums) == [(None, "£150", 150)]
    assert len(world.wire.requests) == cost + 1


def test_markdown_that_is_cut_short_is_not_counted_from(world, monkeypatch):
    world.memory.update("journal/spending", SPENDING)
    whole, handle = total(world.memory, "spending"), world.wire.handle_request

    def cutting(request):
        if request.url.path.endswith("/markdown"):
            cut = {"object": "page_markdown", "markdown": "- taxi: €1", "truncated": True}
            return httpx.Response(200, json=cut)
        return handle(request)

    monkeypatch.setattr(world.wire, "handle_request", cutting)
    assert total(world.memory, "spending") == whole


@pytest.mark.slow
def test_notions_markdown_and_the_blocks_give_the_same_total(world):
    chance = random.Random(1)
    leads = ["- ", "- ", "- [x] ", "\n", "  - ", "\n> ", "\n1. ", "\n## ", "\n\\- ", ""]
    dates = ["2026-12-01 taxi: ", "**2026-11-02** Food: ", "2026-10-03", "x: ", ""]
    texts = ["€5", "`$1,200` a", "~~€3~~", "2\\*3", "*7* km", "\\-4 €", "[€2](https://a.b/1)", ""]
    for number in range(60):
        lines = ["".join(map(chance.choice, (leads, dates, texts))) for _ in range(4)]
        path = world.memory.update(f"journal/j{number % 3}", "- a\n" + "\n".join(lines)).path
        exact = add_up(path, read_notes(world.memory.get(path).body), by="month")
        quick = total(world.memory, path, by="month")
        assert (quick.groups, len(quick.uncounted)) == (exact.groups, len(exact.uncounted)), lines


def test_the_commands_backdate_a_note_and_add_it_up(tmp_path, capsys):
    def napsac(*arguments):
        assert run(["--sandbox", str(tmp_path / "s.sandbox"), *arguments]) == 0
        return capsys.readouterr().out

    napsac("init")
    napsac("note", "spending", "€18.50 airport", "--type", "taxi", "--date", "2026-03-04")
    assert napsac("total", "spending", "--by", "month").startswith("2026-03: €18.50 (1 note)\n")
    (euros,) = json.loads(napsac("total", "spending", "--format", "json"))["sums"]
    assert (Decimal(euros["amount"]), euros["unit"]) == (Decimal("18.50"), "€")
