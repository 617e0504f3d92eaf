"""How many characters a page's blocks come to when a model fetches it. Pure.

The connector spells a page or a mention out with its whole address. These figures take the
longer of its two dialects.
"""

import re

from napsac.markdown.blocks import SUBPAGES, body_of, kind_of, rich_texts, walk
from napsac.markdown.runs import Block, mentioned_page, run_of

_ADDRESS = "https://app.notion.com/p/" + "0" * 32
MENTION = len(f'<mention-page url="{_ADDRESS}"></mention-page>')
SUBPAGE = len(f'<page url="{_ADDRESS}"></page>\n')
# A heading's or a bullet's marker, and the end of the line.
LINE = len("## \n")
_ESCAPED = re.compile(r"[\\*~`$\[\]<>{}|^_]")


def text_length(text: str) -> int:
    return len(text) + len(_ESCAPED.findall(text))


def row_length(title: str, details: str) -> int:
    return LINE + MENTION + text_length(title + details)


def characters_of(blocks: list[Block]) -> int:
    return sum(map(_own_length, walk(blocks)))


def _own_length(block: Block) -> int:
    if kind_of(block) in SUBPAGES:
        return SUBPAGE + text_length(body_of(block)["title"])
    length = LINE
    for text in rich_texts(block):
        for item in text:
            run = run_of(item)
            length += text_length(run.text)
            if mentioned_page(item):
                length += MENTION
            elif run.link:
                length += len(f"[]({run.link})")
    return length
