"""Each rule catches a seeded fault, in the right place and words, and leaves a near miss."""

import pytest

from napsac.check import audit
from napsac.format.addresses import page_url
from napsac.upkeep import digest, note
from tests.check.helpers import TOKEN, add_file, block, found, mention, pasted, set_settings
from tests.world import DAY

WORDS = [f"word{number}" for number in range(20)]


def test_a_new_memory_has_no_findings(world):
    assert audit(world.memory).findings == []


@pytest.mark.parametrize("title", ["_index", "_conventions"])
def test_missing_system_page(world, title):
    world.notion.retitle(world.id_of(title), title.upper())
    assert found(world, "missing-system-page") == []
    world.notion.trash(world.id_of(title.upper()))
    assert found(world, "missing-system-page") == [
        (title, "error", f"The root has no {title} page.")
    ]


@pytest.mark.slow
@pytest.mark.parametrize("title", ["_index", "_conventions", "context/", "context/general"])
def test_duplicate_path(world, title):
    world.memory.update("projects/general", "The same name in another directory.")
    assert found(world, "duplicate-path") == []
    first = page_url(world.id_of(title))
    world.add_page(world.id_of("context/") if title == "context/general" else world.root, title)
    assert found(world, "duplicate-path") == [
        (title, "error", f"Another page has this title: {first}")
    ]


@pytest.mark.parametrize("title", ["context/Team", "context/my team", "context/team.md", "team"])
def test_bad_title(world, title):
    for valid in ("context/café-2", "context/团队", "context/a/b"):
        add_file(world, valid)
    page_id = add_file(world, title)
    (finding,) = audit(world.memory, select=["bad-title"]).findings
    assert finding.message == f"The title {title!r} is not a valid path."
    assert (finding.url, finding.severity, finding.fixable) == (page_url(page_id), "error", True)


def test_misplaced_page(world):
    inside = {"type": "child_page", "child_page": {"title": "context/tucked-away"}}
    world.sandbox.plant(world.id_of("context/"), [block("toggle", "Older", inside)])
    add_file(world, "projects/ledger")
    world.add_page(world.root, "contacts/ana", "A fact.")
    assert found(world, "misplaced-page") == [
        ("contacts/ana", "error", "It is under the root, not under contacts/."),
        ("projects/ledger", "error", "It is under context/, not under projects/."),
    ]


def test_index_drift(world):
    ids = {name: world.memory.update(f"context/{name}", name).page_id for name in "abcd"}
    index = world.id_of("_index")
    world.sandbox.plant(index, [block("bulleted_list_item", "Ask Ana before editing")])
    assert found(world, "index-drift") == []
    world.sandbox.plant(index, [mention(ids["a"], "bulleted_list_item", "")])
    world.sandbox.plant(ids["b"], pasted("Now it says more."))
    world.notion.trash(ids["c"])
    world.wait(DAY)
    world.sandbox.plant(ids["d"], [{"type": "divider", "divider": {}}])
    add_file(world, "context/e")
    assert found(world, "index-drift") == [
        ("_index", "error", "The row for context/c leads to no file."),
        ("context/a", "error", "It has 2 rows in _index."),
        ("context/b", "warning", "Its row in _index is out of date: description."),
        ("context/d", "warning", "Its row in _index is out of date: date."),
        ("context/e", "error", "It has no row in _index."),
    ]


@pytest.mark.parametrize(
    "line", ["ttl: 3 months", "ttl: 2027-02-30", "updated: yesterday", "sync: maybe"]
)
def test_bad_header(world, line):
    add_file(world, "context/good", "---\nttl: null\nsync: No\ncreated: 2026-01-02T10:00Z\n---\nA")
    add_file(world, "context/bad", f"---\n{line}\n---\nA fact.")
    assert found(world, "bad-header") == [("context/bad", "error", f"`{line}` cannot be read.")]


@pytest.mark.parametrize(
    "line",
    [
        "largest file: big",
        "largest index: 0",
        "other directories: sometimes",
        "ignored rules: no-such-rule",
        "biggest file: 10",
        "required fields tags",
    ],
)
def test_bad_conventions(world, line):
    set_settings(world, "Largest File: 4,000 tokens", line)
    assert found(world, "bad-conventions") == [
        ("_conventions", "error", f"The line `{line}` cannot be read.")
    ]


def test_unknown_directory(world):
    world.memory.update("recipes/soup", "Leeks.")
    assert found(world, "unknown-directory") == []
    set_settings(world, "other directories: refused")
    assert found(world, "unknown-directory") == [
        ("recipes/", "error", "recipes/ is not one of this memory's directories.")
    ]


def test_missing_field(world):
    add_file(world, "context/tagged", "---\nTags: a\ndescription: b\n---\nA fact.")
    assert found(world, "missing-field") == []
    set_settings(world, "required fields: tags, description")
    note(world.memory, "ledger", "Cutover in May")
    digest(world.memory)
    world.memory.update(None, "A fact with no path.")
    assert found(world, "missing-field") == []
    world.memory.update("context/general", "---\ndescription: Mine now\n---\nA fact.")
    assert found(world, "missing-field") == [
        ("context/general", "error", "The header has no `tags`.")
    ]


@pytest.mark.parametrize(
    ("secret", "kind"),
    [
        (TOKEN, "a GitHub token"),
        ("ntn" + "_" + "Ab1Cd2Ef3" * 5, "a Notion token"),
        ("sk-" + "ant-" + "api03-" + "Ab1_Cd2-E" * 5, "an Anthropic key"),
        ("AK" + "IA" + "AB12CD34" * 2, "an AWS access key"),
        ("-----BEGIN " + "RSA PRIVATE" + " KEY-----", "a private key"),
    ],
)
def test_secret(world, secret, kind):
    add_file(world, "context/safe", f"ghp_{'x' * 36}, sk-learn, task-{'a1' * 20}, {'3f' * 20}")
    add_file(world, "context/keys", pasted("Deploys", f"KEY={secret}"))
    assert found(world, "secret") == [("context/keys", "error", f"Line 3 holds {kind}.")]


def test_raw_markdown(world):
    misses = ("2**10 or 3**4", "# of seats: 5", "#launch", "src/**/a/**", "- one dash")
    add_file(world, "context/prose", [*pasted(*misses), block("heading_2", "Real")])
    add_file(world, "context/code", "```\n## A **heading**\n```\n\n`**bold**`")
    add_file(world, "context/raw", pasted("## Status"))
    assert found(world, "raw-markdown") == [
        ("context/raw", "warning", "It holds Markdown as plain text.")
    ]


@pytest.mark.parametrize("title", ["preferences", "Q3/Q4 plan"])
def test_stray_page(world, title):
    world.add_page(world.root, "_archive")
    world.add_page(world.id_of("context/general"), "A subpage")
    world.add_page(world.root, title)
    assert found(world, "stray-page") == [
        (title, "warning", "It is on the root but is no part of the memory.")
    ]


def test_expired(world):
    add_file(world, "context/trip", "---\nttl: 2d\n---\nLisbon.")
    world.wait(2 * DAY)
    assert found(world, "expired") == []
    world.wait(DAY)
    assert found(world, "expired") == [
        ("context/trip", "warning", "Its ttl ran out on 2026-12-27.")
    ]


def test_empty_page(world):
    add_file(world, "context/short", "x")
    add_file(world, "context/void", pasted(" "))
    assert found(world, "empty-page") == [("context/void", "warning", "It is empty.")]


def test_oversized_page(world):
    set_settings(world, "largest file: 100 tokens")
    add_file(world, "context/fits", "a" * 399)
    add_file(world, "context/large", "a" * 400)
    assert found(world, "oversized-page") == [
        ("context/large", "warning", "It is about 101 tokens; the limit is 100.")
    ]


def test_oversized_index(world):
    assert found(world, "oversized-index") == []
    set_settings(world, "largest index: 10")
    ((path, severity, message),) = found(world, "oversized-index")
    assert (path, severity) == ("_index", "warning")
    assert message.endswith("tokens; the limit is 10.")


def test_near_duplicate(world):
    add_file(world, "context/a", " ".join(WORDS))
    add_file(world, "context/b", " ".join(WORDS[:17]))
    add_file(world, "context/c", " ".join(WORDS[4:]))
    assert found(world, "near-duplicate") == [
        ("context/b", "warning", "Its words overlap with context/a by 0.85.")
    ]


def test_dangling_link(world):
    outside, trashed = (world.add_page(world.root, title) for title in ("Plans, old", "Gone"))
    add_file(world, "context/a", "---\nrelated: general, context/gone, https://a.example\n---\nA")
    add_file(world, "context/b", [mention(outside, "quote", "related: "), mention(trashed)])
    world.notion.trash(trashed)
    assert found(world, "dangling-link") == [
        ("context/a", "warning", "`related` names context/gone, which is no file."),
        ("context/b", "warning", "It mentions Gone, which is in the trash."),
    ]


def test_dangling_wikilinks_and_relative_links(world):
    no_files = "![[a.png]] [[ -f x ]] [[1, 2]] [a](src/a.py) [b](docs/) [c](LICENSE) `[[code]]`"
    add_file(world, "context/a", f"[[General|here]] [x](general.md) {no_files}")
    add_file(world, "context/b", '---\nrelated: "[[a|x]]", [[c#d]]\n---\n[[E]] [[E]] [x](../f.md)')
    assert [message for _, _, message in found(world, "dangling-link")] == [
        "`related` names c, which is no file.",
        "It links to E, which is no file.",
        "It links to ../f.md, which is no file.",
    ]
