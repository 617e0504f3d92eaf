"""Long, wide and deep input. Sizes are such that a quadratic parser would never finish."""

import sys
from concurrent.futures import ThreadPoolExecutor

import mistletoe
import pytest

from napsac import to_blocks, to_markdown
from napsac.errors import InvalidInput
from tests.markdown.helpers import assert_notion_accepts, block, read, round_trip, shown

LOG = "".join(f"[INFO] request_{number:06} took 4 ms\n" for number in range(15_000))


@pytest.mark.slow
@pytest.mark.parametrize("marker", ["", "- ", "1. ", "- [ ] ", "> ", "## "])
def test_more_than_100_runs_are_spread_without_losing_a_word_or_a_style(marker):
    words = " ".join(f"**bold{number}** plain{number}" for number in range(130))
    back = round_trip(marker + words)
    assert [word for word in back.split() if word != ">"][-260:] == words.split()


@pytest.mark.slow
@pytest.mark.parametrize("unit", ["x", "😀", "注", "a😀", "line\n"])
@pytest.mark.parametrize("frame", ["{}.\n", "```\n{}.\n```\n"])
def test_text_over_2000_units_stays_one_block(frame, unit):
    markdown = frame.format(unit * 2500)
    assert len(to_blocks(markdown)) == 1
    assert round_trip(markdown) == markdown


@pytest.mark.parametrize(("head", "line"), [("", "- item\n"), ("| h |\n|---|\n", "| row |\n")])
def test_more_than_100_blocks_keep_their_order(head, line):
    markdown = head + "".join(line.replace(" ", f" {number}", 1) for number in range(250))
    assert round_trip(markdown) == markdown


@pytest.mark.parametrize("row", ["| c " * 101 + "|", "| " + "*a* b " * 60 + "|"])
def test_a_table_notion_cannot_hold_is_kept_as_code(row):
    markdown = f"{row}\n|{'---|' * (row.count('|') - 1)}"
    assert [one["type"] for one in to_blocks(markdown)] == ["code"]
    assert row in round_trip(markdown)


def test_short_rows_under_a_wide_header_are_not_padded_out():
    markdown = "| h " * 100 + "|\n" + "|---" * 100 + "|\n" + "| a |\n" * 1600
    [code] = to_blocks(markdown)
    assert shown(code).count("| a |\n") == 1599
    assert len(round_trip(markdown)) < 2 * len(markdown)


def test_a_few_short_rows_still_make_a_table():
    [table] = to_blocks("| h " * 100 + "|\n" + "|---" * 100 + "|\n" + "| a |\n" * 3)
    assert table["table"]["table_width"] == 100


@pytest.mark.parametrize("frame", ["{}", "```\n{}```"])
@pytest.mark.slow
def test_a_500_kb_log_is_cut_between_lines(frame):
    blocks = to_blocks(frame.format(LOG))
    assert_notion_accepts(blocks)
    assert "\n".join(map(shown, blocks)) == LOG.rstrip()
    assert [line for line in to_markdown(blocks).split("\n") if line.strip("`")] == LOG.splitlines()


@pytest.mark.slow
@pytest.mark.parametrize(
    "markdown",
    ["[a](" * 8000, "a" + " " * 40_000 + "b", "# a" + " " * 20_000 + "b", "<a " * 8000 + "b"],
    ids=["open links", "spaces", "spaces in a heading", "open tags"],
)
def test_long_runs_come_back(markdown):
    assert to_markdown(to_blocks(markdown)) == f"{markdown}\n"


@pytest.mark.slow
@pytest.mark.parametrize("unit", ["[", "![", "*a ", "<", "\\", "&", "- " + "[" * 40 + "\n"])
def test_a_text_of_nothing_but_marks_is_refused_unless_it_is_code(unit):
    marks = unit * (500_000 // len(unit))
    with pytest.raises(InvalidInput, match="150,000"):
        to_blocks(marks)
    assert {one["type"] for one in to_blocks(f"```\n{marks}\n```")} == {"code"}


def test_a_thousand_asterisks_are_bold():
    assert round_trip("*" * 1000 + "word" + "*" * 1000) == "**word**\n"


@pytest.mark.parametrize("marker", ["> ", "- ", "1. "])
def test_fifty_levels_are_the_most(marker):
    assert "deep" in round_trip(marker * 50 + "deep")
    for levels in (51, 500):
        with pytest.raises(InvalidInput, match="50 levels"):
            to_blocks(marker * levels + "deep")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["quote", "toggle", "paragraph"])
def test_a_page_of_any_depth_reads_and_stays_writable(kind):
    blocks = []
    for level in range(1100):
        blocks = [block(kind, f"level{level}", children=blocks)]
    assert read(*blocks).count("level") == 1100


@pytest.mark.slow
def test_threads_do_not_disturb_each_other():
    documents = [
        f"> quote {n}\n\nTitle {n}\n===\n\n[a{n}] `code` &amp;\n\n[a{n}]: https://example.com/{n}\n\n"
        f"<pre>\n\n{n}</pre>\n\n<!--\n\n{n} -->\n\n```py\n{n}\n```\n"
        for n in range(200)
    ]
    expected = [round_trip(document) for document in documents]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(round_trip, documents)) == expected
    finally:
        sys.setswitchinterval(interval)


def test_a_refusal_leaves_both_parsers_as_they_were():
    with pytest.raises(InvalidInput):
        to_blocks("> " * 60 + "<b>a</b>")
    assert round_trip("Title\n===") == "# Title\n"
    assert mistletoe.markdown("Title\n===") == "<h1>Title</h1>\n"
