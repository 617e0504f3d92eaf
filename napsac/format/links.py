"""Notion page links and ids."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

from napsac.errors import InvalidInput

_ID = re.compile(
    r"(?:^|[^0-9a-f])([0-9a-f]{32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$", re.IGNORECASE
)
_PASTED_URL = re.compile(r"[a-z][a-z0-9+.-]{0,20}://[^\s<>\"'`\])|]+", re.IGNORECASE)
# Quotation marks, brackets and a sentence's punctuation, in any script.
_CLUTTER = re.compile(r"^[^\w/?]++|(?<![\W_])[\W_]++$")
_NOTION_URL = re.compile(r"https?://([\w-]+\.)*notion\.(so|com|site)/", re.IGNORECASE)
_ORIGIN = re.compile(r"[^/]*//[^/?#]*")


def find_page_id(link: str) -> str | None:
    """The dashed id in a link or a bare id, with or without the clutter of a paste."""
    pasted = _PASTED_URL.search(link)
    address = _CLUTTER.sub("", pasted[0] if pasted else link)
    try:
        parts = urlsplit(address.replace("&amp;", "&"))
    except ValueError:
        return None
    # A page opened in peek is named by `p`; the path is then the page behind it.
    for candidate in (*parse_qs(parts.query).get("p", []), unquote(parts.path).rstrip("/ ")):
        if found := _ID.search(candidate[-40:]):
            digits = found[1].replace("-", "").lower()
            return "-".join((digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]))
    return None


def page_id(link: str) -> str:
    found = find_page_id(link)
    if found is None:
        # The text is not repeated: a token pasted in the wrong place must not be printed.
        raise InvalidInput(
            "That is not a Notion page link or id: it must end in 32 hex digits. "
            "In Notion, open the page and choose Share, then Copy link."
        )
    return found


def page_url(identifier: str) -> str:
    return f"https://www.notion.so/{identifier.replace('-', '')}"


def linked_page_id(url: str) -> str | None:
    """The page that a link in a page's text leads to, if it leads into Notion."""
    return find_page_id(url) if _NOTION_URL.match(url) else None


def comparable_url(url: str) -> str:
    """One spelling for all the ways in which Notion may hand back a link."""
    if identifier := linked_page_id(url):
        return page_url(identifier) + "".join(url.partition("#")[1:])
    origin = _ORIGIN.match(url)
    if origin is None:
        return url
    rest = url[origin.end() :]
    return origin[0].lower() + unquote(rest if rest.startswith("/") else f"/{rest}")
