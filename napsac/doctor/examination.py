"""Running the probes in order, and clearing up whatever happens."""

import platform
from collections.abc import Callable
from importlib.metadata import version
from typing import Literal

from napsac import __version__
from napsac.doctor import probes
from napsac.doctor.results import Check, Diagnosis
from napsac.doctor.scratch import Broken, Scratch
from napsac.errors import NapsacError, NotionError
from napsac.memory.api import Memory
from napsac.notion.connection import API_VERSION, Connection

# Pages count as blocks. A test holds both figures to what a run can really use.
MOST_BLOCKS = 42
MOST_REQUESTS = 62

Probe = Callable[[Scratch], str | None]
# The first three lead to the scratch page, and the rest need it.
_PROBES: tuple[Probe, ...] = (
    probes.token,
    probes.read,
    probes.insert,
    probes.update,
    probes.delete,
    probes.blocks,
    probes.paging,
    probes.limits,
    probes.refusals,
    probes.positions,
    probes.links,
    probes.mentions,
    probes.read_markdown,
    probes.edit_times,
    probes.move,
)
# A reply of another shape than the probes expect shows as one of these.
_MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError)
_LEFT_BEHIND = "If a page named NAPSAC doctor is left under the root, delete it in Notion."


def diagnose(
    memory: Memory, *, wait: bool = False, on_check: Callable[[Check], None] | None = None
) -> Diagnosis:
    """Try each assumption on one scratch page under the root, then trash that page.

    Args:
        memory: Its root need not be initialised. Nothing else under it is changed.
        wait: Wait up to a minute, to see edit times move. Notion cuts them to the minute.
        on_check: Called with each result as it comes.
    """
    scratch = Scratch(memory.workspace, may_wait=wait)
    checks: list[Check] = []

    def record(check: Check) -> None:
        checks.append(check)
        if on_check:
            on_check(check)

    try:
        can_go_on = True
        for probe in _PROBES:
            if not can_go_on:
                record(_check(probe, "skipped"))
                continue
            check, is_connected = _run(probe, scratch)
            record(check)
            lacks_a_page = check.outcome == "failed" and not scratch.page_id
            can_go_on = is_connected and not lacks_a_page
    except BaseException as interruption:
        if _clear_up(scratch).outcome == "failed":
            interruption.add_note(_LEFT_BEHIND)
        raise
    record(_clear_up(scratch))
    return Diagnosis(
        ok=all(check.outcome == "ok" for check in checks),
        checks=checks,
        environment=_environment(scratch.notion.connection),
    )


def _run(probe: Probe, scratch: Scratch) -> tuple[Check, bool]:
    """The result, and whether Notion still answers."""
    try:
        return _check(probe, "ok", probe(scratch) or ""), True
    except (Broken, NapsacError) as error:
        has_answered = isinstance(error, Broken) or (
            isinstance(error, NotionError) and error.status not in (None, 429, 529)
        )
        return _check(probe, "failed", scratch.anonymous(str(error))), has_answered
    except _MISSHAPEN as error:
        problem = f"Notion's reply has an unexpected shape ({type(error).__name__})."
        return _check(probe, "failed", problem), True


def _clear_up(scratch: Scratch) -> Check:
    try:
        if not scratch.find():
            return _check(probes.trash, "skipped")
    except NapsacError as error:
        problem = scratch.anonymous(str(error))
    else:
        check, _ = _run(probes.trash, scratch)
        if check.outcome == "ok":
            return check
        problem = check.detail
    return _check(probes.trash, "failed", f"{problem} {_LEFT_BEHIND}")


def _check(probe: Probe, outcome: Literal["ok", "failed", "skipped"], detail: str = "") -> Check:
    name = probe.__name__.replace("_", "-")
    return Check(name=name, assumption=probe.__doc__ or "", outcome=outcome, detail=detail)


def _environment(connection: Connection) -> dict[str, str]:
    route = connection.route
    if connection.description != route.host:
        server = connection.description
    else:
        server = "set by NOTION_BASE_URL" if route.is_overridden else "Notion"
    return {
        "napsac": __version__,
        "python": f"{platform.python_version()} on {platform.system()}",
        "libraries": ", ".join(f"{name} {version(name)}" for name in ("notion-client", "httpx")),
        "api": API_VERSION,
        "server": server,
        "proxy": route.proxy_settings or "none",
    }
