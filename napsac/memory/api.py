"""`Memory`: the five tools, as typed methods and by name, with facts and grep."""

import copy
import os
from collections.abc import Callable, Mapping
from datetime import date
from types import TracebackType
from typing import Any, Self

import httpx

from napsac.format.addresses import find_page_id, page_id
from napsac.memory import facts, reading, setup
from napsac.memory.fact_results import Facts, FactSaved
from napsac.memory.results import GetResult, InitResult, ListResult, UpdateResult
from napsac.memory.tools import checked_arguments
from napsac.memory.update import Request, update_file
from napsac.notion.connection import Connection
from napsac.notion.pages import Notion
from napsac.search.grep import grep
from napsac.search.results import GrepResult, SearchResult
from napsac.search.searcher import Searcher
from napsac.store.cache import Cache
from napsac.store.workspace import Progress, Workspace
from napsac.text.secrets import token_from_env

DEFAULT_RESPONSE_TOKENS = 18_000


class Memory:
    """A memory under one Notion page. One instance may be shared between threads.

    Args:
        token: A personal access token, or an integration's secret.
        root: The link or id of the root page, or of its `_index`. It may be left out until `init`.
        base_url: Where Notion's API is, if not at its usual address.
        transport: An httpx transport to use instead of the network, such as a `Sandbox`.
        response_tokens: The budget of `list`, `search` and `get` with no path. None lifts it.
        progress: Called with a label, the count done and the total during long work.
        sleep: Called with the seconds to wait before a retry, instead of `time.sleep`.
        cache: A file in which to keep what search reads. It is safe to delete.
    """

    def __init__(
        self,
        token: str,
        root: str | None = None,
        *,
        base_url: str | None = None,
        transport: httpx.BaseTransport | None = None,
        response_tokens: int | None = DEFAULT_RESPONSE_TOKENS,
        progress: Progress | None = None,
        sleep: Callable[[float], None] | None = None,
        cache: str | os.PathLike[str] | None = None,
    ) -> None:
        notion = Notion(Connection(token, base_url, transport, sleep))
        root_id = page_id(root) if root else None
        sandbox_file = str(getattr(transport, "path", None) or "")
        self.workspace = Workspace(
            notion, root_id, progress, Cache(cache) if cache else None, sandbox_file
        )
        self.response_tokens = response_tokens
        self._searcher = Searcher(self.workspace, response_tokens)

    @classmethod
    def from_env(
        cls,
        *,
        root: str | None = None,
        sandbox: str | os.PathLike[str] | None = None,
        response_tokens: int | None = DEFAULT_RESPONSE_TOKENS,
        progress: Progress | None = None,
        cache: str | os.PathLike[str] | None = None,
    ) -> Self:
        """Read NOTION_TOKEN and NAPSAC_ROOT; NOTION_BASE_URL, NAPSAC_SANDBOX, NAPSAC_CACHE if set.

        NOTION_API_TOKEN serves for NOTION_TOKEN.
        `root`, `sandbox` and `cache` take the place of their variables. A sandbox needs no token,
        and has a root page of its own.
        """
        token, transport = token_from_env(), None
        usual_root = os.environ.get("NAPSAC_ROOT", "").strip()
        if sandbox := sandbox or os.environ.get("NAPSAC_SANDBOX"):
            from napsac.sandbox import Sandbox

            token, transport = "sandbox", Sandbox(sandbox)
            # The variable may be left over from work on Notion, or on another sandbox.
            if not transport.has_page(find_page_id(usual_root) or ""):
                usual_root = transport.root_id
        root = root or usual_root
        return cls(
            token,
            root,
            base_url=None if transport else os.environ.get("NOTION_BASE_URL"),
            transport=transport,
            response_tokens=response_tokens,
            progress=progress,
            cache=cache or os.environ.get("NAPSAC_CACHE", "").strip(),
        )

    def init(self, page: str | None = None, *, dry_run: bool = False) -> InitResult:
        """Create what is missing under a page, by default the root, and use it from now on.

        With no page and no root, a personal access token gets a new private root.
        """
        workspace = self.workspace
        with workspace.turn():
            previous = workspace.root_id
            if page is not None:
                workspace.root_id = page_id(page)
            try:
                result = setup.initialise(workspace, dry_run=dry_run)
            except BaseException:
                workspace.root_id = previous
                raise
            if dry_run:
                workspace.root_id = previous
        return result

    def list(
        self,
        *,
        tag: str | None = None,
        topic: str | None = None,
        dir: str | None = None,
        since: str | date | None = None,
    ) -> ListResult:
        """The files, as `_index` has them, with an exact tag, topic or directory if given.

        `since` is a date, or a number of days such as `7d`, and keeps the files edited since.
        """
        return reading.list_files(self.workspace, tag, topic, dir, since, self.response_tokens)

    def get(self, path: str | None = None) -> GetResult:
        """One file with its frontmatter, or every file that is not `sync: false`, joined."""
        if path is None:
            return reading.get_everything(self.workspace, self.response_tokens)
        return reading.get_file(self.workspace, path)

    def update(
        self,
        path: str | None,
        content: str,
        *,
        sha: str | None = None,
        message: str | None = None,
        append: bool = False,
        replace: str | None = None,
        keep: bool = True,
        dry_run: bool = False,
    ) -> UpdateResult:
        """Save a file: whole, with `content` appended, or with it in place of `replace`.

        A stale `sha` raises `Conflict`. `message` is ignored, as Notion has nowhere to keep it.
        Whatever the write removes or changes is first kept for `undo`, unless `keep` is false.
        A dry run writes nothing and returns a `diff`.
        """
        request = Request(path, content, sha, append, replace, keep)
        return update_file(self.workspace, request, dry_run=dry_run)

    def remember(
        self,
        path: str,
        text: str,
        source: str | None = None,
        day: date | str | None = None,
        *,
        dry_run: bool = False,
    ) -> FactSaved:
        """Add a fact to a file, which is made if need be. `day` is by default today, local time."""
        return facts.remember(self.workspace, path, text, source, day, dry_run=dry_run)

    def change(
        self,
        path: str,
        old: str,
        new: str,
        source: str | None = None,
        day: date | str | None = None,
        *,
        dry_run: bool = False,
    ) -> FactSaved:
        """Put `new` for `old` in the one fact that holds it, which keeps `old` with its date."""
        return facts.change(self.workspace, path, old, new, source, day, dry_run=dry_run)

    def facts(
        self,
        path: str | None = None,
        since: date | str | None = None,
        as_of: date | str | None = None,
    ) -> Facts:
        """The facts of a file, or of the files in a directory or the memory that are not private.

        `since` keeps those said, changed or done since. `as_of` leaves out those first said later,
        and gives the others `then`. Each is a date, or a number of days back such as `7d`.
        """
        return facts.list_facts(self.workspace, path, since, as_of)

    def search(
        self,
        query: str,
        *,
        limit: int | None = None,
        dir: str | None = None,
        tag: str | None = None,
        fresh: bool = False,
    ) -> SearchResult:
        """Files that hold the query or its words, best first, each with its best passage.

        With `dir` no other directory is read. `fresh` reads every file again, cached or not.
        """
        return self._searcher.search(query, limit=limit, directory=dir, tag=tag, fresh=fresh)

    def grep(
        self,
        text: str,
        *,
        dir: str | None = None,
        archive: bool = False,
        match_case: bool = False,
        fresh: bool = False,
    ) -> GrepResult:
        """Every line that holds the text, spelled as `get` spells it and so fit for `replace`.

        `archive` adds forgotten files and earlier versions.
        """
        return grep(
            self.workspace,
            text,
            directory=dir,
            archive=archive,
            match_case=match_case,
            fresh=fresh,
        )

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Run a tool by name, with arguments that fit its entry in `TOOL_SCHEMAS`."""
        given = dict(arguments) if isinstance(arguments, Mapping) else arguments
        checked = checked_arguments(tool, {} if given is None else given)
        if tool == "memory_update":
            checked.setdefault("path", None)
        method = getattr(self, tool.removeprefix("memory_"))
        output: dict[str, Any] = method(**checked).as_json()
        return output

    def close(self) -> None:
        self.workspace.notion.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()


def confined(memory: Memory, under: str) -> Memory:
    """A view that finds and changes only the files under a valid directory, such as `projects/`.

    It shares the memory's connection and lock, and its writes still mend the whole index.
    """
    view = copy.copy(memory)
    view.workspace = copy.copy(memory.workspace)
    view.workspace.under = under
    view._searcher = Searcher(view.workspace, memory.response_tokens)
    return view
