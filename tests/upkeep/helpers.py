"""Breaking an operation at every request."""

from contextlib import suppress

from napsac import NapsacError
from napsac.check import audit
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
