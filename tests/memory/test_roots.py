"""Which page is the root: a new private one, the one above `_index`, never one inside a memory."""

import httpx
import pytest

from napsac import Memory, to_blocks, to_markdown
from napsac.check import audit
from napsac.errors import Conflict, InvalidInput, SetupError
from napsac.format import rules
from napsac.pack import plan_migration
from napsac.sandbox import Sandbox
from tests.bent import bend, refusing
from tests.world import DAY, World

GONE = "5a4db0c510ca81f39b3657d1d9bc740f"


def rootless(world):
    return Memory("secret", transport=world.wire, sleep=world.clock.sleep)


def test_with_a_personal_token_init_makes_a_private_root_with_a_welcome():
    world = World(personal_token=True)
    assert rootless(world).init(dry_run=True).created[0] == rules.ROOT_TITLE
    memory = rootless(world)
    root = memory.init().root_page_id
    assert root != world.root and "workspace" in world.notion.page(root)["parent"]
    assert to_markdown(world.notion.tree(root)).startswith(rules.WELCOME)
    icons = {
        title: world.notion.page(page)["icon"]["emoji"] for title, page in world.subpages(root)
    }
    assert list(icons.items()) == [
        (t, rules.ICONS[t]) for t in ("_index", "_conventions", "context/")
    ]
    assert memory.update("p/a", "Text").index_updated
    world.wait(DAY)
    again = rootless(world).init()
    assert (again.root_page_id, again.status) == (root, "unchanged")


def test_init_needs_no_answer_to_whose_token_it_is():
    world = bend(World(personal_token=True), refusing("GET users/me", 403))
    assert rootless(world).init().status == "created"


def test_an_integrations_token_is_told_to_give_a_page(blank):
    with pytest.raises(SetupError, match="page"):
        rootless(blank).init()


@pytest.mark.parametrize("in_a_toggle", [False, True])
def test_a_link_to_the_index_serves_as_the_root(world, in_a_toggle):
    index = world.id_of("_index")
    if in_a_toggle:
        world.notion.trash(index)
        (toggle,) = world.sandbox.plant(
            world.root, [{"type": "toggle", "toggle": {"rich_text": []}}]
        )
        index = world.add_page(toggle, "_index")
    memory = Memory("secret", index, transport=world.wire)
    memory.update("p/a", "Text")
    assert memory.init(index).root_page_id == world.root
    assert world.paths() == ["context/general", "p/a"]


@pytest.mark.parametrize("title", ["_conventions", "context/", "context/general", "subpage"])
def test_init_inside_a_memory_is_refused_and_names_the_root(world, title):
    inner = world.add_page(world.id_of("context/general"), "Notes")
    with pytest.raises(InvalidInput, match=world.root.replace("-", "")):
        world.cold().init(inner if title == "subpage" else world.id_of(title))
    assert not world.wire.writes


def test_a_persons_own_page_on_a_root_may_hold_another_memory(world):
    own = world.add_page(world.root, "Team", to_blocks("Ours"))
    assert world.memory.init(own).status == "created"


def test_a_sandbox_ignores_a_leftover_root_but_not_a_given_one(tmp_path, monkeypatch):
    monkeypatch.setenv("NAPSAC_ROOT", GONE)
    file = tmp_path / "a.sandbox"
    assert Memory.from_env(sandbox=file).init().root_page_id == Sandbox(file).root_id
    with pytest.raises(SetupError, match="This sandbox has no page"):
        Memory.from_env(sandbox=file, root=GONE).list()


def test_the_token_may_have_notions_own_name(monkeypatch, respx_mock):
    monkeypatch.setenv("NOTION_API_TOKEN", "other-name")
    route = respx_mock.route().respond(401, json={"object": "error", "code": "unauthorized"})
    with pytest.raises(SetupError):
        Memory.from_env(root=GONE).list()
    assert route.calls[0].request.headers["authorization"] == "Bearer other-name"


@pytest.mark.parametrize("status", [400, 404])
def test_a_root_that_another_address_does_not_know_names_that_address(world, status):
    body = {"object": "error", "status": status, "code": "object_not_found", "message": "No."}
    elsewhere = httpx.MockTransport(lambda request: httpx.Response(status, json=body))
    memory = Memory("secret", world.root, base_url="http://localhost:9", transport=elsewhere)
    with pytest.raises(SetupError, match="localhost:9"):
        memory.list()


def test_nor_does_a_repair_or_a_migration_make_a_memory_inside_one(world, tmp_path):
    (tmp_path / "a.md").write_text("Fact.")
    inside = Memory("token", world.id_of("context/general"), transport=world.wire)
    world.cold()
    for command in (lambda: audit(inside, fix=True), lambda: plan_migration(inside, tmp_path)):
        with pytest.raises(InvalidInput, match=world.root.replace("-", "")):
            command()
    assert not world.wire.writes


def test_init_finds_a_root_that_was_renamed():
    world = World(personal_token=True)
    root = rootless(world).init().root_page_id
    world.notion.retitle(root, "Second brain")
    world.wait(DAY)
    again = rootless(world).init()
    assert (again.root_page_id, again.status) == (root, "unchanged")


def test_init_does_not_choose_between_two_memories():
    world = World(personal_token=True)
    first = rootless(world).init().root_page_id
    world.memory.init()
    world.wait(DAY)
    with pytest.raises(Conflict, match=first.replace("-", "")):
        rootless(world).init()
