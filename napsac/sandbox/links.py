"""What Notion does to a link: it refuses a host that a browser would, and respells the rest.

The respelling is that of Node's `url.format(url.parse(link, true))`, with the query rebuilt.
"""

import re
from urllib.parse import parse_qs, quote, unquote

import ada_url

_PARTS = re.compile(
    r"(?P<scheme>https?)://(?:(?P<user>[^/?#]*)@)?(?P<host>\[[^/?#]*\]|[^/?#:]*)(?P<port>[^/?#]*)"
    r"(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?(?P<fragment>#.*)?",
    re.IGNORECASE | re.DOTALL,
)
_ALWAYS_ESCAPED = re.compile(r"""[\t\n\r "'<>\\^`{|}]""")
_ARRAY_INDEX = re.compile(r"0|[1-9][0-9]{0,8}")
_UNESCAPED_MARKS = "!'()*"


def is_valid(url: str) -> bool:
    # A browser's address bar would mend a space or a missing slash. Notion does not.
    parts = _PARTS.fullmatch(url)
    if not (parts and parts["host"] and ada_url.check_url(url)) or re.search(r"[\s\x00-\x1f]", url):
        return False
    parsed = ada_url.URL(url)
    # A label that is still encoded after decoding is not real Punycode, and Node refuses it.
    labels = ada_url.idna.decode(parsed.hostname).split(".")
    return parsed.port != "0" and not any(label.startswith("xn--") for label in labels)


def respelled(url: str) -> str:
    """What only a person can make in the app, such as a `mailto:` link, stays as it is."""
    parts = _PARTS.fullmatch(url)
    if parts is None or not is_valid(url):
        return url
    user = quote(unquote(parts["user"]), safe=":" + _UNESCAPED_MARKS) + "@" if parts["user"] else ""
    host = ada_url.idna.encode(parts["host"]).decode()
    origin = f"{parts['scheme'].lower()}://{user}{host}{parts['port']}"
    path = _escaped(parts["path"].replace("\\", "/")) or "/"
    return origin + path + _query(parts["query"] or "") + _escaped(parts["fragment"] or "")


def _escaped(text: str) -> str:
    return _ALWAYS_ESCAPED.sub(lambda found: quote(found[0]), text)


def _query(query: str) -> str:
    values = parse_qs(query, keep_blank_values=True)
    # A JavaScript object lists the keys that are whole numbers first.
    numbers = sorted(filter(_ARRAY_INDEX.fullmatch, values), key=int)
    pairs = [
        f"{quote(key, safe=_UNESCAPED_MARKS)}={quote(value, safe=_UNESCAPED_MARKS)}"
        for key in dict.fromkeys([*numbers, *values])
        for value in values[key]
    ]
    return "?" + "&".join(pairs) if pairs else ""
