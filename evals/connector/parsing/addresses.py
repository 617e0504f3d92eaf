"""Page ids in URLs and in tool arguments."""

import re

from napsac.sandbox.fields import dashed
from napsac.sandbox.refusals import invalid

_ID = r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"
_SITE = r"https?://(?:[\w-]+\.)?notion\.(?:so|com|site)/"
_ADDRESS = re.compile(rf"(?:{_SITE}[^?#]*?)?({_ID})/?(?:[?#].*)?", re.IGNORECASE)


def find_id(address: str) -> str | None:
    match = _ADDRESS.fullmatch(address.strip())
    return dashed(match[1]) if match else None


def require_id(address: str) -> str:
    page_id = find_id(address)
    if page_id is None:
        raise invalid(f'"{address}" is not a Notion page URL or ID.')
    return page_id
