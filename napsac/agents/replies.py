"""Running each tool, and putting its result in words. The user's text is given as it is."""

from typing import NamedTuple

from napsac import upkeep
from napsac.agents.advice import Refusal
from napsac.agents.definitions import SEARCH_RESULTS
from napsac.agents.shown import Shown
from napsac.errors import NotFound
from napsac.format.budget import LEFT_OUT, NOTE_LENGTH, characters_in
from napsac.format.notes import UNTYPED
from napsac.memory.api import Memory
from napsac.memory.fact_results import FactSaved
from napsac.memory.results import GetResult
from napsac.text.plain import listing

# However small the budget is, reading on must get somewhere.
_SHORTEST_PART = 200


class Reply(NamedTuple):
    text: str
    warning: str | None = None


class Replies:
    """A method for each tool, which takes the tool's arguments."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._shown = memory, Shown()

    def memory_list(self, **filters: str) -> Reply:
        return Reply(self._memory.list(**filters).content)

    def memory_get(self, path: str | None = None, offset: int = 0) -> Reply:
        if path is None:
            if offset:
                raise Refusal(
                    "An offset is a place in one file. Call memory_get with its path too."
                )
            joined = self._memory.get()
            for shown_path, sha in joined.file_shas.items():
                self._shown.saw(shown_path, sha)
            return Reply(joined.content or "There are no files to show.", joined.warning)
        try:
            file = self._memory.get(path)
        except NotFound:
            self._shown.drop(path)
            raise
        if not 0 <= offset <= len(file.content):
            raise Refusal(f"Call memory_get with an offset from 0 to {len(file.content)}.")
        # A later part does not show what has changed in the first.
        if not (offset and self._shown.is_behind(file.path or path, file.sha)):
            self._shown.saw(file.path or path, file.sha, file.page_id)
        return Reply(self._part_of(file, offset), file.warning)

    def _part_of(self, file: GetResult, offset: int) -> str:
        heading = f"{file.path} (sha {file.sha}):\n\n"
        # The heading counts twice, as the closing note repeats the path.
        end = self._end_of_part(file.content, offset, 2 * len(heading) + len(file.warning or ""))
        text = heading + file.content[offset:end]
        if end < len(file.content):
            text += (
                f"\n{LEFT_OUT} {len(file.content) - end:,} more characters. Call memory_get with "
                f"path {file.path} and offset {end} for the rest. Change this file only with "
                "append or replace."
            )
        return text

    def _end_of_part(self, text: str, start: int, spent: int = 0) -> int:
        """Within the budget, and at the end of a line unless that would waste half of it."""
        tokens = self._memory.response_tokens
        if tokens is None:
            return len(text)
        room = max(characters_in(tokens) - NOTE_LENGTH - spent, _SHORTEST_PART)
        if len(text) - start <= room:
            return len(text)
        newline = text.rfind("\n", start + room // 2, start + room)
        return start + room if newline < 0 else newline + 1

    def _cut_to_fit(self, text: str, advice: str, warning: str | None = None) -> Reply:
        end = self._end_of_part(text, 0, len(warning or ""))
        note = f"\n{LEFT_OUT} {len(text) - end:,} more characters. {advice}"
        return Reply(text[:end] + note if end < len(text) else text, warning)

    def memory_search(
        self,
        query: str,
        limit: int = SEARCH_RESULTS,
        dir: str | None = None,
        tag: str | None = None,
    ) -> Reply:
        found = self._memory.search(query, limit=limit, dir=dir, tag=tag)
        lines = [f"- {hit.path}: {hit.snippet}" for hit in found.results]
        return Reply("\n".join(lines) or "No file matches.", found.warning)

    def memory_facts(self, **filters: str) -> Reply:
        facts = self._memory.facts(**filters)
        for path in {fact.path for fact in facts}:
            # Facts are not the whole file, so they do not make up for an edit that was missed.
            if self._shown.sha_of(path) is None:
                self._shown.saw(path, facts.file_shas[path])
        return self._cut_to_fit(facts.content, "Give a path, or a later since.", facts.warning)

    def memory_total(self, journal: str, **filters: str) -> Reply:
        total = upkeep.total(self._memory, journal, **filters)
        return self._cut_to_fit(total.content, "Give a shorter period, or a type.")

    def memory_remember(self, path: str, text: str, **details: str) -> Reply:
        return self._saved_fact(self._memory.remember(path, text, dry_run=False, **details))

    def memory_change(self, path: str, old: str, new: str, **details: str) -> Reply:
        return self._saved_fact(self._memory.change(path, old, new, dry_run=False, **details))

    def _saved_fact(self, saved: FactSaved) -> Reply:
        self._shown.edited(saved.path, saved.sha_before, saved.sha)
        return Reply(f"Saved in {saved.path}:\n{saved.line}", saved.warning)

    def memory_update(
        self,
        content: str,
        path: str | None = None,
        sha: str | None = None,
        append: bool = False,
        replace: str | None = None,
    ) -> Reply:
        if path and not (sha or append or replace is not None):
            sha = self._shown.sha_of(path)
        saved = self._memory.update(path, content, sha=sha, append=append, replace=replace)
        self._shown.edited(saved.path, None if sha else saved.sha_before, saved.sha)
        outcome = "Created" if saved.created else "Saved" if saved.changed else "No change to"
        if self._shown.is_behind(saved.path, saved.sha):
            text = f"{outcome} {saved.path}, which someone has also edited since you read it."
        else:
            text = f"{outcome} {saved.path} (sha {saved.sha})."
        return Reply(text, saved.warning)

    def memory_note(
        self, project: str, text: str, type: str = UNTYPED, day: str | None = None
    ) -> Reply:
        noted = upkeep.note(self._memory, project, text, type=type, day=day)
        return Reply(f"{noted.path} ends with:\n{noted.line}", noted.warning)

    def memory_forget(self, path: str) -> Reply:
        forgotten = upkeep.forget(self._memory, [path])
        gone = [file.path for file in forgotten.files]
        for gone_path in gone:
            self._shown.drop(gone_path)
        text = f"Forgot {listing(gone)}. memory_undo brings a file back."
        if naming := sorted({other for file in forgotten.files for other in file.still_named_by}):
            text += f" Still named by {listing(naming)}."
        return Reply(text, forgotten.warning)

    def memory_move(self, path: str, new_path: str) -> Reply:
        moved = upkeep.move(self._memory, path, new_path)
        for file in moved.files:
            self._shown.moved(file.old_path, file.path)
        moves = listing(f"{file.old_path} to {file.path}" for file in moved.files)
        return Reply(f"Moved {moves}.", moved.warning)

    def memory_undo(self, path: str, version: str | None = None) -> Reply:
        undone = upkeep.undo(self._memory, path, version=version)
        self._shown.drop(undone.path)
        outcome = "Brought back" if undone.changed else "No change, as the file already matches"
        return Reply(f"{undone.path}: {outcome} {undone.came_from}.", undone.warning)
