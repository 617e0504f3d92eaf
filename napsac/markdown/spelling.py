"""The ways to spell styled text in Markdown, from plainest to safest."""

import re
from typing import Literal, NamedTuple
from urllib.parse import quote

from napsac.format.addresses import comparable_url
from napsac.markdown import link_syntax as links
from napsac.markdown.inline_parser import STYLE_TAGS, ticks_for
from napsac.markdown.literal_marks import PLAIN_BACKSLASHES
from napsac.markdown.runs import CODE, SOURCE, VERBATIM, Run, Style, text_of

Escapes = Literal["none", "likely", "all"]


class _Link(NamedTuple):
    url: str


# Whatever has an opening and a closing mark.
_Layer = Style | _Link


class Spelling(NamedTuple):
    escapes: Escapes
    marks: dict[Style, tuple[str, str]]
    bare_urls: bool = False
    spared: str = ""  # characters that go unescaped all the same
    links_outermost: bool = False  # `[**a:**](u)b` is bold, where `**[a:](u)**b` is not


_STARS = {Style.STRIKE: ("~~", "~~"), Style.BOLD: ("**", "**"), Style.ITALIC: ("*", "*")}
_UNDERSCORES = _STARS | {Style.ITALIC: ("_", "_")}
_TAGS = {style: (f"<{name}>", f"</{name}>") for style, name in STYLE_TAGS.items()}
SPELLINGS = (
    Spelling("none", _STARS, bare_urls=True),
    Spelling("none", _STARS),
    Spelling("none", _UNDERSCORES, bare_urls=True),
    Spelling("none", _UNDERSCORES | {Style.BOLD: ("__", "__")}, bare_urls=True),
    Spelling("none", _STARS, links_outermost=True),
    Spelling("likely", _STARS, bare_urls=True),
    Spelling("likely", _STARS),
    Spelling("likely", _UNDERSCORES),
    Spelling("likely", _TAGS),
    Spelling("all", _STARS),
    Spelling("all", _TAGS),
)
# Leads each line of kept source, which no backslash may be put into. Never in real text.
KEPT = "\0"

_LIKELY = re.compile(
    rf"(?P<harmless>(?:{links.BARE_URL_START})[^\s<]*[^\s<*_~\\]"
    r"|(?<=[^\W_])(?:_++|\*)(?=[^\W_])|(?<= )(?:\*++|_++|~++)(?= )|(?<=[^~])~(?=[^~])"
    rf"|{PLAIN_BACKSLASHES})"
    rf"|\\(?=[{links.PUNCTUATION}\n]|\Z)|[`*_~]"
    r"|<(?=[A-Za-z/!?]|[^\s<>@]{1,64}@)|&(?=#?\w{1,32};)"
)
_ALL = re.compile(rf"(?P<harmless>{PLAIN_BACKSLASHES})|[\\`*_~<&]|:(?=//)|(?<=www)\.")
# A byte-order mark would be dropped at the start of a file.
_INVISIBLE = re.compile("[\x01-\x08\x0b-\x1f\x7f-\x9f\ufeff]")


def is_space(run: Run) -> bool:
    return not run.styles & VERBATIM and run.text.isspace()


def spell(pieces: list[Run], spelling: Spelling, *, has_references: bool, enclosed: bool) -> str:
    """White space at the edge of a run must be a piece of its own."""
    whole = text_of(pieces)
    brackets = spelling.escapes == "all" or (
        spelling.escapes == "likely" and (has_references or "](" in whole)
    )
    out: list[str] = []
    opened: list[_Layer] = []

    def add(text: str) -> None:
        if out and out[-1].endswith("!") and text.lstrip(KEPT).startswith("["):
            out[-1] = f"{out[-1][:-1]}\\!"  # or the link would be an image
        out.append(text)

    def close(keep: int) -> None:
        while len(opened) > keep:
            add(_marks(opened.pop(), spelling)[1])

    for piece, reach in zip(pieces, _reaches(pieces), strict=True):
        close(next((at for at, layer in enumerate(opened) if layer not in reach), len(opened)))
        link = _Link(piece.link or "")
        is_whole_link = link not in opened and reach.get(link) == 1
        is_outermost = spelling.links_outermost and link in reach and len(reach) > 1
        autolink = _autolink(piece, spelling) if is_whole_link and not is_outermost else None
        layers = reversed(reach) if is_outermost else iter(reach)
        for layer in sorted(layers, key=reach.__getitem__, reverse=True):
            # No emphasis can start at a space, and no link is made of space alone.
            unmarked = is_space(piece)
            if layer == link:
                unmarked = bool(autolink) or (is_whole_link and is_space(piece))
            if layer not in opened and not unmarked:
                opened.append(layer)
                add(_marks(layer, spelling)[0])
        add(autolink or _text(piece, spelling, brackets, enclosed or link in opened))
    close(0)
    return "".join(out)


def _marks(layer: _Layer, spelling: Spelling) -> tuple[str, str]:
    return (
        ("[", f"]({write_url(layer.url)})") if isinstance(layer, _Link) else spelling.marks[layer]
    )


def _reaches(pieces: list[Run]) -> list[dict[_Layer, int]]:
    """For each piece, over how many pieces each of its layers goes on. The longest opens first."""
    reaches: list[dict[_Layer, int]] = [{}]
    for _, styles, link in reversed(pieces):
        layers: list[_Layer] = [style for style in _STARS if style in styles]
        layers += [_Link(link)] if link else []
        reaches.append({layer: reaches[-1].get(layer, 0) + 1 for layer in layers})
    return list(reversed(reaches[1:]))


def _autolink(piece: Run, spelling: Spelling) -> str | None:
    url = links.bare_url_link(piece.text)
    if piece.styles & VERBATIM or comparable_url(url) != comparable_url(piece.link or ""):
        return None
    if spelling.bare_urls:
        return piece.text
    fits_angles = url == piece.text and links.notion_accepts(url) and not re.search("[<>]", url)
    return f"<{url}>" if fits_angles and not links.ENTITY.search(url) else None


def encode_spaces(url: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]", lambda found: quote(found[0]), url)


def write_url(url: str) -> str:
    url = encode_spaces(url).replace("<", "%3C")
    if links.match_inline_target(f"({url})", 0) == (links.Target(url, False), len(url) + 2):
        return url
    return re.sub(r"[\\()]|&(?=#?\w+;)", r"\\\g<0>", url)


def _text(piece: Run, spelling: Spelling, brackets: bool, linked: bool) -> str:
    def escaped(found: re.Match[str]) -> str:
        return found[0] if found["harmless"] or found[0] in spelling.spared else f"\\{found[0]}"

    text, escapes = piece.text, spelling.escapes
    if piece.styles & SOURCE:
        return KEPT + text.replace("\n", f"\n{KEPT}")
    if piece.styles & CODE:
        return _code_span(text)
    if escapes == "none" and linked and not _balanced(text):
        escapes = "likely"
    if escapes == "all" or (escapes == "likely" and linked and "://" in text):
        text = _ALL.sub(escaped, text)
    elif escapes == "likely":
        text = _LIKELY.sub(escaped, text)
    if "[" not in spelling.spared and (brackets or (linked and escapes != "none")):
        text = text.replace("[", "\\[")
        text = text.replace("]", "\\]") if linked else text
    return _INVISIBLE.sub(lambda found: f"&#{ord(found[0])};", text)


def _code_span(code: str) -> str:
    ticks = ticks_for(code)
    padded = "`" in (code[0], code[-1]) or (code[0] == code[-1] == " " and code.strip(" "))
    return f"{ticks} {code} {ticks}" if padded else f"{ticks}{code}{ticks}"


def _balanced(text: str) -> bool:
    return re.fullmatch(r"(?:[^\[\]]++|\[[^\[\]]*+\])*+(?<!\\)", text) is not None
