"""Printing. Data goes to stdout and all else to stderr, with control codes spelled out."""

import json
import logging
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from napsac.errors import InvalidInput
from napsac.text.plain import printable
from napsac.text.secrets import token_from_env

if TYPE_CHECKING:
    from rich.progress import Progress

ERROR, CONFLICT, INTERRUPTED = 1, 2, 130
_SHORTEST_TOKEN = 12
_UNSAFE_IN_JSON = "[\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def show(text: str) -> None:
    _bar.stop()
    if text:
        print(printable(text).removesuffix("\n"))


def show_file(text: str) -> None:
    """A pipe gets the exact text, so that it can be written back."""
    sys.stdout.write(printable(text) if sys.stdout.isatty() else text)


def show_json(value: object) -> None:
    _bar.stop()
    text = json.dumps(value, ensure_ascii=False, indent=2)
    print(re.sub(_UNSAFE_IN_JSON, lambda c: f"\\u{ord(c[0]):04x}", text))


def table(rows: Sequence[Sequence[str]]) -> str:
    """Columns lined up, but not stretched by one very long cell."""
    rows = [[printable(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 44) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def say(message: str) -> None:
    print(printable(_without_token(message)), file=sys.stderr)


def _without_token(message: str) -> str:
    """An error repeats and respells bad input, which may be the token pasted in the wrong place."""
    token = token_from_env().strip("\"'").removeprefix("Bearer ")
    pieces = re.findall(r"[^\W_]+", token)
    if sum(map(len, pieces)) < _SHORTEST_TOKEN:
        return message
    return re.sub(r"[\W_]+".join(pieces), "[token]", message, flags=re.IGNORECASE)


def warn(warning: str | None) -> None:
    if warning:
        say(f"Warning: {warning}")


def confirm(question: str) -> bool:
    _bar.stop()
    if not (sys.stdin and sys.stdin.isatty()):
        raise InvalidInput("Nothing was changed: there is no terminal to ask on. Pass --yes.")
    return typer.confirm(question, err=True)


class _Notices(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._should_mention_cache = not os.environ.get("NAPSAC_CACHE")

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())
        if self._should_mention_cache and hasattr(record, "wait_seconds"):
            self._should_mention_cache = False
            say("With a cache, search, forget and move wait far less: set NAPSAC_CACHE to a file.")


class _Bar:
    """Drawn only while work is under way, so that it never covers a question or a result."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._display: Progress | None = None

    def advance(self, label: str, done: int, total: int) -> None:
        with self._lock:
            if done >= total:
                self.stop()
                return
            self._display = self._display or _start_display(label, total)
            task = self._display.task_ids[0]
            self._display.update(task, description=label, completed=done, total=total)

    def stop(self) -> None:
        with self._lock:
            if self._display:
                self._display.stop()
            self._display = None


# Parallel reads report out of order, so a late one can draw it again after the last.
_bar = _Bar()


def _start_display(label: str, total: int) -> "Progress":
    from rich import console, progress

    display = progress.Progress(
        "{task.description}",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        "left",
        console=console.Console(stderr=True),
        # Long enough to span Notion's one-minute windows, whose bursts would skew the estimate.
        speed_estimate_period=300,
        transient=True,
        redirect_stdout=False,
    )
    display.add_task(label, total=total)
    display.start()
    return display


@contextmanager
def showing_progress() -> Iterator[Callable[[str, int, int], None] | None]:
    """Waits for the rate limit are always announced; a bar is drawn only on a terminal."""
    log, notices = logging.getLogger("napsac"), _Notices()
    log.addHandler(notices)
    try:
        yield _bar.advance if sys.stderr.isatty() else None
    finally:
        _bar.stop()
        log.removeHandler(notices)


@contextmanager
def reporting_interrupt() -> Iterator[None]:
    """The library notes on Ctrl-C what a write left, and typer would drop that."""
    try:
        yield
    except KeyboardInterrupt as interrupt:
        say(" ".join(["Interrupted.", *getattr(interrupt, "__notes__", ())]))
        raise
