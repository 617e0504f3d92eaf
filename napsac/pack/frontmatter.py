"""Finding a source file's frontmatter where PACK would. Pure."""

import re

from napsac.format.header import KNOWN_KEYS, Header, split_frontmatter

_BLOCK = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)


def split_source(text: str) -> tuple[Header | None, str]:
    """Blank and stray lines can make frontmatter look like prose, which would void its `ttl`."""
    header, body = split_frontmatter(text)
    if header is None and (block := _BLOCK.match(text)):
        tight = Header(tuple(line.rstrip() for line in block[1].split("\n") if line.strip()))
        if any(key in KNOWN_KEYS for key in tight.fields):
            return tight, text[block.end() :]
    return header, body
