"""Whether a file was meant to stay private. Wider than `Header.private`, as a leak is for good."""

import re

from napsac.format.header import Header

# To PACK indentation means nothing, so a nested `sync` counts.
_SYNC = re.compile(r"""\s*["']?sync["']?\s*[:=](.*)""", re.IGNORECASE)
# Frontmatter that was never closed, or that stands below other frontmatter.
_STRAY_BLOCK = re.compile(r"\s*(?:---|\+\+\+)[ \t]*\n((?:(?!---|\+\+\+).+(?:\n|$))*)")


def private_mark(header: Header | None, body: str) -> str | None:
    """The `sync` line that keeps the file back: any whose value is not plainly true."""
    header, stray = header or Header(), _STRAY_BLOCK.match(body)
    for line in (*header.lines, *(stray[1].split("\n") if stray else ())):
        if found := _SYNC.match(line):
            alone = Header((f"sync:{found[1]}",))
            if alone.private or not alone.sync_is_readable:
                return line.strip()
    return "sync: false" if header.private else None
