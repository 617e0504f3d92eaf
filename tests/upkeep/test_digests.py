"""Folding notes into a digest."""

import re

import pytest

from napsac import to_blocks
from napsac.errors import NotSaved
from napsac.format.budget import count_tokens
from napsac.markdown.document import Document
from napsac.upkeep import command_merger, digest, history, note
from napsac.upkeep.journals import digests
from napsac.upkeep.journals.sections import Section, split_sections, within_budget
from tests.upkeep.helpers import archived, interrupted, is_in_order
from tests.world import DAY

TODAY, JOURNAL, DIGEST = "2026-12-25", "journal/ledger", "digests/ledger"


class Appender:
    """A merger that keeps every line and remembers what it was handed."""

    def __init__(self):
        self.requests = []

    def __call__(self, request):
        self.requests.append(request)
        return "\n".join((request.previous, *(f"- {line}" for line in request.notes)))

    @property
    def handed(self):
        return [line.removeprefix(f"{TODAY} ") for one in self.requests for line in one.notes]


def write_journal(world, *texts, header=""):
    world.memory.update(JOURNAL, header + "".join(f"- {TODAY} fix: {text}\n" for text in texts))


def sections(world):
    text = world.person.get(DIGEST).content
    return {one.type: one for one in split_sections(Document.from_text(text))[1]}


@pytest.mark.slow
def test_a_run_is_incremental_and_a_second_writes_nothing(world):
    write_journal(world, "Alpha")
    note(world.memory, "ledger", "Go on Monday", type="decision")
    digest(world.memory, merger=Appender())
    note(world.memory, "ledger", "Beta", type="fix")
    world.sandbox.plant(world.id_of(JOURNAL), to_blocks("Fix: typed by hand"))
    journal, merger = world.person.get(JOURNAL), Appender()
    assert digest(world.memory, "ledger", merger=merger)[0].notes_folded == 2
    assert [(one.previous, one.notes) for one in merger.requests] == [
        (f"- {TODAY} Alpha", (f"{TODAY} Beta", "typed by hand"))
    ]
    assert re.sub(r" \(check \w{8}\)", "", world.person.get(DIGEST).content).endswith(
        f"## fix\n\n- {TODAY} Alpha\n- {TODAY} Beta\n- typed by hand\n\n"
        'Folded 3, the last beginning: "typed by hand"\n\n'
        f'## decision\n\n- {TODAY} Go on Monday\n\nFolded 1, the last beginning: "Go on Monday"\n'
    )
    assert not digest(world.cold(), merger=merger)[0].changed
    assert not world.wire.writes
    assert world.person.get(JOURNAL).sha == journal.sha


@pytest.mark.slow
@pytest.mark.parametrize("now", ["A", "AC", "BCD", "ABX", "AXBC"])
def test_a_journal_that_no_longer_matches_is_folded_afresh(world, now):
    alike = [f"The same six words come first {letter}" for letter in now]
    write_journal(world, *(f"The same six words come first {letter}" for letter in "ABC"))
    digest(world.memory, merger=Appender())
    write_journal(world, *alike)
    merger = Appender()
    assert digest(world.memory, merger=merger)[0].rebuilt == ["fix"]
    assert (merger.requests[0].previous, merger.handed) == ("", alike)


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        'Folded 2, the last beginning: "Use v1.2 of"',
        "*Folded 2 notes, the last beginning: “use v1.2…”*",
        f'- folded: 2, last beginning "{TODAY} fix: Use v1.2"',
    ],
)
def test_a_watermark_written_by_a_model_is_honoured(world, line):
    write_journal(world, "Alpha", "Use `v1.2` of the client", "Gamma")
    world.memory.update(DIGEST, f"## Fix\n\n- Its own words\n\n{line}")
    merger = Appender()
    digest(world.memory, merger=merger)
    assert (merger.requests[0].previous, merger.handed) == ("- Its own words", ["Gamma"])


def correct(world, old, new):
    world.memory.update(JOURNAL, new, replace=old)


@pytest.mark.slow
@pytest.mark.parametrize("merger", [None, Appender()])
@pytest.mark.parametrize(
    ("old", "new"),
    [("50 mg", "5 mg"), ("50 mg", "5.0 mg"), ("Dose is", "Was"), (f"- {TODAY} fix: Dose", "- Do")],
)
def test_a_corrected_note_is_noticed(world, merger, old, new):
    write_journal(world, "Dose is 50 mg", "Visit", "Visit")
    digest(world.memory, merger=merger)
    correct(world, old, new)
    note(world.memory, "ledger", "Visit", type="fix")
    assert digest(world.memory, merger=merger)[0].rebuilt == ["fix"]
    assert "Dose is 50 mg" not in world.memory.get(DIGEST).content


SELECTION = f"- {TODAY} Dose is 50 mg from Ana\n\nA selection, newest first."
SUMMARY = "- Takes 50 mg, says Ana"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("section", "wait", "old", "new"),
    [
        (SELECTION, 0, "Dose is", "Dose was"),
        (SUMMARY, DAY, "Dose is", "Dose was"),
        (SUMMARY, 0, "50 mg", "5 mg"),
        (SUMMARY, 0, "Ana", "Bo"),
    ],
)
def test_a_correction_is_noticed_behind_a_watermark_written_by_eye(world, section, wait, old, new):
    write_journal(world, "Dose is 50 mg from Ana", "Visit in May")
    watermark = 'Folded 2, the last beginning: "Visit in May"'
    world.memory.update(DIGEST, f"## fix\n\n{section}\n\n{watermark}")
    world.wait(wait)
    note(world.memory, "ledger", "Other", type="decision")
    assert digest(world.memory)[0].rebuilt == []
    correct(world, old, new)
    assert digest(world.memory)[0].rebuilt == ["fix"]


def test_a_models_own_figures_stand_while_no_note_was_edited(world):
    write_journal(world, "Tea", "More")
    world.wait(DAY)
    world.memory.update(DIGEST, '## fix\n\n- 2 teas\n\nFolded 2, the last beginning: "More"')
    assert not digest(world.memory)[0].changed


@pytest.mark.slow
def test_what_a_person_wrote_is_kept_before_it_goes_but_not_on_a_page_each(world):
    world.memory.update(DIGEST, "## fix\n\n- My own summary\n- By hand\n- In three lines")
    for text in ("One", "Two", "Three"):
        note(world.memory, "ledger", text, type="fix")
        digest(world.memory)
    assert "My own summary" in history(world.memory, DIGEST).versions[-1].content
    assert len(archived(world)) == 1


def test_under_budget_a_selection_keeps_notes_that_differ_by_one_word(world):
    fact = "is allergic to peanuts so the caterer for the spring offsite must be told in good time"
    write_journal(world, f"Mara {fact}", f"Jonas {fact}")
    digest(world.memory)
    assert sections(world)["fix"].text.count(fact) == 2


def test_one_bad_journal_does_not_stop_the_other_digests(world):
    for project in ("a", "b"):
        world.memory.update(f"journal/{project}", f"- {TODAY} fix: One")
    directory = world.add_page(world.root, "digests/")
    for text in ("One", "Its twin"):
        world.add_page(directory, "digests/a", text)
    (result,) = digest(world.memory)
    assert (result.path, result.notes_folded) == ("digests/b", 1)
    assert "journal/a was not digested" in result.warning


def test_a_rebuild_keeps_what_a_person_wrote_in_the_digest_as_a_version(world):
    write_journal(world, "One")
    digest(world.memory)
    world.memory.update("digests/ledger", "My own words", replace="One\n")
    digest(world.memory, rebuild=True)
    assert "My own words" in history(world.memory, "digests/ledger").versions[0].content


def test_a_selection_is_newest_first_without_exact_repeats(world):
    write_journal(world, "retry twice!", "Pin the client", "retry twice!")
    digest(world.memory)
    assert sections(world)["fix"].text == (
        f"- {TODAY} retry twice!\n- {TODAY} Pin the client\n\n"
        "A selection, newest first. Only in the journal: 1 note."
    )


@pytest.mark.slow
@pytest.mark.parametrize("merger", [None, Appender()])
def test_the_budget_is_hard_also_when_lowered(world, merger):
    write_journal(world, *(f"{'Long opening words ' * 9}end in case{n}." for n in range(30)))
    for tokens in (500, 120):
        digest(world.memory, merger=merger, section_tokens=tokens)
        section = sections(world)["fix"]
        assert count_tokens(section.markdown) <= tokens
        assert section.text.endswith(".")
        assert section.is_selection == (merger is None)
        assert not digest(world.memory, merger=merger, section_tokens=tokens)[0].changed


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Ask Dr. Li, e.g. Monday. Then " + "wait " * 30, "Ask Dr. Li, e.g. Monday."),
        ("- Topic\n  - One\n  - " + "long " * 30, "- Topic\n  - One"),
        (f"{TODAY} One\n{TODAY} " + "long " * 30, f"{TODAY} One"),
        ("- One\n\n### Next\n\n" + "long " * 30, "- One"),
        ("先做这个。" + "然后" * 60, "先做这个。"),
        ("long " * 30, ""),
    ],
)
def test_the_budget_never_cuts_a_sentence(text, kept):
    assert within_budget(Section("fix", text), 20).text == kept


def test_a_fence_and_a_title_around_the_answer_are_dropped(world):
    write_journal(world, "Alpha")
    digest(world.memory, merger=lambda request: "```markdown\n## Fix\n- Merged\n```")
    assert sections(world)["fix"].text == "- Merged"


def test_the_digest_of_a_private_journal_is_private(world):
    write_journal(world, "Alpha")
    digest(world.memory)
    write_journal(world, "Alpha", header="---\nsync: false\n---\n")
    digest(world.memory)
    assert "Alpha" not in world.memory.get().content


def test_a_dry_run_calls_no_merger_and_writes_nothing(world):
    write_journal(world, "Alpha")
    merger = Appender()
    assert digest(world.cold(), merger=merger, dry_run=True)[0].notes_folded == 1
    assert not merger.requests
    assert not world.wire.writes


@pytest.mark.slow
@pytest.mark.parametrize("case", ["first", "selection", "merge", "rebuild"])
def test_an_interrupted_run_resumes(world, monkeypatch, case):
    monkeypatch.setattr(digests, "_BATCH_TOKENS", 4)
    merger, texts = None if case == "selection" else Appender(), ["Alpha", "Bravo", "Delta"]
    if case != "first":
        write_journal(world, *(texts if case == "rebuild" else texts[:1]))
        digest(world.memory, merger=merger)
    write_journal(world, *texts)

    def run(memory):
        digest(memory, merger=merger, rebuild=case == "rebuild")

    for broken in interrupted(world, run):
        digest(broken.person, merger=merger)
        content = broken.person.get(DIGEST).content
        assert [content.count(f"- {TODAY} {text}") for text in texts] == [1, 1, 1], content
        assert content.count("Folded") == content.count("Folded 3") == 1
        assert is_in_order(broken)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "seconds", "reason"),
    [
        ("echo half; echo Overloaded >&2; exit 3", 60, "exit code 3. Overloaded"),
        ("sleep 60", 0.1, "no answer in 0.1 s"),
        ("sleep 60 &", 0.1, "no answer in 0.1 s"),
        ("echo", 60, "answer was empty"),
    ],
)
def test_a_command_that_fails_leaves_the_old_digest(world, command, seconds, reason):
    write_journal(world, "Alpha")
    digest(world.memory)
    write_journal(world, "Changed")
    with pytest.raises(NotSaved, match=reason):
        digest(world.cold(), merger=command_merger(command, timeout_seconds=seconds))
    assert not world.wire.writes


def test_a_command_gets_the_notes_on_stdin_and_no_token(world, monkeypatch):
    monkeypatch.setenv("NOTION_TOKEN", "visible")
    write_journal(world, "Costs $HOME dearly")
    digest(world.memory, merger=command_merger('grep Costs; printf %s "$NOTION_TOKEN"'))
    assert sections(world)["fix"].text == f"- {TODAY} Costs $HOME dearly"


def test_a_selection_goes_by_date_and_keeps_notes_that_differ_in_a_number(world):
    said = "Pay invoice {} from Harbour Foods by bank transfer before the end of this month please"
    notes = [f"- 2026-0{month}-01 fix: {said.format(1040 + month)}" for month in (2, 3, 1)]
    world.memory.update(JOURNAL, "\n".join(notes))
    digest(world.memory)
    text = world.memory.get(DIGEST).body
    assert text.index("1043") < text.index("1042") < text.index("1041")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("journal", "expected"),
    [
        ("- [x] pay rent\n- [ ] pay rent", ["pay rent", "pay rent (done)"]),
        ("## Mara\n\n- no nuts\n\n## Jonas\n\n- no nuts", ["no nuts (Jonas)", "no nuts (Mara)"]),
        ("## 2026-01-01\n\n- ran\n\n## 2026-01-02\n\n- ran", ["2026-01-02 ran", "2026-01-01 ran"]),
        ("- Use C\n- Use C++", ["Use C++", "Use C"]),
    ],
)
def test_notes_that_differ_by_a_tick_a_heading_or_a_symbol_are_no_repeats(world, journal, expected):
    world.memory.update("journal/j", journal)
    digest(world.memory, "j")
    body = world.memory.get("digests/j").body
    assert [line[2:] for line in body.split("\n") if line.startswith("- ")] == expected
    assert "Only in the journal: 0 notes" in body
