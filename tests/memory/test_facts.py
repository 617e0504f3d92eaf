import random
from datetime import date, timedelta

import pytest

from napsac.errors import InvalidInput, NotFound
from napsac.markdown.blocks import make_block
from tests.world import DAY

PATH = "projects/ledger"
TODAY = date(2026, 12, 25)


def body(world, path=PATH):
    return world.person.get(path).body


def texts(facts):
    return [fact.text for fact in facts]


def test_a_fact_keeps_every_value_that_it_has_had(world):
    memory = world.memory
    memory.remember(PATH, "Cutover is on 17 August", source="Dana", day=date(2026, 11, 2))
    assert body(world) == "- Cutover is on 17 August (2026-11-02, from Dana)\n"
    memory.change(PATH, "17 August", "7 September", day="2026-12-01")
    saved = memory.change(PATH, "7 September", "1 October", source="the board")
    line = (
        "- Cutover is on 1 October (2026-12-25, from the board; "
        "was 7 September from 2026-12-01; was 17 August from 2026-11-02)"
    )
    assert (saved.line, body(world)) == (line, f"{line}\n")
    assert saved.sha == memory.get(PATH).sha
    assert [fact.as_json() for fact in memory.facts(PATH)] == [
        {
            "path": PATH,
            "text": "Cutover is on 1 October",
            "date": "2026-12-25",
            "source": "the board",
            "earlier": [
                {"value": "7 September", "since": "2026-12-01"},
                {"value": "17 August", "since": "2026-11-02"},
            ],
            "line": line,
        }
    ]


def test_the_day_is_the_users_own(world, time_zone):
    time_zone("Pacific/Honolulu")
    assert world.memory.remember(PATH, "Aloha").line == "- Aloha (2026-12-24)"


def test_the_same_fact_twice_is_two(world):
    for _ in range(2):
        world.memory.remember(PATH, "Owes a coffee")
    assert texts(world.memory.facts(PATH)) == ["Owes a coffee"] * 2


@pytest.mark.parametrize(
    "text", ["# of seats is 5", "17. Mai ist frei", "> 5 people", "+ 500 salary", "```", "[a]: b"]
)
def test_text_that_opens_like_a_mark_stays_one_bullet(world, text):
    page_id = world.memory.remember(PATH, text).page_id
    (block,) = world.notion.tree(page_id)
    shown = "".join(part["plain_text"] for part in block["bulleted_list_item"]["rich_text"])
    assert shown == f"{text} (2026-12-25)"
    assert [(fact.text, fact.date) for fact in world.memory.facts(PATH)] == [(text, TODAY)]


@pytest.mark.parametrize("text", ["[ ] Send it", "- [ ] Send it"])
def test_a_box_makes_a_to_do(world, text):
    world.memory.remember("now/todo", text)
    world.memory.change("now/todo", "it", "them")
    assert body(world, "now/todo") == "- [ ] Send them (2026-12-25; was it from 2026-12-25)\n"


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("- In Lisbon", "Lisbon", "Porto", "- In Porto (2026-12-25; was Lisbon)"),
        (
            "- In B (2026-01-01, Noor; was A)",
            "B",
            "A",
            "- In A (2026-12-25; was B from 2026-01-01; was A)",
        ),
        ("- On **17 May**", "17 May", "1 June", "- On **1 June** (2026-12-25; was 17 May)"),
        ("- On **17** May, ok", "17 May", "1 June", "- On **1 June**, ok (2026-12-25; was 17 May)"),
        ("- On **17 May**", "**17 May**", "`?`", "- On `?` (2026-12-25; was **17 May**)"),
        ("- Is 7% (net)", "7% (net)", "8% (a)", "- Is 8% (a) (2026-12-25; was 7% (net))"),
        ("- Plan a) it is", "a)", "b)", '- Plan b) it is (2026-12-25; was "a)")'),
        ("- Tea; no milk", "Tea; no", "Just", '- Just milk (2026-12-25; was "Tea; no")'),
        ("- \\# of seats", "# of", "Ten", "- Ten seats (2026-12-25; was # of)"),
        ("Typed: at 5", "5", "6", "Typed: at 6 (2026-12-25; was 5)"),
        ("About 5\n\n- At 5", "5", "6", "About 5\n\n- At 6 (2026-12-25; was 5)"),
        ("- \\(x\\) **1** May", "1 May", "June", "- \\(x\\) **June** (2026-12-25; was 1 May)"),
        ("- 17% or 7%", "7%", "8%", "- 17% or 8% (2026-12-25; was 7%)"),
        ("- 東京に住む", "東京", "大阪", "- 大阪に住む (2026-12-25; was 東京)"),
        ("- Ann\n  - At 5\n- Bob", "5", "6", "- Ann\n  - At 6 (2026-12-25; was 5)\n- Bob"),
        ("- At 5\n  sharp", "5", "6", "- At 6\n  sharp (2026-12-25; was 5)"),
        ("1. At 5\n\n```\n- 5\n```", "5", "6", "1. At 6 (2026-12-25; was 5)\n\n```\n- 5\n```"),
    ],
)
def test_a_change_rewrites_one_line(world, before, old, new, after):
    world.memory.update(PATH, before)
    world.memory.change(PATH, old, new)
    assert body(world) == f"{after}\n"


def test_a_change_edits_the_block_that_a_person_styled(world):
    red = {"type": "text", "text": {"content": "Cutover"}, "annotations": {"color": "red"}}
    rest = {"type": "text", "text": {"content": " is on 17 August (2026-01-01)"}}
    bullet = make_block("bulleted_list_item", rich_text=[red, rest], color="blue_background")
    page_id = world.add_page(world.add_page(world.root, "projects/"), PATH, [bullet])
    (before,) = world.notion.tree(page_id)
    world.memory.change(PATH, "17 August", "7 September")
    (after,) = world.notion.tree(page_id)
    assert after["id"] == before["id"]
    assert after["bulleted_list_item"]["color"] == "blue_background"
    assert after["bulleted_list_item"]["rich_text"][0]["annotations"]["color"] == "red"


FILE = """\
- Ada lives in Porto (2026-12-01; was Lisbon)
- Bob lives in Porto, near Annual Street 15
- Tea at 4, and cake at 4
"""


@pytest.mark.parametrize(
    ("old", "new", "options", "says"),
    [
        ("Porto", "Faro", {}, "2 facts .*Ada lives.*Bob lives"),
        ("Lisbon", "Faro", {}, "No fact .*Nearest: “Ada lives in Porto .*was Lisbon"),
        ("Oslo", "Faro", {}, "No fact .*It has: “Ada.*Bob.*Tea"),
        ("Ann", "Eva", {}, "No fact"),
        ("5", "6", {}, "No fact"),
        ("at 4", "at 5", {}, "more than once"),
        ("Ada", "Eva", {"day": "2026-11-30"}, "dates from 2026-12-01"),
        ("Ada", "Eva", {"day": "someday"}, "someday"),
        ("Ada", "Ada", {}, "the same"),
        ("Ada", " ", {}, "one line"),
        ("Ada", "Eva\n- Bob", {}, "one line"),
    ],
)
def test_an_unclear_change_is_refused(world, old, new, options, says):
    world.memory.update(PATH, FILE)
    with pytest.raises(InvalidInput, match=says):
        world.memory.change(PATH, old, new, **options)
    assert body(world) == FILE


def test_a_journal_takes_no_facts_and_lists_none(world):
    world.memory.update("journal/spending", "- 2026-12-25 taxi: €18")
    world.memory.update("journal/done", "- [x] Sent (2026-12-01; done 2026-12-24)")
    with pytest.raises(InvalidInput, match="notes"):
        world.memory.remember("journal/spending", "Lunch")
    with pytest.raises(InvalidInput, match="notes"):
        world.memory.change("journal/spending", "€18", "€19")
    (fact,) = world.memory.facts(since="2d")
    assert (fact.text, fact.ticked, fact.done) == ("Sent", True, date(2026, 12, 24))


def test_a_change_says_when_the_description_is_left_behind(world):
    world.memory.update(PATH, "---\ndescription: Cutover in May\n---\n- Cutover is in May")
    assert "still says 'May'" in world.memory.change(PATH, "May", "June").warning


def test_a_dry_run_writes_nothing(world):
    world.memory.remember(PATH, "At 5")
    memory = world.cold()
    assert "+- New (2026-12-25)" in memory.remember(PATH, "New", dry_run=True).diff
    assert "+- At 6 (2026-12-25; was 5" in memory.change(PATH, "5", "6", dry_run=True).diff
    assert not world.wire.writes


def test_a_private_file_stays_private_and_is_listed_only_by_name(world):
    world.memory.update("context/health", "---\nsync: false\n---\n- Takes 5 mg")
    world.memory.change("context/health", "5 mg", "10 mg")
    world.memory.remember("context/health", "Sleeps badly")
    world.memory.remember("context/life", "Plays chess")
    assert texts(world.memory.facts()) == texts(world.memory.facts("context/")) == ["Plays chess"]
    assert texts(world.memory.facts("health")) == ["Takes 10 mg", "Sleeps badly"]
    with pytest.raises(NotFound):
        world.memory.facts("contxt/")


def test_facts_are_list_items_and_dated_prose(world):
    text = "# Head\n\nIntro\n\nSaid so (2026-01-01)\n\n> - Quoted\n\n| a |\n|---|\n| b |\n\n"
    world.memory.update(PATH, f"{text}- **Bold (2026-01-01)**")
    assert texts(world.memory.facts(PATH)) == ["Said so", "Quoted", "**Bold**"]


def test_since_reads_only_the_files_edited_since(world):
    old_page = world.memory.remember("context/life", "Plays chess").page_id
    world.memory.remember(PATH, "Dana leads")
    world.memory.remember(PATH, "At 5")
    world.wait(30 * DAY)
    world.memory.change(PATH, "5", "6")
    assert texts(world.cold().facts(since="7d")) == ["At 6"]
    assert not any(old_page in request.url.path for request in world.wire.requests)


def test_as_of_says_what_held_and_what_is_not_known(world):
    world.memory.update(
        PATH,
        "- Undated\n- Later (2026-12-02)\n- Same (2026-12-01)\n"
        "- In C (2026-12-20; was B from 2026-12-10; was A)",
    )
    found = world.memory.facts(as_of="2026-12-01")
    assert [(fact.text, fact.then, fact.start_unknown) for fact in found] == [
        ("Undated", None, True),
        ("Same", None, False),
        ("In C", "A", True),
    ]
    assert found[1].as_json()["then"] is None
    assert found.content.endswith("was A)\n  On 2026-12-01: A; start unknown, so it may be later")


def test_remember_and_change_cost_what_an_append_and_a_replace_do(world):
    world.memory.update(PATH, "---\ndescription: Ledger\n---\n- At 5 (2026-01-01)")
    world.wait(DAY)

    def cost(job):
        copy = world.copy()
        job(copy.cold())
        return len(copy.wire.requests)

    assert cost(lambda memory: memory.remember(PATH, "New")) == cost(
        lambda memory: memory.update(PATH, "- New", append=True)
    )
    assert cost(lambda memory: memory.change(PATH, "5", "6")) == cost(
        lambda memory: memory.update(PATH, "At 6", replace="At 5")
    )


VALUES = ["7%", "€1,200", "a; b", "plan b)", "(net)", "far from 2020-01-01", '"it"', "**bold**"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_as_of_gives_the_right_value_for_every_day(world, seed):
    chance, start = random.Random(seed), TODAY - timedelta(40)
    histories = {"Rent": [], "Rate": []}
    day = start
    for number in range(14):
        day += timedelta(chance.choice([0, 0, 1, 3]))
        subject = chance.choice(list(histories))
        history, value = histories[subject], f"v{number} {chance.choice(VALUES)}"
        if history:
            world.memory.change(PATH, history[-1][1], value, day=day)
        else:
            world.memory.remember(PATH, f"{subject} is {value}", day=day)
        history.append((day, value))
    for offset in range(-1, (day - start).days + 2):
        asked = start + timedelta(offset)
        expected = {
            subject: value
            for subject, history in histories.items()
            for since, value in history
            if since <= asked
        }
        held = {
            fact.text[:4]: fact.then or fact.text.partition(" is ")[2]
            for fact in world.memory.facts(PATH, as_of=asked)
        }
        assert held == expected


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("See [a.com](https://a.com/x)", "a.com", "b.com", "See [b.com](https://b.com/x)"),
        ("[a@a.com](mailto:a@a.com)", "a@a.com", "b@b.com", "[b@b.com](mailto:b@b.com)"),
        ("See [a.com](https://a.com/x)", "a.com", "no site", "See no site"),
        ("It costs 5\u00a0€", "5 €", "6 €", "It costs 6 €"),
        ("It is Rui’s desk", "Rui's", "Ana's", "It is Ana's desk"),
    ],
)
def test_a_value_is_found_as_people_see_it(world, before, old, new, after):
    world.memory.update(PATH, f"- {before}")
    world.memory.change(PATH, old, new)
    assert texts(world.memory.facts(PATH)) == [after]


def test_a_value_after_a_comma_stays_in_the_chain(world):
    world.memory.update(PATH, "- Rate 8% (2026-03-01, was 7%)")
    world.memory.change(PATH, "8%", "9%")
    assert [one.value for one in world.memory.facts(PATH)[0].earlier] == ["8%", "7%"]


def test_a_chain_never_runs_backwards(world):
    world.memory.remember(PATH, "Rent is 900", day="2027-03-01")
    with pytest.raises(InvalidInput, match="dates from 2027-03-01"):
        world.memory.change(PATH, "900", "950")
    world.memory.remember(PATH, "Tea at 4", day=TODAY + timedelta(1))
    assert "(2026-12-26; was 4 from 2026-12-26)" in world.memory.change(PATH, "4", "5").line


def test_a_month_serves_as_a_period(world):
    world.memory.remember(PATH, "Rent is 900", day="2026-02-27")
    world.memory.change(PATH, "900", "950", day="2026-03-01")
    assert [fact.then for fact in world.memory.facts(since="2026-02", as_of="2026-02")] == ["900"]


def test_a_number_inside_a_code_is_no_value(world):
    key = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    world.memory.update(PATH, f"- Flat B4\n- Dose 4mg\n- Token {key}")
    world.memory.change(PATH, "4", "5")
    assert texts(world.memory.facts(PATH))[:2] == ["Flat B4", "Dose 5mg"]
    with pytest.raises(InvalidInput, match="No fact") as refusal:
        world.memory.change(PATH, "1", "2")
    assert key not in str(refusal.value)


def test_a_version_a_named_day_and_a_year(world):
    world.memory.remember(PATH, "We run v2.1.0", day="yesterday")
    assert (
        "v2.2.0 (2026-12-25; was 2.1.0 from 2026-12-24)"
        in world.memory.change(PATH, "2.1.0", "2.2.0").line
    )
    assert [len(world.memory.facts(as_of=year)) for year in ("2025", "2026")] == [0, 1]
