"""A link to another file, or a page mention, leads nowhere.

Links are `[[wikilinks]]`, relative links such as `[plan](../projects/plan.md)`, and the names
in `supersedes` and `related`. Those in code, and those to attachments, are left out. A mention
leads nowhere when its page is forgotten, in the trash, or not shared with the integration.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot
from napsac.links.relinking import mentions, typed_in_header
from napsac.links.targets import Names
from napsac.links.written import WrittenLink, links_in_body

SEVERITY = "warning"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    headers = {page: document.labels for page, document in snapshot.files.items()}
    names = Names.with_headers(snapshot.tree.files, headers)
    for page, document in snapshot.files.items():
        # A name may mean a file in a directory that could not be read.
        if snapshot.sees_every_file:
            links = (*typed_in_header(document), *links_in_body(document.body, document.header))
            lost = [link for link in links if link.means_a_file and not names.target(link, page)]
            for message in dict.fromkeys(map(_message, lost)):
                yield Problem(page, message, "Correct or remove the name.")
        for page_id, text in dict(mentions(document.blocks)).items():
            if fate := snapshot.gone.get(page_id):
                message = f"It mentions {text}, which {fate}."
                yield Problem(page, message, "Remove the mention, or bring that page back.")


def _message(link: WrittenLink) -> str:
    if link.key:
        return f"`{link.key}` names {link.name}, which is no file."
    return f"It links to {link.name}, which is no file."
