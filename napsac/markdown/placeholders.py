"""Short stand-ins for blocks that Markdown has no form for."""

from napsac.format.addresses import page_url
from napsac.markdown.blocks import body_of, kind_of
from napsac.markdown.link_syntax import notion_accepts
from napsac.markdown.runs import PLAIN, Block, Run, cleaned, plain_text

_NOUNS = {"child_page": "subpage", "child_database": "database"}


def placeholder(block: Block) -> Run:
    """It never holds an uploaded file's URL, which changes on every read."""
    kind, body = kind_of(block), body_of(block)
    url = body.get("url") or (body.get("external") or {}).get("url")
    if kind == "link_to_page":
        target = body.get("page_id") or body.get("database_id")
        return Run("Linked page", PLAIN, page_url(target) if target else None)
    if kind in ("bookmark", "embed", "link_preview") and url:
        return Run(url, PLAIN, url if notion_accepts(url) else None)
    noun = str(body.get("block_type") or _NOUNS.get(kind, kind)).replace("_", " ").capitalize()
    title = body.get("title") or body.get("name") or body.get("rich_text") or ""
    title = plain_text(title) if isinstance(title, list) else cleaned(str(title))
    title = " ".join(title.split())
    label = f"{noun}: {title}" if title else noun
    return Run(label, PLAIN, url) if isinstance(url, str) and url else Run(f"[{label}]")
