"""Markdown or frontmatter was pasted as plain text.

The page shows `## Status` and `**bold**` instead of a heading and bold, and frontmatter pasted
this way is not read as a header. `--fix` converts it if that loses no word. Markdown in
a code block or in inline code is left alone.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.pasted import converted, loses_words
from napsac.check.repairs import Rewrite
from napsac.check.snapshot import Snapshot

SEVERITY = "warning"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page, document in snapshot.files.items():
        if (text := converted(document)) is not None:
            safe = not loses_words(document.text, text)
            repair = Rewrite(page, document.sha, text) if safe else None
            yield Problem(page, "It holds Markdown as plain text.", "Convert it to blocks.", repair)
