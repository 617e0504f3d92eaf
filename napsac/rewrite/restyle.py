"""Carrying what Markdown cannot say into edited text: mentions, equations, colour, underline."""

import re
from difflib import SequenceMatcher
from itertools import accumulate, groupby
from typing import Any

from napsac.format.addresses import comparable_url
from napsac.markdown.inline_writer import write_inline
from napsac.markdown.link_syntax import with_comparable_links
from napsac.markdown.runs import (
    EMPHASIS,
    MAX_ITEMS,
    RichText,
    Run,
    Style,
    from_rich_text,
    run_of,
    text_of,
    to_rich_text,
)

_Look = tuple[tuple[str, Any], ...]
_TOKEN = re.compile(r"\w+|\W", re.DOTALL)
_LINE = re.compile(r"[^\n.]+|[\n.]")
# Comparing word by word is quadratic, so long text is compared by lines and sentences.
_MAX_WORDWISE_LENGTH = 40_000
_WRITABLE_MENTIONS = {
    "user": ("id",),
    "page": ("id",),
    "database": ("id",),
    "custom_emoji": ("id",),
    "date": ("start", "end", "time_zone"),
}


def restyle(old: RichText, new: RichText) -> RichText:
    """The new text, dressed as the old one was wherever the words are the same."""
    new = _with_old_emphasis(old, new)
    if not any(_look(item) or _atom(item) for item in old):
        return new
    old_runs, new_runs = list(map(run_of, old)), list(map(run_of, new))
    old_text, new_text = ("".join(run.text for run in runs) for runs in (old_runs, new_runs))
    looks = [_look(item) for item, run in zip(old, old_runs, strict=True) for _ in run.text]
    origins = _origins(old_text, new_text)
    chars = [run._replace(text=char) for run in new_runs for char in run.text]

    atoms: dict[int, dict[str, Any]] = {}
    owners = [-1] * len(new_text)
    starts = accumulate((len(run.text) for run in old_runs), initial=0)
    for item, run, old_start in zip(old, old_runs, starts, strict=False):
        if not (atom := _atom(item)):
            continue
        places = [
            found.start()
            for found in re.finditer(rf"(?<!\w){re.escape(run.text)}(?!\w)", new_text)
            if max(owners[found.start() : found.end()]) < 0
            and comparable_url(chars[found.start()].link or "") == comparable_url(run.link or "")
        ]
        if places:
            start = next((at for at in places if origins[at] == old_start), places[0])
            atoms[start] = atom
            owners[start : start + len(run.text)] = [start] * len(run.text)

    def dress(at: int) -> tuple[int, object, _Look]:
        source = owners[at] if owners[at] >= 0 else at
        return owners[at], chars[source][1:], looks[origins[source]] if looks else ()

    items: RichText = []
    for (owner, _, look), group in groupby(range(len(new_text)), key=dress):
        span = list(group)
        for item in to_rich_text([chars[span[0]]._replace(text=new_text[span[0] : span[-1] + 1])]):
            annotations = dict(look) | item.get("annotations", {})
            items.append(
                atoms.get(owner, item) | ({"annotations": annotations} if annotations else {})
            )
    return items if len(items) <= MAX_ITEMS and _says(items) == _says(new) else new


def _with_old_emphasis(old: RichText, new: RichText) -> RichText:
    """Italics inside a word read as `a*b*c`, which new text takes for the asterisks themselves."""
    old_runs, runs = from_rich_text(old), from_rich_text(new)
    new_text, old_text = text_of(runs), text_of(old_runs)
    if "*" not in new_text:
        return new
    restored = runs
    for styled in old_runs:
        stars = "**" if Style.BOLD in styled.styles else ""
        stars += "*" if Style.ITALIC in styled.styles else ""
        spelled = f"{stars}{styled.text.strip()}{stars}"
        if stars and spelled in new_text and spelled not in old_text:
            restored = [part for run in restored for part in _emphasised(run, spelled, styled)]
    items = to_rich_text(restored)
    return items if len(items) <= MAX_ITEMS and _says(items) == _says(new) else new


def _emphasised(run: Run, spelled: str, styled: Run) -> list[Run]:
    before, found, after = run.text.partition(spelled)
    if not found or run.styles:
        return [run]
    middle = Run(styled.text.strip(), styled.styles & EMPHASIS, run.link)
    return [run._replace(text=before), middle, run._replace(text=after)]


def _says(items: RichText) -> str:
    return with_comparable_links(write_inline(from_rich_text(items), {}))


def _origins(old: str, new: str) -> list[int]:
    """For each new character, the old one that it is, replaces or follows."""
    token = _TOKEN if len(old) + len(new) <= _MAX_WORDWISE_LENGTH else _LINE
    old_tokens, new_tokens = token.findall(old), token.findall(new)
    old_at, new_at = ([0, *accumulate(map(len, tokens))] for tokens in (old_tokens, new_tokens))
    origins: list[int] = []
    for tag, i, _, j, j_end in SequenceMatcher(None, old_tokens, new_tokens).get_opcodes():
        length = new_at[j_end] - new_at[j]
        if tag == "equal":
            origins += range(old_at[i], old_at[i] + length)
        else:
            origins += [max(0, old_at[i] - (tag == "insert"))] * length
    return origins


def _look(item: dict[str, Any]) -> _Look:
    annotations = item.get("annotations") or {}
    pairs = ((key, annotations.get(key)) for key in ("color", "underline"))
    return tuple((key, value) for key, value in pairs if value and value != "default")


def _atom(item: dict[str, Any]) -> dict[str, Any] | None:
    """A mention or an equation as a request spells it, if a request can."""
    if "equation" in item:
        return {"type": "equation", "equation": {"expression": item["equation"]["expression"]}}
    kind = (item.get("mention") or {}).get("type")
    shown = run_of(item).text
    # A page that the token cannot see reads as "Untitled", and mentioning it would be refused.
    if kind not in _WRITABLE_MENTIONS or shown in ("", "Untitled"):
        return None
    target = item["mention"][kind]
    fields = {key: target[key] for key in _WRITABLE_MENTIONS[kind] if target.get(key)}
    return {"type": "mention", "mention": {"type": kind, kind: fields}, "plain_text": shown}
