"""Links that outlive their pages' ids. In a backup, a link names a file of the zip. Pure."""

import re
from collections.abc import Container, Mapping
from typing import Any

from napsac.format.addresses import find_page_id, linked_page_id, page_url
from napsac.markdown.blocks import body_of, kind_of
from napsac.markdown.document import Document
from napsac.markdown.runs import Run, to_rich_text

_PAGE_URL = re.compile(
    r"https?://(?:[\w-]+\.){0,3}notion\.(?:so|com|site)/[\w%/.~-]{0,300}?"
    r"(?:[0-9a-f]{32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?![\w-])"
)
_FILE_LINK = re.compile(r"napsac:([^\s.:]{1,600}\.md)")
# Where a page itself says `napsac:a/b.md`, the backup has one more colon, and so no link.
_TYPED_SCHEME = re.compile(r"napsac:(?=:*+[^\s.:]{1,600}\.md)")
_ESCAPED_SCHEME = re.compile(r"napsac::(?=:*+[^\s.:]{1,600}\.md)")


def to_file_links(text: str, file_of: Mapping[str, str]) -> str:
    """`file_of` gives the name in the zip by page id. Links to other pages stay."""

    def file_link(url: re.Match[str]) -> str:
        file = file_of.get(find_page_id(url[0]) or "")
        return f"napsac:{file}" if file else url[0]

    return _PAGE_URL.sub(file_link, _TYPED_SCHEME.sub("napsac::", text))


def has_file_links(text: str, files: Container[str]) -> bool:
    return any(file in files for file in _FILE_LINK.findall(text))


def to_page_links(text: str, id_of: Mapping[str, str]) -> str:
    def page_link(link: re.Match[str]) -> str:
        return page_url(id_of[link[1]]) if link[1] in id_of else link[0]

    return _ESCAPED_SCHEME.sub("napsac:", _FILE_LINK.sub(page_link, text))


def with_linked_header(document: Document, id_by_title: Mapping[str, str]) -> Document:
    """Wherever the header says one of these titles, it links to that page."""
    if not id_by_title or [kind_of(block) for block in document.header_blocks] != ["quote"]:
        return document
    titles = "|".join(map(re.escape, sorted(id_by_title, key=len, reverse=True)))
    parts = re.split(rf"(?<![\w/-])({titles})(?![\w/-])", "\n".join(document.header.lines))
    runs = [
        Run(part, link=page_url(id_by_title[part]) if part in id_by_title else None)
        for part in parts
    ]
    (block,) = document.header_blocks
    linked = {**block, "quote": {**body_of(block), "rich_text": to_rich_text(runs)}}
    return Document(document.frontmatter, [linked], document.body_blocks)


def with_mentions(request: Any, title_of: Mapping[str, str]) -> Any:
    """A part of a request, in which each link that shows its page's title is a mention again."""
    if isinstance(request, list):
        return [with_mentions(part, title_of) for part in request]
    if not isinstance(request, dict):
        return request
    if request.get("type") != "text":
        return {key: with_mentions(part, title_of) for key, part in request.items()}
    url = (request["text"].get("link") or {}).get("url", "")
    page_id = linked_page_id(url)
    if page_id is None or "#" in url or title_of.get(page_id) != request["text"]["content"]:
        return request
    styles = {"annotations": request["annotations"]} if "annotations" in request else {}
    return {"type": "mention", "mention": {"page": {"id": page_id}}, **styles}
