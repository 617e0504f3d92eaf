"""`--fix` mends what it says, loses no word, and leaves alone what is not its own."""

import pytest

from napsac import to_blocks
from napsac.check import audit
from napsac.markdown.blocks import own_text
from napsac.text.similarity import words
from napsac.upkeep import note
from tests.check.helpers import (
    MARKDOWN,
    add_file,
    all_words,
    block,
    drop_topics,
    fix,
    mention,
    pasted,
    repair,
    set_conventions,
    text_of,
)
from tests.stopping import stopped_runs


@pytest.mark.parametrize("title", ["_index", "_conventions"])
def test_a_missing_system_page_is_created(world, title):
    world.notion.trash(world.id_of(title))
    assert fix(world).findings == []
    assert title in world.titles()


def test_several_faults_on_one_page_are_mended_in_one_run(world):
    page_id = world.add_page(world.root, "Projects/Team Offsite.md", pasted("## Venue", "Lisbon"))
    report = fix(world)
    assert report.findings == []
    assert {one.rule for one in report.fixed} == {
        "bad-title",
        "misplaced-page",
        "raw-markdown",
        "index-drift",
    }
    assert world.subpages(world.id_of("projects/")) == [("projects/team-offsite", page_id)]
    assert text_of(world, page_id) == "## Venue\n\nLisbon\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "paragraphs",
    [[MARKDOWN], MARKDOWN.splitlines(), MARKDOWN.split("\n\n")],
    ids=["one paragraph", "a paragraph per line", "a paragraph per block"],
)
def test_pasted_markdown_becomes_what_it_meant(world, paragraphs):
    page_id = add_file(world, "context/offsite", pasted(*paragraphs))
    assert fix(world).findings == []
    assert text_of(world, page_id) == MARKDOWN


@pytest.mark.slow
@pytest.mark.parametrize(
    "blocks",
    [
        pasted("---", "tags: a", "ttl: 9d", "---"),
        [*to_blocks("***"), block("heading_2", "tags: a\nttl: 9d")],
        [*to_blocks("***"), block("heading_2", "tags: a ttl: 9d")],
        [*to_blocks("***"), *pasted("tags: a"), block("heading_2", "ttl: 9d")],
        [*to_blocks("***"), *pasted("tags: a", "ttl: 9d"), *to_blocks("***")],
    ],
)
def test_frontmatter_becomes_a_header(world, blocks):
    page_id = add_file(world, "context/a", [*blocks, *pasted("A fact.")])
    assert fix(world).findings == []
    assert text_of(world, page_id) == "---\ntags: a\nttl: 9d\n---\nA fact.\n"


def test_converting_keeps_subpages_and_mentions_of_renamed_pages(world):
    renamed = add_file(world, "A Team")
    page_id = add_file(world, "context/b", [mention(renamed), *pasted("## Status")])
    other = add_file(world, "context/c", [mention(renamed, before="Ask the people of ")])
    world.add_page(page_id, "Minutes")
    assert fix(world).findings == []
    assert world.titles(page_id) == ["Minutes"]
    assert world.notion.children(page_id)[0]["paragraph"]["rich_text"][1]["type"] == "mention"
    assert "context/a-team" in text_of(world, other)


@pytest.mark.slow
@pytest.mark.parametrize(
    "titles",
    [["context/team", "context/Team"], ["🎉"], ["long " * 50]],
    ids=["taken", "wordless", "too long"],
)
def test_a_title_that_cannot_be_mended_stays(world, titles):
    for number, title in enumerate(titles):
        add_file(world, title, f"Fact {number}")
    assert [one.rule for one in fix(world).findings] == ["bad-title"]
    assert world.titles(world.id_of("context/"))[1:] == titles


def test_renaming_never_makes_twins(world):
    for title in ("Team.md", "team"):
        add_file(world, title, f"Written as {title}")
    assert [one.rule for one in fix(world).findings] == ["bad-title"]
    assert world.titles(world.id_of("context/"))[1:] == ["Team.md", "context/team"]


def test_merging_directories_keeps_twins_that_differ(world):
    for title, opinion in (("projects/", "Yes"), ("Projects/", "No")):
        directory = world.add_page(world.root, title, f"Text on {title}")
        world.add_page(directory, "projects/same", "One text.")
        world.add_page(directory, "projects/differs", opinion)
    assert [(one.rule, one.path) for one in fix(world).findings] == [
        ("duplicate-path", "projects/differs")
    ]
    assert "Projects/" not in world.titles()
    assert sorted(world.titles(world.id_of("projects/"))) == [
        "projects/differs",
        "projects/differs",
        "projects/same",
    ]
    archived = [text_of(world, page) for _, page in world.subpages(world.id_of("_archive"))]
    assert archived == ["Text on Projects/\n", "One text.\n"]


def test_the_users_pages_and_the_conventions_stay_untouched(world):
    ids = [world.add_page(world.root, t, pasted("## Raw")) for t in ("Q3/Q4 plan", "Me", "Ideas/")]
    ids.append(world.id_of("_conventions"))
    world.sandbox.plant(ids[-1], pasted("## Raw"))
    add_file(world, "Bad Title")
    assert audit(world.cold(), fix=True).fixed
    written = " ".join(f"{one.url} {one.content}" for one in world.wire.writes)
    assert not [page_id for page_id in ids if page_id in written]


def damage(world):
    second = world.add_page(world.root, "context/", "zebra")
    world.add_page(
        second, "My Trip.md", pasted("---", "tags: travel", "---", "## Lisbon\n- a\n- b")
    )
    world.add_page(world.root, "context/ana", "Ana leads billing.")


@pytest.mark.parametrize("options", [{}, {"fix": True, "dry_run": True}])
def test_a_check_and_a_dry_run_write_nothing(world, options):
    damage(world)
    report = audit(world.cold(), **options)
    assert report.errors
    assert report.fixed == (report.findings if options else [])
    assert not world.wire.writes


@pytest.mark.slow
def test_no_outage_loses_a_word_and_a_second_run_finishes(world):
    damage(world)
    wanted = set(words("zebra travel lisbon a b ana leads billing"))
    for broken, outage in stopped_runs(world, repair, lost_replies=True):
        assert wanted <= all_words(broken, broken.root), outage
        assert audit(broken.person, fix=True).findings == [], outage
        assert wanted <= all_words(broken, broken.root), outage
        assert broken.paths() == ["context/ana", "context/general", "context/my-trip"], outage


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fence", "code"),
    [("~~~", "a = 1\n\nb = 2\nc = 3"), ("~~~", "```\na\nb"), ("````", "```\na\n```\nb")],
)
def test_pasted_code_gains_no_blank_lines(world, fence, code):
    lines = [fence, *code.split("\n"), fence, "One.", "Two."]
    page_id = add_file(world, "context/code", pasted(*lines))
    assert fix(world).findings == []
    texts = [own_text(one) for one in world.notion.children(page_id) if own_text(one)]
    assert texts == [code, "One.", "Two."]


def test_a_page_whose_directory_is_only_listed_is_no_file_until_it_is_moved(world):
    set_conventions(world, "## Directories\n- context/\n- vendors/")
    page_id = world.add_page(world.root, "vendors/acme", "Ships on Fridays.")
    report = audit(world.memory)
    assert [(one.rule, one.path) for one in report.findings] == [("misplaced-page", "vendors/acme")]
    assert report.files == len(world.paths()) == 1
    assert fix(world).findings == []
    assert world.memory.get("vendors/acme").page_id == page_id
    assert "vendors/acme" in world.paths()


def twins(world, *texts):
    directory = world.add_page(world.root, "journal/")
    return [world.add_page(directory, "journal/ledger", text) for text in texts]


def test_twin_journals_become_one_with_every_note_in_order(world):
    first, second = twins(
        world,
        "---\ndescription: Ours\n---\n- 2026-12-20 fix: A\n- 2026-12-22 fix: C\n- Undated",
        "---\ndescription: Theirs\ntags: q3\nsync: false\n---\n- 2026-12-20 fix: A\n"
        "- 2026-12-21 fix: B\n  - why\n- 2026-12-22 fix: D\n- 2026-12-22 fix: D",
    )
    assert fix(world).findings == []
    assert text_of(world, first) == (
        "---\ndescription: Ours\ntags: q3\nsync: false\n---\n"
        "- 2026-12-20 fix: A\n- 2026-12-20 fix: A\n- 2026-12-21 fix: B\n  - why\n"
        "- 2026-12-22 fix: C\n- Undated\n"
        "- 2026-12-22 fix: D\n- 2026-12-22 fix: D\n"
    )
    archived = world.subpages(world.id_of("_archive"))
    assert archived == [("_archive/2026-12-25/journal/ledger", second)]
    assert note(world.memory, "ledger", "E").added


def test_a_twin_journal_with_a_subpage_is_left_to_a_person(world):
    world.add_page(twins(world, "- 2026-12-20 fix: A", "- 2026-12-21 fix: B")[1], "Minutes")
    assert [(one.rule, one.fixable) for one in fix(world).findings] == [("duplicate-path", False)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("above", "header", "severity"),
    [
        ("# Pay", "description: Pay\nsync: false", "error"),
        ("Typed on top.", "sync: false", "error"),
        ("# Pay", "description: Pay\ntags: hr", "warning"),
    ],
)
def test_a_header_that_was_typed_above_goes_back_to_the_top(world, above, header, severity):
    blocks = [*to_blocks(above), block("quote", header), *pasted("Ana earns 90k.")]
    page_id = add_file(world, "context/pay", blocks)
    (finding,) = audit(world.memory, select=["bad-header"]).findings
    assert (finding.severity, finding.fixable) == (severity, True)
    assert fix(world).findings == []
    assert text_of(world, page_id) == f"---\n{header}\n---\n{above}\n\nAna earns 90k.\n"


def test_a_second_header_is_reported_and_a_remark_under_a_title_is_not(world):
    add_file(world, "context/remark", "# Plan\n\n> Updated: last week\n\nLisbon.")
    add_file(world, "context/two", "---\ntags: a\n---\n# Pay\n\n> sync: false")
    assert [(one.path, one.message) for one in fix(world).findings] == [
        ("context/two", "Its `sync: false` is not in a header at the top of the page.")
    ]


def test_a_row_without_its_topic_is_no_finding_but_gains_it(world):
    world.memory.update("projects/ledger", "Cutover in May.")
    index = world.id_of("_index")
    whole = text_of(world, index)
    drop_topics(world)
    assert "topic:" not in text_of(world, index)
    assert audit(world.memory).findings == []
    assert [one.remedy for one in fix(world).fixed] == ["Sort the rows, and complete each."]
    assert text_of(world, index) == whole
