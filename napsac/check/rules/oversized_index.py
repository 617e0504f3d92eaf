"""`_index` is larger than `largest index` in `_conventions`, or it or one of its subpages is
past the 45,000 characters that every host will show a model.

Every conversation starts by loading `_index`. Sizes are as the connector gives the page, with
each mention's link, at four characters a token. `--fix`, like any write, moves the oldest rows to
subpages.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.repairs import RebuildIndex
from napsac.check.snapshot import Snapshot
from napsac.format.housekeeping import LARGEST_PAGE_CHARACTERS, START_TOKENS
from napsac.store.index.sizes import characters_of

SEVERITY = "warning"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    index, limit = snapshot.index, snapshot.conventions.settings["largest index"]
    for page, read in index.pages.items():
        length = characters_of(read.blocks)
        if length > LARGEST_PAGE_CHARACTERS:
            message = f"It is about {length:,} characters, so some hosts show only its start."
        elif page == index.page and index.tokens > limit:
            message = f"It is about {index.tokens:,} tokens; the limit is {limit:,}."
        else:
            continue
        if snapshot.mending.moves_rows_from(page):
            yield Problem(page, message, "Move its oldest rows to subpages.", RebuildIndex())
        elif page == index.page and index.tokens <= START_TOKENS:
            remedy = f"Housekeeping allows {START_TOKENS:,} tokens. Raise `largest index` to that."
            yield Problem(page, message, remedy)
        else:
            yield Problem(page, message, "Move the text that is not rows to a file.")
