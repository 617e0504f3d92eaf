"""What a failed request means: wait, try again, or stop and explain."""

import json
import math
import ssl
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx
from notion_client.errors import HTTPResponseError, RequestTimeoutError
from socksio import SOCKSError

from napsac.errors import NapsacError, NotionError, Remedy, SetupError
from napsac.text.plain import one_line, shorten

TOKENS_URL = "https://www.notion.so/developers/tokens"
_UNSTATED_WAIT_SECONDS = 10.0
Subject = TypeVar("Subject")
Content = TypeVar("Content")


class RateLimited(NotionError):
    """Notion turned the request away, so nothing changed."""

    def __init__(self, status: int, wait_seconds: float) -> None:
        super().__init__(f"Notion is limiting requests ({status}).", status)
        self.wait_seconds = wait_seconds


class AllowanceSpent(NotionError):
    """A free workspace takes no more blocks."""


class Transient(NotionError):
    """Worth another try. A write that failed this way may have been saved all the same."""

    def __init__(
        self,
        cause: str,
        status: int | None = None,
        *,
        was_sent: bool = True,
        saved_id: str | None = None,
        detours: Sequence[Remedy] = (),
    ) -> None:
        advice = "Try again shortly." if status else "Check your connection and try again."
        super().__init__(f"{cause}. {advice}", status, *detours)
        self.summary = cause
        self.was_sent = was_sent
        self.saved_id = saved_id


class InDoubt(NotionError):
    """A write may have been saved. `saved_id` is what it made, if Notion said so as it failed."""

    def __init__(self, failure: Transient) -> None:
        super().__init__(f"{failure.summary}.", failure.status, *failure.remedies)
        self.saved_id = failure.saved_id


def unless_refused(read: Callable[[Subject], Content], subject: Subject) -> Content | None:
    """None if Notion turns down this one read, so that work on other pages can go on."""
    try:
        return read(subject)
    except NotionError as error:
        if not error.is_refusal:
            raise
        return None


def explain(error: Exception, token: str, detours: Sequence[Remedy]) -> NapsacError:
    """`detours` are passed on wherever a proxy or another address may be the cause."""
    if isinstance(error, HTTPResponseError):
        return _explain_reply(error, token, detours)
    if refused := _certificate_failure(error):
        reason = str(getattr(refused, "verify_message", refused)).rstrip(".")
        trust = Remedy(
            "If your network inspects traffic, add its certificate to the system's, or set "
            "SSL_CERT_FILE to it."
        )
        cause = f"The server's certificate is not trusted ({reason})."
        return NotionError(cause, None, trust, *detours)
    if isinstance(error, httpx.ProxyError | SOCKSError):
        cause = f"The proxy would not connect to Notion ({shorten(one_line(str(error)), 100)})"
        return Transient(cause, was_sent=False, detours=detours)
    if isinstance(error, httpx.ConnectError):
        return Transient("Could not reach Notion", was_sent=False, detours=detours)
    if isinstance(error, RequestTimeoutError):
        cause = "Notion did not answer in time"
    elif isinstance(error, httpx.HTTPError):
        cause = "The connection to Notion was dropped"
    else:
        cause = "Notion's reply was not JSON; a proxy or a sign-in page may be in the way"
    return Transient(cause, detours=detours)


def _certificate_failure(error: BaseException | None) -> ssl.SSLCertVerificationError | None:
    """httpx reports it as a plain failure to connect, with the real error further down."""
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error


def _explain_reply(error: HTTPResponseError, token: str, detours: Sequence[Remedy]) -> NapsacError:
    # By status: the client gives several of Notion's own codes no class of their own.
    status, body = error.status, _json_object(error.body)
    extra = body["additional_data"] if isinstance(body.get("additional_data"), dict) else {}
    said = shorten(one_line(str(body.get("message", "")).replace(token, "[token]")), 400)
    if extra.get("rate_limit_reason") == "public_api_request_blocked":
        return NotionError("Notion has blocked this connection. Ask Notion's support why.", status)
    if status in (429, 529):
        stated = error.headers.get("retry-after") or extra.get("retry_after")
        return RateLimited(status, _wait_seconds(str(stated), error.headers))
    if status in (408, 409) or status >= 500:
        detail = f"{status}: {said.rstrip('.')}" if said else str(status)
        saved_id = extra.get("committed_resource_id")
        return Transient(
            f"Notion is failing ({detail})", status, saved_id=saved_id, detours=detours
        )
    if status == 401:
        renew = Remedy(
            "Copy it again into NOTION_TOKEN or, if it has expired, make a new one at "
            f"{TOKENS_URL} and use that."
        )
        return SetupError("Notion refused the token.", renew, *detours)
    if not body and status < 400:
        return NotionError(f"The reply was a redirect ({status}), not Notion's.", status, *detours)
    if not body:
        return NotionError(
            f"An HTML reply ({status}) came from Notion's edge firewall, not from Notion. It can "
            "block text that looks like shell commands, and some networks. Reword that text, "
            "or try from another network.",
            status,
            *detours,
        )
    if "block_limit" in extra or "free blocks" in said:
        return AllowanceSpent(
            "This Notion workspace has used up its allowance of free blocks, and deleting gives "
            "none back.",
            status,
            Remedy(
                f"To add more, use a personal access token from {TOKENS_URL} (the allowance does "
                "not apply to it, and only a workspace's owners can make one) or upgrade the plan."
            ),
        )
    remedies = [Remedy("Let the token read, insert and update content.")] if status == 403 else []
    return NotionError(f"Notion refused the request ({status}): {said}", status, *remedies)


def _json_object(text: str) -> dict[str, Any]:
    try:
        body = json.loads(text)
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def http_date(text: str) -> datetime | None:
    try:
        return parsedate_to_datetime(text).astimezone(UTC)
    except ValueError:
        return None


def _wait_seconds(stated: str, headers: httpx.Headers) -> float:
    if until := http_date(stated):
        now = http_date(headers.get("date", "")) or datetime.now(UTC)
        return max(1.0, (until - now).total_seconds())
    try:
        seconds = float(stated)
    except ValueError:
        return _UNSTATED_WAIT_SECONDS
    # At least a second, so that a reply of 0 cannot make the retries endless.
    return max(1.0, seconds) if math.isfinite(seconds) else _UNSTATED_WAIT_SECONDS
