"""A page mention, or a name in `supersedes` or `related`, leads nowhere."""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot, mentions
from napsac.upkeep.references import Names

SEVERITY = "warning"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    names = Names(snapshot.tree.files)
    for page, document in snapshot.files.items():
        for key, name, target in names.in_header(document.header):
            if target is None and "://" not in name:
                message = f"`{key}` names {name}, which is no file."
                yield Problem(page, message, "Correct or remove the name.")
        for page_id, text in dict(mentions(document)).items():
            if fate := snapshot.gone.get(page_id):
                message = f"It mentions {text}, which {fate}."
                yield Problem(page, message, "Remove the mention, or bring that page back.")
