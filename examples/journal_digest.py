"""Fold a journal into a digest with your own merger: `python examples/journal_digest.py`."""

from napsac import Memory, upkeep
from napsac.sandbox import Sandbox


def newest_first(request: upkeep.MergeRequest) -> str:
    """A real merger sends `request.prompt` to a model and returns its answer."""
    return "\n".join([*(f"- {note}" for note in reversed(request.notes)), request.previous])


sandbox = Sandbox()
with Memory("sandbox", sandbox.root_id, transport=sandbox) as memory:
    memory.init()
    upkeep.note(memory, "ledger", "Store amounts as integer cents", type="decision")
    upkeep.note(memory, "ledger", "Default a null currency to EUR", type="fix")
    upkeep.digest(memory, "ledger", merger=newest_first)
    print(memory.get("digests/ledger").body)
