"""The syntax of links, link definitions and bare URLs, matched in bounded time."""

import re
from collections.abc import Mapping
from html.entities import html5
from typing import NamedTuple

from napsac.format.addresses import comparable_url, survives_notion
from napsac.markdown.runs import MAX_TEXT_UNITS, utf16_length


class Target(NamedTuple):
    url: str
    titled: bool


Definitions = Mapping[str, Target]

PUNCTUATION = r"!-/:-@\[-`{-~"
ENTITY = re.compile(r"&(?:#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6})|([A-Za-z][A-Za-z0-9]{1,31}));")
_ESCAPE = re.compile(rf"\\([{PUNCTUATION}])|{ENTITY.pattern}")

_BARE = rf"[^\x00-\x20()\\]++|\\[{PUNCTUATION}]?+"
_NESTED = rf"\((?:{_BARE})*+\)"
for _ in range(4):
    _NESTED = rf"\((?:{_BARE}|{_NESTED})*+\)"
_DESTINATION = rf"<((?:[^<>\n\\]|\\.)*+)>|((?!<)(?:{_BARE}|{_NESTED})++)"
_TITLE = r"""("(?:[^"\\]|\\[\s\S])*+"|'(?:[^'\\]|\\[\s\S])*+'|\((?:[^()\\]|\\[\s\S])*+\))"""
_GAP = r"[ \t]*+\n?+[ \t]*+"
LABEL = re.compile(r"\[((?:[^\[\]\\]|\\[\s\S]){0,999}+)\]")
_INLINE = re.compile(rf"\({_GAP}(?:(?:{_DESTINATION})(?:(?=\s){_GAP}{_TITLE})?)?{_GAP}\)")
_DEFINITION = re.compile(
    rf"{LABEL.pattern}:{_GAP}(?:{_DESTINATION})(?:(?=\s){_GAP}{_TITLE})?[ \t]*(?:\n|\Z)"
)

_WEB_URL = re.compile(r"https?://[^\s/?#\\<>\"{}|^`%$*]+(?:[/?#][^\s\x00-\x1f\x7f]*)?", re.I)
_HOST_AND_PORT = re.compile(
    r"[^/]*//(?:[^/?#@]*@)?(?:[\w.-]*\w\.?|\[[\da-f:]+\])(:\d{1,5})?(?![^/?#])"
)
BARE_URL_START = r"(?<![A-Za-z])(?:https?|ftp)://(?=[^\W_])|(?<![^\s*_~(])www\.(?=[^\W_])"
# An escape, a code span, or the end of a link's text.
_LINK_OR_LITERAL = re.compile(r"\\.|(?<!`)(`++).+?(?<!`)\1(?!`)|\](?=\()")
_BARE_URL = re.compile(r"[^ \t\n<]+")
_DOMAIN = re.compile(r"(?:[a-z]+://)?([\w.-]*)")


def decode_entity(entity: str) -> str | None:
    """The text that `&…;` stands for; None if it is no entity, such as `&notit;`."""
    if entity[1] != "#":
        return html5.get(entity[1:])
    code = int(entity[3:-1], 16) if entity[2] in "xX" else int(entity[2:-1])
    if code == ord("\r"):
        return "\n"
    return chr(code) if 0 < code < 0x110000 and not 0xD800 <= code < 0xE000 else "\ufffd"


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: found[1] or decode_entity(found[0]) or found[0], text)


def normal_label(label: str) -> str:
    return " ".join(label.split()).casefold()


def match_inline_target(text: str, at: int) -> tuple[Target, int] | None:
    """`(url "title")` at this position, and where it ends."""
    found = _INLINE.match(text, at)
    if not found:
        return None
    return Target(_unescape(found[1] or found[2] or ""), bool(found[3])), found.end()


def match_definitions(text: str) -> tuple[dict[str, Target], int]:
    """The link definitions that open a paragraph, and where they end."""
    definitions: dict[str, Target] = {}
    at = 0
    while (found := _DEFINITION.match(text, at)) and found[1].strip():
        target = Target(_unescape(found[2] or found[3] or ""), bool(found[4]))
        definitions.setdefault(normal_label(found[1]), target)
        at = found.end()
    return definitions, at


def notion_accepts(url: str) -> bool:
    """One bad link fails a whole request, so only well-formed http(s) counts."""
    # It has to pass again as Notion respells it, or it would not read back as a link.
    return _is_well_formed(url) and survives_notion(url) and _is_well_formed(comparable_url(url))


def _is_well_formed(url: str) -> bool:
    fits = utf16_length(url) <= MAX_TEXT_UNITS
    return bool(fits and _HOST_AND_PORT.match(url) and _WEB_URL.fullmatch(url))


def with_comparable_links(markdown: str) -> str:
    """Inline Markdown, for comparing: each link is spelled one way, and code stays as typed."""
    if "](" not in markdown:
        return markdown
    parts, copied, at = [], 0, 0
    while found := _LINK_OR_LITERAL.search(markdown, at):
        at = found.end()
        link = match_inline_target(markdown, at) if found[0] == "]" else None
        if link and not link[0].titled and notion_accepts(link[0].url):
            parts += [markdown[copied:at], f"({comparable_url(link[0].url)})"]
            copied = at = link[1]
    return "".join(parts) + markdown[copied:]


def bare_url_end(text: str, start: int) -> int | None:
    """Where a URL typed without brackets ends, by GitHub's rules."""
    domain = _DOMAIN.match(text, start, start + 300)
    if not domain or "_" in "".join(domain[1].rstrip("_.").split(".")[-2:]):
        return None
    whole = _BARE_URL.match(text, start)
    assert whole is not None
    end = whole.end()
    unopened = whole[0].count(")") - whole[0].count("(")
    while True:
        last = text[end - 1]
        if last == ")" and unopened > 0:
            unopened -= 1
        elif last == ";":
            entity = re.search(r"&[A-Za-z]+;$", text[max(start, end - 40) : end])
            end -= len(entity[0]) - 1 if entity else 0
        elif last not in "?!.,:*_~'\"":
            return end
        end -= 1


def bare_url_link(text: str) -> str:
    return f"http://{text}" if text.startswith("www.") else text
