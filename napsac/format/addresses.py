"""Notion page links and ids, and what Notion does to other links."""

import re
from functools import lru_cache
from operator import itemgetter
from urllib.parse import parse_qs, parse_qsl, quote, unquote, unquote_to_bytes, urlencode, urlsplit

import ada_url

from napsac.errors import InvalidInput

_ID = re.compile(
    r"(?:^|[^0-9a-f])([0-9a-f]{32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$", re.IGNORECASE
)
_PASTED_URL = re.compile(r"[a-z][a-z0-9+.-]{0,20}://[^\s<>\"'`\])|]+", re.IGNORECASE)
# Quotation marks, brackets and a sentence's punctuation, in any script.
_CLUTTER = re.compile(r"^[^\w/?]++|(?<![\W_])[\W_]++$")
_NOTION_URL = re.compile(r"https?://([\w-]+\.)*notion\.(so|com|site)/", re.IGNORECASE)
_STRAY_PERCENT = re.compile(r"%(?![0-9a-fA-F]{2})")
_KEEP_BYTES = "surrogateescape"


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


@lru_cache(maxsize=4096)
def comparable_url(url: str) -> str:
    """One spelling for all the ways in which Notion may hand back a link.

    Notion is reported to parse each link and write it again: `?raw` comes back as `?raw=`, `+`
    as `%20`, repeated keys grouped, and a host in punycode.
    """
    parsed = _as_a_browser_reads(url)
    if parsed is None:
        return url
    address, _, fragment = parsed.href.partition("#")
    fragment = f"#{_evenly_escaped(fragment)}" if fragment else ""
    if identifier := linked_page_id(address):
        return page_url(identifier) + fragment
    user = quote(unquote_to_bytes(f"{parsed.username}:{parsed.password}"), safe=":").rstrip(":")
    origin = f"{parsed.protocol}//{user}{'@' if user else ''}{parsed.host}"
    path = "/".join(map(_evenly_escaped, parsed.pathname.split("/")))
    pairs = parse_qsl(parsed.search[1:], keep_blank_values=True, errors=_KEEP_BYTES)
    # The order of one key's values can matter; the order of the keys does not.
    query = urlencode(sorted(pairs, key=itemgetter(0)), quote_via=quote, errors=_KEEP_BYTES)
    return origin + path + (f"?{query}" if query else "") + fragment


def survives_notion(url: str) -> bool:
    """Whether Notion would take a web address, and give back one that means the same.

    It refuses a host that a browser would, such as `10.0.0.256`. In the parts that it decodes,
    it would garble escapes that are not UTF-8 (`?q=%E9`), and letters beside a stray percent sign.
    """
    parsed = _as_a_browser_reads(url)
    if parsed is None or parsed.port == "0" or _has_invalid_punycode(parsed.hostname):
        return False
    if _STRAY_PERCENT.search(parsed.search) and not url.isascii():
        return False
    try:
        unquote(f"{parsed.username}:{parsed.password}{parsed.search}", errors="strict")
    except UnicodeDecodeError:
        return False
    return True


def _has_invalid_punycode(host: str) -> bool:
    """Some browsers let it pass, but Node, whose parser Notion seems to use, does not."""
    labels = ada_url.idna.decode(host).split(".")
    return any(label.startswith("xn--") for label in labels)


def _as_a_browser_reads(url: str) -> ada_url.URL | None:
    try:
        parsed = ada_url.URL(url)
    except ValueError:
        return None
    return parsed if parsed.protocol in ("http:", "https:") else None


def _evenly_escaped(text: str) -> str:
    """Escapes that change no meaning are all spelled one way."""
    return quote(unquote_to_bytes(text), safe="!$&()*+,;=")
