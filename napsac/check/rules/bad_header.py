"""A header has a `ttl`, a date or a `sync` that cannot be read.

Good: `ttl: 90d`, `ttl: 2027-06-30`, `updated: 2026-12-25`, `sync: false`. Bad: `ttl: 3 months`,
which would never expire.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot
from napsac.format import dates
from napsac.format.secrets import redacted
from napsac.format.text import shorten

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page, document in snapshot.files.items():
        header = document.header
        expected = {
            key: "a date such as 2026-12-25"
            for key in ("created", "updated", "imported")
            if header.word(key) and not dates.read_day(header.word(key))
        }
        if header.word("ttl") and not dates.runs_out(header.word("ttl"), snapshot.today):
            expected["ttl"] = "days such as 90d, a date such as 2027-06-30, or null"
        if not header.sync_is_readable:
            expected["sync"] = "true or false"
        for key, form in expected.items():
            value = shorten(redacted(header.fields[key]), 60)
            yield Problem(page, f"`{key}: {value}` cannot be read.", f"Write {form}.")
