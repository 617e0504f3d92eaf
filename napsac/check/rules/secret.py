"""A page holds a well-known kind of key or token, or a password in a connection address.

Everyone who can open the memory, and every assistant that loads it, can read it. Subpages,
and the forgotten files and earlier versions under `_archive`, are searched too. The finding gives
the kind and the line of `napsac get`, never the secret. Placeholders and the example keys of
well-known manuals pass. A password on its own has no telling form and is not found.
"""

import re
from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot
from napsac.markdown.blocks import kind_of
from napsac.markdown.document import to_markdown
from napsac.text.secrets import find_secrets

SEVERITY = "error"
_MARKDOWN_ESCAPE = re.compile(r"\\(?![A-Za-z])")
_REMEDY = "Revoke it, then remove it with `napsac erase`. Notion's page history keeps the old text."


def check(snapshot: Snapshot) -> Iterator[Problem]:
    texts = snapshot.texts
    for page, document in snapshot.non_files.items():
        # A subpage's title is reported on the subpage.
        texts[page] = to_markdown([one for one in document.blocks if kind_of(one) != "child_page"])
    for page in (*snapshot.tree.files, *snapshot.tree.directories, *snapshot.non_files):
        for kind, _ in find_secrets(page.title):
            yield Problem(page, f"The title holds {kind}.", "Revoke it, then rename the page.")
    for page, text in texts.items():
        # A link spells its address twice, so one secret can be found twice on a line.
        for kind, line in dict.fromkeys(find_secrets(_MARKDOWN_ESCAPE.sub("", text))):
            place = f"Line {line}" if page in snapshot.files else "It"
            yield Problem(page, f"{place} holds {kind}.", _REMEDY)
    for page, reason in snapshot.unreadable_non_files.items():
        message = f"It could not be searched for secrets. {reason}"
        yield Problem(page, message, "Open it, then run the check again.", severity="warning")
