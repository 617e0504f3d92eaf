"""The text in a reply of the page Markdown endpoint, in either of Notion's dialects."""

import html
import re

from napsac.format.header import Header, read_quotes, read_tags_paragraph, split_frontmatter

_TAGS = (
    "b|i|s|u|p|span|quote|callout|toggle|details|summary|columns?|table|tr|td|th|col|colgroup|"
    "page|database|mention(?:-[a-z-]+)?|date|bookmark|embed|unknown|empty-block|h[1-4]|li|ul|ol|"
    "synced[_-]block(?:[_-]reference)?|file|image|video|audio|pdf|tabs?|caption|equation|"
    "table[_-]of[_-]contents|meeting-notes"
)
_MARKUP = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|<code>(?P<tagged>.{0,4000}?)</code>"
    r"|(?P<ticks>`++)(?P<code>.{1,4000}?)(?P=ticks)"
    r"|(?P<break><br ?/?>|\\$)"
    rf'|</?(?P<tag>{_TAGS})(?P<attributes>(?: [\w-]+="[^"]*")*) ?/?>'
    r'| ?\{(?:color|toggle)="[^{}]*"\}|(?<!\s)(?:\*+|~~)|(?:\*+|~~)(?!\s)'
    r"|(?P<entity>&(?:lt|gt|amp|quot|nbsp|#\d+|#x[0-9a-fA-F]+);)"
)
_SHOWN_ATTRIBUTE = re.compile(r' (?:source|start|end|icon)="([^"]*)"')
_URL_ATTRIBUTE = re.compile(r' url="([^"]*)"')
_FENCE = re.compile(r"[\s>]*(`{3,}|~{3,})([^`]*)$")


def read_page_markdown(markdown: str) -> tuple[Header, str]:
    """The header, and the rest as a person reads it: no tags, escapes or emphasis marks."""
    lines = []
    fence = ""
    for line in markdown.split("\n"):
        found = _FENCE.match(line)
        if fence:
            closes = found and found[1].startswith(fence) and not found[2].strip()
            fence = "" if closes else fence
        elif found:
            fence = found[1]
        else:
            line = _MARKUP.sub(_plain, line)
        lines += [line] if line.strip() else []
    header, taken = _header(lines)
    return header or Header(), "\n".join(lines[taken:])


def _plain(found: re.Match[str]) -> str:
    if found["break"]:
        return "\n"
    if found["entity"]:
        return html.unescape(found["entity"])
    if found["tag"]:
        # A page's own address is noise; a bookmark's is its text.
        is_link = found["tag"] in ("bookmark", "embed", "unknown")
        urls = _URL_ATTRIBUTE.findall(found["attributes"]) if is_link else []
        return " ".join(urls + _SHOWN_ATTRIBUTE.findall(found["attributes"]))
    return found["escaped"] or found["tagged"] or found["code"] or ""


def _header(lines: list[str]) -> tuple[Header | None, int]:
    if not lines:
        return None, 0
    if fence := _FENCE.match(lines[0]):
        end = next((at for at, line in enumerate(lines) if at and line.strip() == fence[1]), 0)
        header, rest = split_frontmatter("\n".join(lines[1:end]))
        return (header, end + 1) if header and not rest else (None, 0)
    if header := read_tags_paragraph(lines[0]):
        return header, 1
    end = next((at for at, line in enumerate(lines) if not line.startswith(">")), len(lines))
    # Notion turns an address in a header into a link to itself.
    return read_quotes([re.sub(r"\[([^\[\]]+)\]\(\S+\)", r"\1", line[1:]) for line in lines[:end]])
