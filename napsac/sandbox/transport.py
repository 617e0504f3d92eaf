"""The HTTP side of the sandbox: tokens, versions, budgets and one transaction per request."""

import copy
import json
import math
import os
import threading
import time
import uuid
from collections.abc import Callable, Iterable
from email.utils import formatdate
from pathlib import Path

import httpx

from napsac.errors import NotFound, SetupError
from napsac.sandbox import routes
from napsac.sandbox.call import VERSIONS, Call, Settings
from napsac.sandbox.fields import identifier
from napsac.sandbox.refusals import Json, Refusal, bad_field
from napsac.sandbox.store import Store
from napsac.sandbox.workspace import BOT_ID, PERSON_ID, ROOT_ID, Workspace

_MAX_BODY_BYTES = 500_000


class Sandbox(httpx.BaseTransport):
    """A Notion workspace in one file, or in memory when `path` is None.

    Any bearer token is accepted.

    Args:
        path: The file to keep the workspace in.
        clock: Gives the time, in seconds since 1970.
        requests_per_minute: The budget for each fixed minute of `clock`.
        block_allowance: How many pages and blocks an integration may ever create.
        personal_token: Treat the token as a personal access token, not as an integration's. It
            acts as a person, can make private top-level pages, and has no block allowance.
        mention_titles: Whether a page's Markdown gives the titles of the pages it mentions.
            Notion's does in some workspaces and not in others.
    """

    root_id: str = ROOT_ID
    """The top-level page "Memory", which every new sandbox has."""

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        clock: Callable[[], float] = time.time,
        requests_per_minute: int | None = None,
        block_allowance: int | None = None,
        personal_token: bool = False,
        mention_titles: bool = True,
    ) -> None:
        self._clock = clock
        self._requests_per_minute = requests_per_minute
        self._settings = Settings(block_allowance, personal_token, mention_titles)
        self._budget_lock = threading.Lock()
        self._minute = self._requests_this_minute = 0
        self.path = None if path is None else Path(path).resolve()
        self._store = open_store(None if path is None else Path(path), clock())

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        now = self._clock()
        headers = {"Content-Type": "application/json", "Date": formatdate(now, usegmt=True)}
        try:
            status, body = 200, self._answer(request, now)
        except Refusal as refusal:
            status, body = refusal.status, refusal.body()
            if "retry_after" in refusal.details:
                headers["Retry-After"] = str(refusal.details["retry_after"])
        content = json.dumps(body | {"request_id": str(uuid.uuid4())}).encode()
        return httpx.Response(status, headers=headers, content=content)

    def plant(self, parent_id: str, blocks: Iterable[Json]) -> list[str]:
        """Append blocks as a person in the app could: any type, size and depth. Returns their ids.

        Children go under `block[type]["children"]`. A subpage is
        `{"child_page": {"title": "Notes", "children": [...]}}`.
        """
        with self._store.transaction(write=True):
            workspace = Workspace(self._store, self._clock(), PERSON_ID)
            try:
                parent = workspace.block(identifier(parent_id, "parent_id"))
            except Refusal:
                raise NotFound(f"The sandbox has no page or block {parent_id}.") from None
            return [node.id for node in workspace.add(parent, list(blocks), checked=False)]

    def has_page(self, page_id: str) -> bool:
        with self._store.transaction(write=False):
            return self._store.get(page_id) is not None

    def copy(self) -> "Sandbox":
        """An independent sandbox in memory, with the same content, clock and limits."""
        duplicate = copy.copy(self)
        duplicate._budget_lock = threading.Lock()
        duplicate._store = self._store.copy()
        return duplicate

    def close(self) -> None:
        """Let go of the file. The next request opens it again."""
        self._store.close()

    def _answer(self, request: httpx.Request, now: float) -> Json:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise Refusal(401, "unauthorized", "API token is invalid.")
        self._spend_request(now)
        endpoint, target_id = routes.resolve(request.method, request.url.path)
        call = Call(
            Workspace(self._store, now, PERSON_ID if self._settings.personal_token else BOT_ID),
            _version(request),
            target_id,
            dict(request.url.params),
            _body(request),
            self._settings,
        )
        reads = request.method == "GET" or endpoint is routes.search_titles
        with self._store.transaction(write=not reads):
            return endpoint(call)

    def _spend_request(self, now: float) -> None:
        if self._requests_per_minute is None:
            return
        with self._budget_lock:
            minute = int(now // 60)
            if minute != self._minute:
                self._minute, self._requests_this_minute = minute, 0
            self._requests_this_minute += 1
            if self._requests_this_minute > self._requests_per_minute:
                raise Refusal(
                    429,
                    "rate_limited",
                    "You have been rate limited. Please try again in a few minutes.",
                    {
                        "rate_limit_reason": "public_api_request_rate_limit",
                        "retry_after": math.ceil(60 - now % 60),
                    },
                )


def open_store(path: Path | None, now: float) -> Store:
    """Open a sandbox's store, first giving it a schema and a root page if it is new."""
    store = Store(path)
    try:
        with store.transaction(write=False):
            blank = store.is_blank()
        if blank:
            with store.transaction(write=True):
                if store.is_blank():  # Another process may have got there first.
                    store.create_schema()
                    Workspace(store, now, PERSON_ID).create_root()
    except SetupError:
        store.close()
        raise
    return store


def _version(request: httpx.Request) -> str:
    version: str | None = request.headers.get("Notion-Version")
    if version is None or version not in VERSIONS:
        found = "undefined" if version is None else json.dumps(version)
        raise Refusal(
            400,
            "missing_version",
            "Notion-Version header failed validation: Notion-Version header should be "
            f"one of {', '.join(VERSIONS)}, instead was `{found}`.",
        )
    return version


def _body(request: httpx.Request) -> Json:
    content = request.read()
    if len(content) > _MAX_BODY_BYTES:
        raise Refusal(413, "validation_error", "Request body too large. The limit is 500 KB.")
    try:
        body = json.loads(content or b"{}")
    except (ValueError, RecursionError):
        raise Refusal(400, "invalid_json", "Error parsing JSON body.") from None
    if not isinstance(body, dict):
        raise bad_field("body", "an object", body)
    return body
