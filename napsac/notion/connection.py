"""Sending one request. Every retry in NAPSAC happens here."""

import json
import logging
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import httpx
import tenacity
from notion_client import Client
from notion_client.errors import HTTPResponseError, RequestTimeoutError
from socksio import SOCKSError

from napsac.errors import NapsacError, NotionError, Remedy, SetupError
from napsac.notion.failures import TOKENS_URL, InDoubt, RateLimited, Transient, explain, http_date
from napsac.notion.route import Route

API_VERSION = "2026-03-11"
RETRIES = 3
MAX_RATE_LIMIT_WAIT_SECONDS = 300

Json = dict[str, Any]
log = logging.getLogger("napsac")
log.addHandler(logging.NullHandler())


class Connection:
    def __init__(
        self,
        token: str,
        base_url: str | None,
        transport: httpx.BaseTransport | None,
        sleep: Callable[[float], None] | None,
    ) -> None:
        self._token = _usable_token(token)
        self.sleep = sleep or time.sleep
        self._server_time: datetime | None = None
        # Held by whichever thread is waiting out a rate limit, so that all of them wait.
        self._gate = threading.Lock()
        self._waited_seconds = 0.0
        # Writes that were saved or may have been. Callers compare it before and after a failure.
        self.possible_writes = 0
        self.route = Route(base_url, transport)
        self.route.client.event_hooks["response"].append(self._note_time)
        self.description = type(transport).__name__ if transport else self.route.host
        self._client = Client(
            auth=self._token,
            base_url=self.route.base_url,
            notion_version=API_VERSION,
            client=self.route.client,
            retry=False,
            # An unregistered logger: the client would print every failure that we go on to retry.
            logger=logging.Logger("notion_client"),
            log_level=logging.CRITICAL,
        )

    def close(self) -> None:
        self._client.close()

    def now(self) -> datetime:
        """Notion's time at its last reply, since edit times are on its clock and not on ours."""
        return self._server_time or datetime.now(UTC)

    def read(self, path: str, query: Json | None = None) -> Json:
        return self._retrying()(self._send, "GET", path, query, None)

    def query(self, path: str, body: Json) -> Json:
        """A read that Notion takes as a POST."""
        return self._retrying()(self._send, "POST", path, None, body)

    def write(
        self, method: str, path: str, body: Json | None, read_back: Callable[[], Json | None]
    ) -> Json:
        """`read_back` gives the reply of a write that turns out to be saved, and else None."""
        in_doubt = False

        def settle() -> Json | None:
            """The last try's reply, if that try was in doubt and turns out to be saved."""
            nonlocal in_doubt
            if not in_doubt:
                return None
            try:
                saved = read_back()
            except NotionError as error:
                # No longer `Transient`: while in doubt, the write must not be sent again.
                raise NotionError(error.cause, error.status, *error.remedies) from None
            if saved is None:
                self.possible_writes -= 1
            in_doubt = False
            return saved

        def attempt() -> Json:
            nonlocal in_doubt
            if (saved := settle()) is not None:
                return saved
            self.possible_writes += 1
            try:
                return self._send(method, path, None, body)
            except NapsacError as error:
                in_doubt = isinstance(error, Transient) and error.was_sent
                if not in_doubt:
                    self.possible_writes -= 1
                raise

        try:
            return self._retrying()(attempt)
        except Transient:
            if (saved := settle()) is None:
                raise
            return saved

    def write_once(self, method: str, path: str, body: Json) -> Json:
        """A write that cannot be read back. If it may have been saved, raises `InDoubt`."""

        def attempt() -> Json:
            self.possible_writes += 1
            try:
                return self._send(method, path, None, body)
            except NapsacError as error:
                if isinstance(error, Transient) and error.was_sent:
                    raise InDoubt(error) from None
                self.possible_writes -= 1
                raise

        return self._retrying()(attempt)

    def _retrying(self) -> tenacity.Retrying:
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Transient),
            stop=tenacity.stop_after_attempt(1 + RETRIES),
            wait=tenacity.wait_exponential(),
            sleep=self.sleep,
            reraise=True,
        )

    def _send(self, method: str, path: str, query: Json | None, body: Json | None) -> Json:
        """One try. Rate limits are waited out inside it, so they use none up."""
        waited_at_start = self._waited_seconds
        while True:
            with self._gate:
                waited_before = self._waited_seconds
            try:
                return self._request(method, path, query, body)
            except RateLimited as limit:
                total = waited_before - waited_at_start + limit.wait_seconds
                if total > MAX_RATE_LIMIT_WAIT_SECONDS:
                    raise NotionError(
                        f"Notion's rate limit ({limit.status}) asks for more than the "
                        f"{MAX_RATE_LIMIT_WAIT_SECONDS} seconds that NAPSAC waits. Try later.",
                        limit.status,
                    ) from None
                self._wait_until(waited_before + limit.wait_seconds)

    def _wait_until(self, waited_seconds: float) -> None:
        with self._gate:
            remaining = waited_seconds - self._waited_seconds
            if remaining > 0:
                notice = "Notion's rate limit is reached. Waiting %.0f s."
                log.warning(notice, remaining, extra={"wait_seconds": remaining})
                self.sleep(remaining)
                self._waited_seconds = waited_seconds

    def _request(self, method: str, path: str, query: Json | None, body: Json | None) -> Json:
        try:
            reply = self._client.request(path, method, query=query, body=body)
        except (
            HTTPResponseError,
            RequestTimeoutError,
            httpx.HTTPError,
            SOCKSError,
            json.JSONDecodeError,
            UnicodeDecodeError,
        ) as error:
            raise explain(error, self._token, self.route.detours) from None
        if not isinstance(reply, dict) or "object" not in reply:
            raise NotionError("The reply was not Notion's.", None, *self.route.detours)
        return reply

    def _note_time(self, response: httpx.Response) -> None:
        self._server_time = http_date(response.headers.get("date", ""))


def _usable_token(token: str) -> str:
    token = token.strip().strip("\"'").removeprefix("Bearer ")
    if not token:
        raise SetupError(
            "No Notion token.",
            Remedy(
                f"Make a personal access token at {TOKENS_URL} and set NOTION_TOKEN to it. On the "
                "Free and Business plans, only a workspace's owners can make one. An "
                "integration's secret works too."
            ),
            Remedy("needs neither", "demo"),
        )
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise SetupError(
            "The token holds spaces or characters that no token has.",
            Remedy("Copy it again into NOTION_TOKEN."),
        )
    return token
