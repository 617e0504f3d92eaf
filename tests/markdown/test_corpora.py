"""Public corpora, reported faults and recorded Notion pages, which live outside the repository."""

import json

import pytest

from benchmarks.markdown import load_corpora, load_scorer, score
from napsac.format.addresses import page_id
from napsac.markdown.document import Document
from tests.markdown.helpers import SHARED, body, github_html, needs_shared, read, round_trip

pytestmark = needs_shared


@pytest.fixture(scope="module")
def scorer():
    return load_scorer(SHARED / "markdown")


def cases(kind):
    every = json.loads((SHARED / "reports" / "cases.json").read_bytes())
    chosen = [(case["input"], case["expect"]) for case in every if case["kind"] == kind]
    assert chosen
    return chosen


def missing(wanted, text):
    return [part for part in wanted if part not in text]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("corpus", "given_up"),
    [("CommonMark 0.31.2", [251, 302]), ("GFM", []), ("Real memory files", [])],
)
def test_every_document_passes_every_check_but_those_the_manual_names(scorer, corpus, given_up):
    failures = [
        (number, check)
        for number, document in enumerate(load_corpora(SHARED / "markdown")[corpus], 1)
        for check, share in score([document], scorer).items()
        if share < 100
    ]
    assert failures == [(number, "same meaning") for number in given_up]


def test_reported_markdown(scorer):
    for given, expect in cases("markdown"):
        parts = [(given, 1)] if isinstance(given, str) else given["repeat"]
        markdown = "".join(part * times for part, times in parts)
        back = round_trip(markdown)
        assert not missing(expect["keeps"], back)
        assert scorer["same_meaning"](markdown, back) or not expect["same_meaning"]


def test_reported_blocks():
    for blocks, expect in cases("blocks"):
        markdown = read(*blocks)
        assert not missing(expect["keeps"], markdown)
        assert not missing(expect["html_has"], github_html(markdown))


def test_reported_frontmatter():
    for file, expect in cases("frontmatter"):
        document = Document.from_text(round_trip(file))
        assert document.header.items("tags") == expect["tags"]
        assert not missing(expect["body_keeps"], document.body)


def test_reported_links():
    for link, expect in cases("url"):
        assert page_id(link).replace("-", "") == expect["id"]


@pytest.mark.parametrize("number", [43, 46, 47, 48])
def test_recorded_pages_read_with_all_their_words(scorer, number):
    [path] = (SHARED / "notion" / "recorded").glob(f"{number}-*.json")
    blocks = json.loads(path.read_bytes())["response"]["body"]["results"]
    shown = "".join(token.text for token in scorer["tokens"](read(*blocks)))
    typed = [
        item["text"]["content"]
        for block in blocks
        for item in body(block).get("rich_text", []) + body(block).get("caption", [])
        if item["type"] == "text"
    ]
    assert typed and not missing(" ".join(typed).split(), shown)
