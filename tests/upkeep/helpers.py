"""Breaking an operation at every request."""

from contextlib import suppress

from napsac import NapsacError, to_markdown
from napsac.check import audit
from napsac.upkeep import erase, plan_erase
from tests.world import outages


def interrupted(world, operation):
    """A copy of the world for each outage, after the operation has met it."""
    trial = world.copy()
    operation(trial.memory)
    for outage in outages(len(trial.wire.requests)):
        # A failed read changes nothing, whether or not Notion carried it out.
        if outage.applied and trial.wire.requests[outage.at].method == "GET":
            continue
        broken = world.copy()
        broken.wire.outage = outage
        with suppress(NapsacError):
            operation(broken.memory)
        yield broken


def is_in_order(world):
    rules = ("index-drift", "misplaced-page", "duplicate-path", "stray-page", "bad-title")
    return audit(world.person, select=rules).findings == []


def archived(world):
    return world.subpages(world.id_of("_archive"))


def erased(memory, text="Ottilie"):
    return erase(memory, plan_erase(memory, text))


def everything(world, page_id=None):
    page_id = page_id or world.root
    inner = (everything(world, subpage) for _, subpage in world.subpages(page_id))
    return "\n".join([to_markdown(world.notion.tree(page_id)), *inner])
