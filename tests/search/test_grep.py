import random
import re

import pytest

from benchmarks.search import path_of
from napsac.errors import InvalidInput
from napsac.search.grep import SoughtText
from napsac.store.texts import Texts
from napsac.upkeep import forget
from tests.search.helpers import add, refuse
from tests.search.test_options import mention
from tests.search.test_search import AWKWARD
from tests.world import MINUTE, shared


def places(memory, text, **options):
    return [(one.path, one.line) for one in memory.grep(text, **options).lines]


@pytest.mark.slow
def test_lines_are_numbered_and_spelled_as_get_gives_them(world):
    add(world, "awkward", AWKWARD)
    lines = world.memory.get("context/awkward").content.split("\n")
    for text in ("billing", "max_retry", "**run**book", "C++", "猫", "a\\|b", "```python", "e"):
        result = world.memory.grep(text, dir="context")
        assert [(one.line, one.text) for one in result.lines if "awk" in one.path] == [
            (number, line) for number, line in enumerate(lines, 1) if text.lower() in line.lower()
        ]


def test_a_line_can_be_pasted_into_replace(world):
    world.memory.update("projects/a", "- Keep\n- The **fee** is 2\\*3 [here](https://e.com)\n")
    (one,) = world.memory.grep("the fee is 2*3").lines
    world.memory.update(one.path, "- Free", replace=one.text)
    assert world.memory.get("projects/a").content == "- Keep\n- Free\n"


def test_it_is_no_pattern_and_case_is_a_choice(world):
    add(world, "a", "Caf\u00e9 a.c\n\ncafe\u0301 abc")
    assert places(world.memory, "a.c") == [("context/a", 1)]
    assert places(world.memory, "CAF\u00c9") == [("context/a", 1), ("context/a", 3)]
    assert places(world.memory, "caf\u00e9", match_case=True) == [("context/a", 3)]


@pytest.mark.parametrize("text", ["", " ", "a\nb", "x" * 2001])
def test_unusable_text_is_refused_without_a_request(world, text):
    with pytest.raises(InvalidInput, match="one line"):
        world.memory.grep(text)
    assert world.wire.requests == []


def test_the_archive_is_read_only_when_asked(world):
    world.memory.update("projects/old", "walrus")
    forget(world.memory, "projects/old")
    world.add_page(world.id_of("_archive"), "projects/dragged", "walrus")
    assert places(world.memory, "walrus") == []
    assert places(world.memory, "walrus", archive=True) == [
        ("_archive/2026-12-25/projects/old", 1),
        ("_archive/projects/dragged", 1),
    ]
    assert places(world.memory, "walrus", archive=True, dir="context") == []


def test_twins_are_both_read_and_a_refused_page_is_named(world, monkeypatch):
    for _ in range(2):
        add(world, "twin", "walrus")
    refuse(world, monkeypatch, add(world, "hidden", "walrus"))
    result = world.memory.grep("walrus")
    assert len({one.url for one in result.lines}) == 2
    assert "context/hidden" in result.warning
    assert "2 pages are titled context/twin" in result.warning


def test_with_a_cache_only_files_that_may_hold_the_text_are_read(world, tmp_path):
    for number in range(10):
        add(world, f"n{number}", f"- **Ticket** {number} is open")
    world.wait(10 * MINUTE)
    world.cold(cache=tmp_path / "cache").search("ticket")
    assert places(world.cold(cache=tmp_path / "cache"), "ticket 7") == [("context/n7", 1)]
    assert len(world.wire.requests) == 3


def test_the_cache_hides_no_caption_and_no_new_title(world, tmp_path):
    caption = [{"type": "text", "text": {"content": "narwhal"}}]
    code = {"rich_text": [], "language": "python", "caption": caption}
    add(world, "code", [{"type": "code", "code": code}])
    target = add(world, "walrus", "")
    add(world, "link", mention(target))
    world.wait(10 * MINUTE)
    for warm_up in ("search", "grep"):
        getattr(world.cold(cache=tmp_path / "cache"), warm_up)("walrus")
        world.notion.retitle(target, f"context/{warm_up}ed")
        for text in ("narwhal", f"{warm_up}ed"):
            assert places(world.cold(cache=tmp_path / "cache"), text) == places(world.cold(), text)
        assert places(world.cold(), f"{warm_up}ed") == [("context/link", 1)]


@pytest.mark.slow
def test_the_cache_rules_out_no_piece_of_a_real_file(world):
    chance, checked = random.Random(1), 0
    for source in sorted(shared("markdown/real").glob("*.md"))[::3]:
        # Without code and images, so that the file is one that the cache can rule out.
        prose = re.sub(r"(?s)```.*?```|!\[|\$|<(?=\w)", "", source.read_text("utf-8"))[:6000]
        add(world, path_of(source.name).partition("/")[2], prose)
    tree = world.memory.workspace.tree()
    for page, file in Texts(world.memory.workspace).read(tree, tree.files).contents.items():
        for line in filter(str.strip, world.memory.get(page.path).content.split("\n")):
            piece = line[chance.randrange(len(line)) :][: chance.choice((6, 12, 40))]
            for text in filter(str.strip, (piece, line[:2000])):
                assert SoughtText(text, match_case=True).may_be_in(file, {}), text
                checked += file.is_complete
    assert checked > 500


def test_turkish_capitals_are_only_another_case(world):
    world.memory.update("p/a", "İpek called")
    assert [line.text for line in world.memory.grep("ipek").lines] == ["İpek called"]


def test_the_archive_has_the_lines_that_small_edits_took_out(world):
    for path in ("projects/ledger", "contacts/mara"):
        world.memory.update(path, "- One\n- Two\n- Three\n- In **Lisbon** now")
        world.memory.update(path, "Porto", replace="Lisbon")
    assert world.memory.grep("in lisbon").lines == []
    assert len(world.memory.grep("in lisbon", archive=True).lines) == 2
    (line,) = world.memory.grep("in lisbon", archive=True, dir="contacts").lines
    assert line.path.startswith("_archive/2026-12-25/small edits: contacts/mara (before ")
    assert line.text.endswith("- In **Lisbon** now")
