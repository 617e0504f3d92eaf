"""A file is larger than `largest file` in `_conventions`, at four characters a token, or is
past the 45,000 characters that every host will show a model.

Every conversation that needs one fact from it pays for all of it. Journals are left out,
since assistants load their digests instead.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.format.budget import count_tokens
from napsac.format.housekeeping import LARGEST_PAGE_CHARACTERS

SEVERITY = "warning"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    limit = snapshot.conventions.settings["largest file"]
    for page, document in snapshot.files.items():
        tokens = count_tokens(document.text)
        if page.path.startswith(paths.JOURNAL):
            continue
        if len(document.text) > LARGEST_PAGE_CHARACTERS:
            length = len(document.text)
            message = f"It is about {length:,} characters, so some hosts show only its start."
            yield Problem(page, message, "Split it by subject.")
        elif tokens > limit:
            message = f"It is about {tokens:,} tokens; the limit is {limit:,}."
            yield Problem(page, message, "Split it by subject.")
