"""CommonMark extended with Notion's tags and maths, as markdown-it rules."""

import html
import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from napsac.sandbox.refusals import Refusal, invalid

_ATTRIBUTES = r"""(?P<attributes>(?:\s+[\w-]+(?:=(?:"[^"]*"|'[^']*'))?)*)\s*(?P<empty>/)?>"""
_BLOCK_NAMES = (
    "page|database|unknown|p|empty-block|h[1-4]|quote|toggle|details|callout|columns|column|tabs|"
    "synced_block|table_of_contents|table|bookmark|embed|video|audio|pdf|file"
)
_INLINE_NAMES = "b|i|s|u|span|br|code|date|mention(?:-page|-database|-user|-date)?|page"
_BLOCK_TAG = re.compile(rf"<(?P<name>{_BLOCK_NAMES}){_ATTRIBUTES}")
_INLINE_TAG = re.compile(rf"<(?P<closing>/)?(?P<name>{_INLINE_NAMES}){_ATTRIBUTES}")
_INLINE_MATHS = re.compile(r"\$(?![\s$])([^$\n]*[^\s$\\])\$(?!\d)")
_LITERAL = r"(?P<fence>`{3,})[\s\S]*?(?P=fence)|`[^`\n]*`|<code>.*?</code>|\\."


def unparsable(problem: str) -> Refusal:
    return invalid(f"Markdown errors blocked parsing: {problem}")


def _attributes(tag: re.Match[str]) -> dict[str, str]:
    pairs = re.findall(r"""([\w-]+)=("[^"]*"|'[^']*')""", tag["attributes"])
    return {name: html.unescape(value[1:-1]) for name, value in pairs}


def _closing_tag(text: str, opening: re.Match[str]) -> tuple[int, int]:
    """Where the tag's content ends, and where the tag itself does."""
    if opening["empty"]:
        return opening.end(), opening.end()
    name, depth = opening["name"], 1
    same_tags = re.compile(rf"{_LITERAL}|<(?P<closing>/)?(?P<name>{name}){_ATTRIBUTES}")
    for tag in same_tags.finditer(text, opening.end()):
        if tag["name"] and not tag["empty"]:
            depth += -1 if tag["closing"] else 1
            if depth == 0:
                return tag.span()
    raise unparsable(f"<{name}> is never closed.")


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _block_tag(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    if state.is_code_block(first) or not _BLOCK_TAG.match(_line(state, first)):
        return False
    if silent:
        return True
    text = _line(state, first) + "\n" + state.getLines(first + 1, last, state.blkIndent, False)
    opening = _BLOCK_TAG.match(text)
    assert opening
    content_end, tag_end = _closing_tag(text, opening)
    token = state.push("notion_block", opening["name"], 0)
    token.content = text[opening.end() : content_end]
    token.meta = {"attributes": _attributes(opening), "rest": text[tag_end:].partition("\n")[0]}
    state.line = first + text.count("\n", 0, tag_end) + 1
    return True


def _block_maths(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    if _line(state, first).strip() != "$$":
        return False
    end = next((n for n in range(first + 1, last) if _line(state, n).strip() == "$$"), None)
    if end is not None and not silent:
        token = state.push("maths", "", 0)
        token.content = state.getLines(first + 1, end, state.blkIndent, False)
        state.line = end + 1
    return end is not None


def _inline_tag(state: StateInline, silent: bool) -> bool:
    tag = _INLINE_TAG.match(state.src, state.pos, state.posMax)
    if not tag:
        return False
    name, end, content = tag["name"], tag.end(), ""
    if name == "code" or name.startswith("mention"):
        # What these two hold is literal, so the whole element is one token.
        closing = state.src.find(f"</{name}>", end, state.posMax)
        if tag["closing"] or (name == "code" and closing < 0):
            return False
        if closing >= 0 and not tag["empty"]:
            content, end = state.src[end:closing], closing + len(f"</{name}>")
    if not silent:
        token = state.push("notion_close" if tag["closing"] else "notion_tag", name, 0)
        token.content, token.meta = content, _attributes(tag)
    state.pos = end
    return True


def _inline_maths(state: StateInline, silent: bool) -> bool:
    maths = _INLINE_MATHS.match(state.src, state.pos, state.posMax)
    if not maths:
        return False
    if not silent:
        state.push("maths", "", 0).content = maths[1].strip("`")
    state.pos = maths.end()
    return True


class _Parser(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("commonmark", {"html": False, "maxNesting": 100})
        self.enable(["table", "strikethrough"])
        interrupts = ["paragraph", "reference", "blockquote", "list"]
        self.block.ruler.before("table", "notion_block", _block_tag, {"alt": interrupts})
        self.block.ruler.before("table", "maths", _block_maths, {"alt": interrupts})
        self.inline.ruler.before("autolink", "notion_tag", _inline_tag)
        self.inline.ruler.before("autolink", "maths", _inline_maths)

    def normalizeLink(self, url: str) -> str:
        """Leave addresses as typed, so that an untouched link reads back the same."""
        return url


PARSER = _Parser()
