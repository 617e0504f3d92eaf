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
from napsac.format.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

ERROR, CONFLICT, INTERRUPTED = 1, 2, 130
_SHORTEST_TOKEN = 12


def show(text: str) -> None:
    if text:
        print(printable(text).removesuffix("\n"))


def show_file(text: str) -> None:
    """A pipe gets the exact text, so that it can be written back."""
    sys.stdout.write(printable(text) if sys.stdout.isatty() else text)


def show_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    print(re.sub("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda c: f"\\u{ord(c[0]):04x}", text))


def table(rows: Sequence[Sequence[str]]) -> str:
    """Columns lined up, but not stretched by one very long cell."""
    rows = [[printable(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 44) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def say(message: str) -> None:
    # An error repeats bad input, and that may be the token pasted in the wrong place.
    token = os.environ.get("NOTION_TOKEN", "").strip()
    if len(token) >= _SHORTEST_TOKEN:
        message = message.replace(token, "[token]")
    print(printable(message), file=sys.stderr)


def warn(warning: str | None) -> None:
    if warning:
        say(f"Warning: {warning}")


def confirm(question: str) -> bool:
    if not sys.stdin.isatty():
        raise InvalidInput("Nothing was changed: there is no terminal to ask on. Pass --yes.")
    return typer.confirm(question, err=True)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class _Bar:
    """Drawn only while work is under way, so that it never covers a question or a result."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._display: Progress | None = None

    def advance(self, label: str, done: int, total: int) -> None:
        with self._lock:
            if done >= total:
                self.stop()
                return
            self._display = self._display or _start_display(label, total)
            self._display.update(self._display.task_ids[0], completed=done)

    def stop(self) -> None:
        if self._display:
            self._display.stop()
        self._display = None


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
    )
    display.add_task(label, total=total)
    display.start()
    return display


@contextmanager
def showing_progress() -> Iterator[Callable[[str, int, int], None] | None]:
    """Waits for the rate limit are always announced; a bar is drawn only on a terminal."""
    log, notices, bar = logging.getLogger("napsac"), _Notices(), _Bar()
    log.addHandler(notices)
    try:
        yield bar.advance if sys.stderr.isatty() else None
    finally:
        bar.stop()
        log.removeHandler(notices)
