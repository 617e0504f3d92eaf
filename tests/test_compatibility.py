"""A workspace that a release wrote opens whole."""

import json
from pathlib import Path

import pytest

from napsac import upkeep
from napsac.check import audit
from tests.world import DAY

FORMAT_1 = json.loads((Path(__file__).parent / "fixtures/format-1.json").read_text("utf-8"))


@pytest.fixture
def format_1(blank):
    ids = {}

    def make(pages, parent_id):
        for page in pages:
            ids[page["title"]] = blank.add_page(parent_id, page["title"])
            yield page
            yield from make(page["pages"], ids[page["title"]])

    def with_mentions(item):
        title = item.get("mention_of")
        return {"type": "mention", "mention": {"page": {"id": ids[title]}}} if title else item

    for page in list(make(FORMAT_1["pages"], blank.root)):
        blocks = json.loads(json.dumps(page["blocks"]), object_hook=with_mentions)
        blank.sandbox.plant(ids[page["title"]], blocks)
    blank.wait(DAY)
    return blank


def test_a_format_1_workspace_opens_whole(format_1):
    memory = format_1.memory
    assert {row.path: memory.get(row.path).content for row in memory.list().rows} == FORMAT_1[
        "files"
    ]
    assert [row.path for row in memory.list().rows if row.expired] == ["projects/pricing-trial"]
    # One of its files does link to a `../a.md` that never was.
    assert [finding.rule for finding in audit(memory).findings] == ["dangling-link", "expired"]


@pytest.mark.slow
def test_a_format_1_workspace_needs_no_write_to_stay_true(format_1):
    memory = format_1.memory
    assert memory.init().status == "unchanged"
    for path, text in FORMAT_1["files"].items():
        memory.update(path, text)
    upkeep.digest(memory)
    assert format_1.wire.writes == []


def test_a_format_1_archive_can_be_restored(format_1):
    upkeep.restore(format_1.memory, "projects/old")
    assert format_1.memory.get("projects/old").content == "- Gone soon\n"
