"""What to do with one file, given the page that is at its path. Pure."""

from dataclasses import replace

from napsac.format import dates
from napsac.markdown.document import Document, join
from napsac.markdown.respelling import altered_lines
from napsac.pack import provenance
from napsac.pack.importing.found import SourceFile
from napsac.pack.plans import WRITING, Action, Item
from napsac.store.starter import STARTER, is_starter
from napsac.store.tree import Page
from napsac.text.plain import plural, shorten
from napsac.text.secrets import redacted

_LONGEST_QUOTE = 80


def item_for(file: SourceFile, action: Action, reason: str = "") -> Item:
    reasons = [reason, file.reason]
    header = provenance.stamped(file.header, file.original_name, provenance.UNFINISHED)
    is_undated = not dates.read_day(header.word("updated"))
    if action in WRITING and is_undated and dates.counts_days(header.word("ttl")):
        reasons.append("its ttl counts from today, as `updated` gives no date")
    said = "; ".join(filter(None, reasons))
    return Item(source=file.name, path=file.path, action=action, reason=said)


def judge(file: SourceFile, pages: list[Page], there: Document | None, overwrite: bool) -> Item:
    """What to do with a file, given the pages at its path and what the first of them holds."""
    file = file.meant_for(there)
    if len(pages) > 1:
        links = " and ".join(page.url for page in pages)
        return item_for(file, "conflict", f"{links} have one title; merge them in Notion")
    if there is None:
        return item_for(file, "create")
    if is_starter(there):
        return item_for(file, "create", "in place of the starter page")
    if there.header.word(provenance.IMPORTED) == provenance.UNFINISHED:
        if provenance.holds_only(there, _written_on_the_way(file)):
            return item_for(file, "finish", "an earlier run stopped in this page")
    elif file.is_held_by(there):
        altered = alteration(file, there)
        return item_for(file, "fail", altered) if altered else item_for(file, "unchanged")
    if overwrite:
        return item_for(file, "overwrite", f"{pages[0].url} has other content")
    remedy = "--into DIR keeps both, and --overwrite replaces it"
    return item_for(file, "conflict", f"{pages[0].url} has other content; {remedy}")


def alteration(file: SourceFile, there: Document) -> str | None:
    """What is wrong, if the page does not give back the source's own characters."""
    lines = altered_lines(join(file.header, file.body), there.text)
    if not lines:
        return None
    first = shorten(redacted(lines[0].strip()), _LONGEST_QUOTE)
    remedy = "put it in a code block and use --overwrite"
    return f"on its page, but with {plural(len(lines), 'line')} altered, from: {first}; {remedy}"


def _written_on_the_way(file: SourceFile) -> list[Document]:
    texts = (one.text(provenance.UNFINISHED) for one in (file, replace(file, body="")))
    return [Document.from_text(text) for text in (*texts, STARTER)]
