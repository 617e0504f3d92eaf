"""Pages with no parent, which only a personal access token can make."""

import httpx
import pytest

from napsac import to_blocks, to_markdown
from napsac.errors import NotionError, SetupError
from napsac.notion.connection import Connection
from napsac.notion.pages import Notion, title_of
from tests.bent import bend, changing_replies, refusing
from tests.world import Outage, World

LONG = "".join(f"- Line {number}\n" for number in range(120))


def test_a_personal_token_makes_a_private_page_with_an_icon_and_has_no_allowance():
    notion = World(personal_token=True, block_allowance=3).notion
    page = notion.page(notion.create_page(None, "Mine", to_blocks(LONG), icon="🎒")["id"])
    assert page["parent"] == {"type": "workspace", "workspace": True}
    assert (title_of(page), page["icon"]["emoji"]) == ("Mine", "🎒")
    assert to_markdown(notion.tree(page["id"])) == LONG


def test_a_personal_token_is_a_bot_with_an_owner_and_either_may_have_made_a_page():
    notion = World(personal_token=True).notion
    user, identity = notion.connection.read("users/me"), notion.identity()
    assert (user["type"], identity.is_personal) == ("bot", True)
    assert identity.ids == {user["id"], user["bot"]["owner"]["user"]["id"]}
    assert notion.create_page(None, "Mine", [])["created_by"]["id"] in identity.ids


def test_a_token_that_is_described_as_a_person_is_personal_too():
    world = bend(World(), changing_replies("GET users/me", '"type": "bot"', '"type": "person"'))
    assert world.memory.workspace.notion.identity().is_personal
    assert not world.notion.identity().is_personal


def test_an_integration_is_told_what_to_do_instead(blank):
    with pytest.raises(SetupError, match=r"init LINK.*or use a personal access token") as raised:
        blank.notion.create_page(None, "Mine", [])
    assert "Internal integrations aren't owned" in raised.value.cause
    assert "napsac" not in raised.value.cause
    assert blank.notion.connection.possible_writes == 0


@pytest.mark.parametrize("refused", ["POST pages", "POST pages|GET users/me"])
def test_another_refusal_gives_notions_reason_and_does_not_advise_the_same_token(refused):
    world = bend(World(personal_token=True), refusing(refused, 403, message="Guests may not."))
    with pytest.raises(SetupError, match=r"Guests may not\..*init LINK") as raised:
        world.memory.workspace.notion.create_page(None, "Mine", [])
    assert "personal access token" not in str(raised.value)


@pytest.mark.parametrize("applied", [True, False])
def test_a_lost_reply_never_makes_a_second_page(applied):
    world = World(personal_token=True)
    world.wire.outage = Outage(0, applied, for_good=False)
    with pytest.raises(NotionError, match='"Mine" under Private'):
        world.memory.workspace.notion.create_page(None, "Mine", [])
    assert len(world.wire.writes) == 1


def test_a_failure_that_names_the_saved_page_is_a_success():
    sandbox = World(personal_token=True).sandbox

    def answer(request):
        reply = sandbox.handle_request(request)
        if request.method == "GET":
            return reply
        details = {"committed_resource_id": reply.json()["id"]}
        return httpx.Response(503, json={"object": "error", "additional_data": details})

    notion = Notion(Connection("token", None, httpx.MockTransport(answer), None))
    assert title_of(notion.create_page(None, "Mine", [])) == "Mine"


def test_a_request_that_never_left_is_sent_again():
    world = World(personal_token=True)
    world.wire.outage = Outage(0, False, False, httpx.ConnectError("no route"))
    assert title_of(world.memory.workspace.notion.create_page(None, "Mine", [])) == "Mine"
