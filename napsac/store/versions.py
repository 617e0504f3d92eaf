"""Earlier versions: when one is kept, and what its page holds. Pure."""

import hashlib
import re
from typing import NamedTuple

from napsac.format.rules import STARTER_HEADER
from napsac.markdown.blocks import body_of, kind_of, make_block, own_text
from napsac.markdown.document import Document
from napsac.markdown.limits import fit
from napsac.markdown.runs import Block, plain, plain_text
from napsac.rewrite.alignment import common
from napsac.text.secrets import redacted

_FEWEST_LINES_WORTH_KEEPING = 3
# Notion numbers lists itself, so a line is not changed by getting another number.
_LIST_NUMBER = re.compile(r"^ *\d+\. ")
_CONTINUES = "Continues below"


class Loss(NamedTuple):
    """The lines that a write removes or changes."""

    in_header: list[str]
    in_body: list[str]
    is_most_of_file: bool

    @classmethod
    def between(cls, old: Document, new: Document) -> "Loss":
        if old.frontmatter == STARTER_HEADER and not old.body:
            return cls([], [], False)
        header, body = _lines("\n".join(old.header.lines)), _lines(old.body)
        lost_header = _lost(header, _lines("\n".join(new.header.lines)))
        lost_body = _lost(body, _lines(new.body))
        is_most = 2 * len(lost_header + lost_body) > len(header + body)
        return cls(lost_header, lost_body, is_most or 2 * len(lost_body) > len(body))

    @property
    def lines(self) -> list[str]:
        return self.in_header + self.in_body

    def is_large(self, *, whole_file: bool) -> bool:
        """A caller who named the passage has its text, so only many lines count then."""
        is_many = len(self.lines) >= _FEWEST_LINES_WORTH_KEEPING
        return is_many or (whole_file and self.is_most_of_file)


def _lines(text: str) -> list[str]:
    return [_LIST_NUMBER.sub("1. ", line) for line in text.split("\n") if line.strip()]


def _lost(old: list[str], new: list[str]) -> list[str]:
    kept = {at for at, _ in common(old, new)}
    return [line for at, line in enumerate(old) if at not in kept]


def version_blocks(old_text: str, new_text: str) -> list[Block]:
    """The old text in one code block, or in several if it is very long, without any key."""
    text = plain(redacted(old_text).removesuffix("\n"))
    blocks = fit([make_block("code", rich_text=text, language="markdown")])
    for block in blocks:
        body_of(block)["caption"] = plain(_seal(new_text) if block is blocks[-1] else _CONTINUES)
    return blocks


def _seal(new_text: str) -> str:
    """Lets the repeat of a stopped write know the version that its first try kept."""
    return f"Kept before write {hashlib.sha256(new_text.encode()).hexdigest()[:8]}"


def text_of_version(blocks: list[Block]) -> str | None:
    """None if it holds no text, or if a stopped write left only its beginning."""
    code = [block for block in blocks if kind_of(block) == "code"]
    text = "\n".join(map(own_text, code))
    return f"{text}\n" if text.strip() and _last_caption(blocks) != _CONTINUES else None


def was_kept_for(blocks: list[Block], new_text: str, loss: Loss) -> bool:
    """Whether an earlier try at this very write kept this version, and it holds all that goes."""
    text = text_of_version(blocks)
    if text is None or _last_caption(blocks) != _seal(new_text):
        return False
    held = _bare_lines(f"{text}\n{redacted(new_text)}")
    return _bare_lines(redacted("\n".join(loss.lines))) <= held


def _bare_lines(text: str) -> set[str]:
    """Halfway through a write, an old header stands below the new one and reads as a quote."""
    return {line.strip(" >\\") for line in _lines(text)}


def _last_caption(blocks: list[Block]) -> str:
    """In a version that was restored from a backup, the caption is a paragraph of its own."""
    last = blocks[-1]
    return plain_text(body_of(last).get("caption")) if kind_of(last) == "code" else own_text(last)
