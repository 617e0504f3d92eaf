"""The six commands of Anthropic's memory tool, with the replies that Claude is used to."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from napsac.agents import names
from napsac.agents.advice import Advice, Refusal
from napsac.agents.folder import REMEDY, Folder
from napsac.agents.shown import Shown
from napsac.errors import Conflict
from napsac.format.header import split_frontmatter
from napsac.markdown.link_syntax import with_comparable_links
from napsac.markdown.respelling import find_passage, respelled
from napsac.memory.api import Memory
from napsac.store.index.survey import Survey
from napsac.store.session import Session, writing

ADVICE = Advice({}, listing=f"a view of {names.ROOT}", reading="view")

_LISTING_DEPTH = 2
_SNIPPET_MARGIN = 2
_MOST_PLACES_NAMED = 100
# A size would cost a request for every file, at the start of every conversation.
_NO_SIZE = "-"


@dataclass(frozen=True)
class _Draft:
    """Markdown as the model wrote it, which its page may spell a little differently."""

    text: str
    as_stored: str
    viewed_since: bool = False


@dataclass
class _Edit:
    folder: Folder
    reply: str = ""


class Commands:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._drafts: dict[str, _Draft] = {}  # by page id
        self._shown = Shown()

    def view(self, path: str, view_range: list[int] | None) -> str:
        name = names.checked_name(path)
        survey = Survey.take(self._memory.workspace)
        folder = Folder(Session(survey, dry_run=True))
        if name not in folder.files and folder.is_directory(name):
            entries = [f"{_NO_SIZE}\t{entry}" for entry in (path, *_entries(folder, name))]
            heading = (
                f"Here're the files and directories up to {_LISTING_DEPTH} levels deep in {path}, "
                "excluding hidden items:"
            )
            return "\n".join([heading, *entries])
        text = folder.contents(name).text
        page_id = folder.files[name].id
        self._shown.saw(page_id, folder.contents(name).sha)
        if draft := self._drafts.get(page_id):
            self._drafts[page_id] = replace(draft, viewed_since=True)
        first, last = view_range if view_range and len(view_range) == 2 else (1, -1)
        lines = _numbered(text, first, None if last == -1 else last)
        return f"Here's the content of {path} with line numbers:\n{lines}"

    def create(self, path: str, text: str) -> str:
        name = names.checked_name(path)
        with self._editing(path) as edit:
            edit.folder.create(name, text)
            self._remember(edit.folder, name, text, sha_before=None)
            edit.reply = f"File created successfully at: {path}"
        return edit.reply

    def str_replace(self, path: str, old: str, new: str) -> str:
        name = names.checked_name(path)
        with self._editing(path) as edit:
            spellings = self._spellings(edit.folder, name)
            text = next((one for one in spellings if old in one), spellings[0])
            if old not in text and names.is_markdown(name):
                old, new = _as_the_page_spells(text, old, new)
            _require_once(path, text, old)
            changed = text.replace(old, new)
            self._rewrite(edit.folder, name, changed)
            line = text.count("\n", 0, text.index(old)) + 1
            edit.reply = (
                "The memory file has been edited. Here is the snippet showing the change "
                "(with line numbers):\n"
            ) + _numbered(changed, line - _SNIPPET_MARGIN, line + _SNIPPET_MARGIN)
        return edit.reply

    def insert(self, path: str, after_line: int, addition: str) -> str:
        name = names.checked_name(path)
        with self._editing(path) as edit:
            text = self._spellings(edit.folder, name)[0]
            # A line's number means nothing in a text that the model has not seen.
            self._require_as_shown(edit.folder, name)
            lines = text.removesuffix("\n").split("\n") if text else []
            if not 0 <= after_line <= len(lines):
                raise Refusal(
                    f"Invalid `insert_line` parameter: {after_line}. "
                    f"It should be within the range [0, {len(lines)}]."
                )
            if after_line == 0 and names.is_markdown(name):
                # Below other text, frontmatter would be saved as a heading.
                after_line = text.removesuffix(split_frontmatter(text)[1]).count("\n")
            lines.insert(after_line, addition.rstrip("\n"))
            changed = "\n".join(lines).removesuffix("\n") + "\n"
            self._rewrite(edit.folder, name, changed)
            edit.reply = f"The file {path} has been edited."
        return edit.reply

    def delete(self, path: str) -> str:
        name = names.checked_name(path)
        if name == names.ROOT:
            raise Refusal(f"{names.ROOT} itself cannot be deleted. Name a path inside it.")
        with self._editing(f"Deleting {path}") as edit:
            edit.folder.finish_deleting()
            # Deleting a file and creating it again is this tool's way to rewrite it.
            for file in edit.folder.files_meant_by(name):
                self._require_as_shown(edit.folder, file)
            edit.folder.delete(name)
            edit.reply = f"Successfully deleted {path}"
        return edit.reply

    def rename(self, old_path: str, new_path: str) -> str:
        old, new = names.checked_name(old_path), names.checked_name(new_path)
        with self._editing(f"Renaming {old_path}") as edit:
            edit.folder.rename(old, new)
            edit.reply = f"Successfully renamed {old_path} to {new_path}"
        return edit.reply

    def clear(self) -> str:
        with self._editing("Clearing the memory") as edit:
            edit.folder.finish_deleting()
            edit.folder.delete(names.ROOT)
            edit.reply = "All memory cleared"
        return edit.reply

    @contextmanager
    def _editing(self, subject: str) -> Iterator[_Edit]:
        """One write, from reading to saving. Its warnings are added to the reply at the end."""
        with writing(self._memory.workspace, subject, remedy=REMEDY) as session:
            edit = _Edit(Folder(session))
            yield edit
        if session.warning:
            edit.reply += f"\nWarning: {session.warning}"

    def _require_as_shown(self, folder: Folder, name: str) -> None:
        shown = self._shown.sha_of(folder.files[name].id)
        if shown and shown != folder.contents(name).sha:
            raise Conflict(f"{name} has changed since you saw it, so nothing was done.")

    def _rewrite(self, folder: Folder, name: str, text: str) -> None:
        sha_before = folder.contents(name).sha
        folder.rewrite(name, text)
        self._remember(folder, name, text, sha_before)

    def _remember(self, folder: Folder, name: str, text: str, sha_before: str | None) -> None:
        self._shown.edited(folder.files[name].id, sha_before, folder.contents(name).sha)
        if names.is_markdown(name):
            stored = with_comparable_links(folder.contents(name).text)
            self._drafts[folder.files[name].id] = _Draft(text, stored)

    def _spellings(self, folder: Folder, name: str) -> list[str]:
        """The file as the model may know it. Line numbers mean the first, which it saw last."""
        stored = folder.contents(name).text
        draft = self._drafts.get(folder.files[name].id) if names.is_markdown(name) else None
        if draft is None or draft.as_stored != with_comparable_links(stored):
            return [stored]
        return [stored, draft.text] if draft.viewed_since else [draft.text, stored]


def _entries(folder: Folder, directory: str) -> list[str]:
    """Directories end in a slash, and are followed by what they hold."""
    entries = set()
    for name in folder.names_inside(directory):
        segments = name.removeprefix(f"{directory}/").split("/")
        for depth, segment in enumerate(segments[:_LISTING_DEPTH], 1):
            if segment.startswith("."):
                break
            slash = "/" if depth < len(segments) else ""
            entries.add("/".join([directory, *segments[:depth]]) + slash)
    return sorted(entries, key=lambda entry: entry.split("/"))


def _numbered(text: str, first: int, last: int | None) -> str:
    first = max(first, 1)
    lines = text.split("\n")[first - 1 : last]
    return "\n".join(f"{number:6}\t{line}" for number, line in enumerate(lines, first))


def _as_the_page_spells(text: str, old: str, new: str) -> tuple[str, str]:
    """Both as the page spells them (`- a` for `* a`), for when no draft here holds `old`."""
    spans = find_passage(text, old)
    if len(spans) != 1:
        return old, new
    start, end = spans[0]
    return text[start:end], respelled(new, old, text[start:end])


def _require_once(path: str, text: str, passage: str) -> None:
    if passage not in text:
        raise Refusal(
            f"No replacement was performed, old_str `{passage}` did not appear verbatim in {path}."
        )
    if text.count(passage) > 1:
        places = islice(re.finditer(f"(?={re.escape(passage)})", text), _MOST_PLACES_NAMED)
        numbers = [str(text.count("\n", 0, found.start()) + 1) for found in places]
        raise Refusal(
            f"No replacement was performed. Multiple occurrences of old_str `{passage}` in lines: "
            f"{', '.join(numbers)}. Please ensure it is unique"
        )
