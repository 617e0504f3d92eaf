"""Running each tool, and putting its result in words. The user's text is given as it is."""

from collections.abc import Iterable
from typing import NamedTuple

from napsac import upkeep
from napsac.agents.advice import Refusal
from napsac.agents.definitions import SEARCH_RESULTS
from napsac.format.budget import LEFT_OUT, NOTE_LENGTH, characters_in
from napsac.memory.api import Memory
from napsac.text.plain import shorten

# However small the budget is, reading on must get somewhere.
_SHORTEST_PART = 200
_LONGEST_LIST = 2000


class Reply(NamedTuple):
    text: str
    warning: str | None = None


def memory_list(
    memory: Memory,
    tag: str | None = None,
    topic: str | None = None,
    dir: str | None = None,
    since: str | None = None,
) -> Reply:
    return Reply(memory.list(tag=tag, topic=topic, dir=dir, since=since).content)


def memory_get(memory: Memory, path: str | None = None, offset: int = 0) -> Reply:
    if path is None:
        if offset:
            raise Refusal("An offset is a place in one file. Call memory_get with its path too.")
        joined = memory.get()
        return Reply(joined.content or "There are no files to show.", joined.warning)
    file = memory.get(path)
    if not 0 <= offset <= len(file.content):
        raise Refusal(f"Call memory_get with an offset from 0 to {len(file.content)}.")
    heading = f"{file.path} (sha {file.sha}):\n\n"
    tokens = memory.response_tokens
    if tokens is None:
        return Reply(heading + file.content[offset:], file.warning)
    # The heading counts twice, as the closing note repeats the path.
    room = characters_in(tokens) - NOTE_LENGTH - 2 * len(heading) - len(file.warning or "")
    end = _end_of_part(file.content, offset, max(room, _SHORTEST_PART))
    text = heading + file.content[offset:end]
    if end < len(file.content):
        text += (
            f"\n{LEFT_OUT} {len(file.content) - end:,} more characters. Call memory_get with path "
            f"{file.path} and offset {end} for the rest. Change this file only with append or "
            "replace."
        )
    return Reply(text, file.warning)


def _end_of_part(text: str, start: int, room: int) -> int:
    """At the end of a line, unless that would waste over half of the room."""
    if len(text) - start <= room:
        return len(text)
    newline = text.rfind("\n", start + room // 2, start + room)
    return start + room if newline < 0 else newline + 1


def memory_update(
    memory: Memory,
    content: str,
    path: str | None = None,
    sha: str | None = None,
    append: bool = False,
    replace: str | None = None,
) -> Reply:
    saved = memory.update(path, content, sha=sha, append=append, replace=replace)
    if saved.created:
        outcome = "Created"
    elif saved.changed:
        outcome = "Saved"
    else:
        outcome = "No change to"
    return Reply(f"{outcome} {saved.path} (sha {saved.sha}).", saved.warning)


def memory_search(
    memory: Memory,
    query: str,
    limit: int = SEARCH_RESULTS,
    dir: str | None = None,
    tag: str | None = None,
) -> Reply:
    found = memory.search(query, limit=limit, dir=dir, tag=tag)
    lines = [f"- {hit.path}: {hit.snippet}" for hit in found.results]
    return Reply("\n".join(lines) or "No file matches.", found.warning)


def memory_note(memory: Memory, project: str, text: str, type: str = "note") -> Reply:
    noted = upkeep.note(memory, project, text, type=type)
    return Reply(f"{noted.path} ends with:\n{noted.line}", noted.warning)


def memory_forget(memory: Memory, path: str) -> Reply:
    forgotten = upkeep.forget(memory, [path])
    text = (
        f"Forgot {_listed(file.path for file in forgotten.files)}. memory_undo brings a file back."
    )
    if naming := sorted({other for file in forgotten.files for other in file.still_named_by}):
        text += f" Still named by {_listed(naming)}."
    return Reply(text, forgotten.warning)


def memory_move(memory: Memory, path: str, new_path: str) -> Reply:
    moved = upkeep.move(memory, path, new_path)
    moves = _listed(f"{file.old_path} to {file.path}" for file in moved.files)
    return Reply(f"Moved {moves}.", moved.warning)


def memory_undo(memory: Memory, path: str, version: str | None = None) -> Reply:
    undone = upkeep.undo(memory, path, version=version)
    outcome = "Brought back" if undone.changed else "Nothing changed, as the file already matches"
    return Reply(f"{undone.path}: {outcome} {undone.came_from}.", undone.warning)


def _listed(names: Iterable[str]) -> str:
    return shorten(", ".join(names), _LONGEST_LIST)
