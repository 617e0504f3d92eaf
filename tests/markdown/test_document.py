"""The header on the page: how it is written, and the forms other writers leave."""

import pytest

from napsac import to_blocks
from napsac.errors import InvalidInput
from napsac.markdown.document import Document
from tests.markdown.helpers import (
    PAGE_ID,
    bare,
    block,
    mention,
    paragraph,
    read,
    round_trip,
    shown,
    text,
)


def quote(*parts):
    return block("quote", *parts)


def test_flat_frontmatter_is_one_quote_with_values_as_typed():
    lines = "description: *Ledger*: <new> cutover\nTags: [a,b]\nowner: 007"
    markdown = f"---\n{lines}\n---\nBody\n"
    header, _ = to_blocks(markdown)
    assert (header["type"], shown(header)) == ("quote", lines)
    assert round_trip(markdown) == markdown


@pytest.mark.parametrize(
    "lines", ["tags:\n  - a\n  - b\n", "title: No known key\n", "description: see tags: a\n", ""]
)
def test_other_frontmatter_is_kept_verbatim_as_code(lines):
    markdown = f"---\n{lines}---\nBody\n"
    header, _ = to_blocks(markdown)
    assert (header["type"], shown(header)) == ("code", f"---\n{lines}---")
    assert round_trip(markdown) == markdown


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_frontmatter_is_found_however_the_file_was_saved(mark, line_end):
    document = Document.from_text(mark + line_end.join(["---", "tags: a, b", "---", "Body"]))
    assert (document.header.items("tags"), document.body) == (["a", "b"], "Body\n")


@pytest.mark.parametrize(
    "blocks",
    [
        [quote("description: Ledger\ntags: a, b")],
        [quote("description: Ledger<br />tags: a, b")],
        [quote("description: Ledger"), quote("tags: a, b")],
        [quote("description: Ledger tags: a, b")],
        [quote(text("Description:", "bold"), " Ledger\nTAGS: a, b")],
        [paragraph(), quote("description: Ledger\ntags: a, b")],
    ],
)
def test_headers_that_other_writers_leave(blocks):
    document = Document.from_blocks([*blocks, quote("Note: call first")])
    assert document.header.fields == {"description": "Ledger", "tags": "a, b"}
    assert document.body == "> Note: call first\n"


def test_a_leading_tags_paragraph_is_a_header():
    assert read(paragraph("Tags: a, b"), paragraph("Body")) == "---\ntags: a, b\n---\nBody\n"


def test_links_in_a_header_keep_their_target():
    header = quote(
        "description: ",
        text("the plan", link="https://example.com/plan"),
        " for ",
        text("setup.sh", link="http://setup.sh/"),
        "\nrelated: ",
        mention("page", {"id": PAGE_ID}, "projects/ledger"),
    )
    assert Document.from_blocks([header]).header.fields == {
        "description": "[the plan](https://example.com/plan) for setup.sh",
        "related": "projects/ledger",
    }


@pytest.mark.parametrize(
    "opening",
    [
        quote("Less is more."),
        quote("Ana: ship it"),
        block("callout", "tags: a"),
        paragraph("Tags: a", children=[paragraph("b")]),
        paragraph(text("tags: a", "code")),
        bare("column_list", children=[bare("column", children=[quote("ttl: 9d")])]),
        bare("synced_block", children=[block("code", "---\na: b\n---", language="yaml")]),
    ],
)
def test_an_opening_that_is_no_header_does_not_become_one(opening):
    assert not read(opening, paragraph("Body")).startswith("---")


@pytest.mark.parametrize(
    "markdown",
    [
        "***\n\nnote: between rules\n\n---\n",
        "```yaml\n---\ntags: a\n---\n```\n",
        "---\ntags: a\n---\n> ttl: quoted in the body\n",
    ],
)
def test_a_body_that_looks_like_a_header_stays_the_body(markdown):
    assert round_trip(markdown) == markdown


def test_frontmatter_too_long_for_a_block_is_refused():
    with pytest.raises(InvalidInput, match="frontmatter is too long"):
        to_blocks(f"---\ndescription: {'x' * 250_000}\n---\n")
