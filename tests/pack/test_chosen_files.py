"""Files from a backup, brought back into a memory that is in use."""

import pytest

from napsac.errors import NotFound
from napsac.format.addresses import page_url
from napsac.pack import backup
from napsac.upkeep import undo
from tests.pack.helpers import actions, front, move_in
from tests.world import DAY


@pytest.fixture
def saved(world, tmp_path):
    ada = world.memory.update("contacts/ada", front("sync: false", body="Private.")).page_id
    world.memory.update("a/plan", f"- Ask [her]({page_url(ada)})\n- Book the van\n")
    world.memory.update("a/other", front("ttl: 1d"))
    backup(world.memory, tmp_path / "b.zip")
    world.wait(3 * DAY)
    return tmp_path / "b.zip"


@pytest.mark.slow
def test_a_changed_file_comes_back_only_when_told_and_can_be_undone(world, saved):
    memory, then = world.memory, world.memory.get("a/plan").body
    memory.update("a/plan", "Rewritten.")
    memory.update("a/other", "Also rewritten.")
    assert actions(move_in(world, saved, only=["a/plan"])) == {"a/plan.md": "conflict"}
    assert move_in(world, saved, only=["a/plan.md"], overwrite=True).verified == 1
    assert (memory.get("a/plan").body, memory.get("a/other").body) == (then, "Also rewritten.\n")
    assert move_in(world, saved, only=["a/plan"]).count("unchanged") == 1 and not world.wire.writes
    undo(memory, "a/plan")
    assert memory.get("a/plan").body == "Rewritten.\n"


@pytest.mark.slow
def test_lost_files_come_back_with_their_dates_privacy_and_links(world, saved):
    for path in ("contacts/ada", "a/plan", "a/other"):
        world.notion.trash(world.id_of(path))
    assert move_in(world, saved, only=["a/", "contacts/ada"]).verified == 3
    assert [row.path for row in world.memory.list().rows if row.expired] == ["a/other"]
    assert "Private." not in world.memory.get().content
    assert page_url(world.id_of("contacts/ada")) in world.memory.get("a/plan").body


def test_a_file_that_the_backup_lacks_is_refused(world, saved):
    with pytest.raises(NotFound, match="no file a/missing"):
        move_in(world, saved, only=["a/plan", "a/missing"])
    assert not world.wire.requests
