"""A page's date, and the day on which its `ttl` runs out."""

import calendar
import re
from datetime import UTC, date, datetime, timedelta

from napsac.errors import InvalidInput
from napsac.format.header import Header

_DAY = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ]\d.*)?")
# Seconds or milliseconds since 1970, as Dendron and Logseq write. From 2001 to 2033 only, since
# digits that open with 2 may as well be a date and a time run together.
_EPOCH = re.compile(r"(1[0-9]{9})(?:[0-9]{3}|\.[0-9]+)?")
_MONTH = re.compile(r"\d{4}-\d\d")
_YEAR = re.compile(r"[1-9]\d{3}")
_DAYS_BY_NAME = {"today": "0d", "yesterday": "1d"}
_DAYS = re.compile(r"(\d{1,6}) ?d", re.IGNORECASE)


def read_day(text: str) -> date | None:
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC).date()
    found = _DAY.fullmatch(text)
    try:
        return date.fromisoformat(found[1]) if found else None
    except ValueError:
        return None


def is_untouched_import(header: Header, edited: date) -> bool:
    imported = read_day(header.word("imported"))
    return imported is not None and edited <= imported


def page_date(header: Header, edited: date) -> date:
    """The day of the last edit, except that an import does not count as one."""
    typed = read_day(header.word("updated"))
    return typed if typed and is_untouched_import(header, edited) else edited


def counts_days(ttl: str) -> bool:
    return _DAYS.fullmatch(ttl) is not None


def runs_out(ttl: str, dated: date) -> date | None:
    """The last good day, or None for a `ttl` that is absent or unreadable."""
    if days := _DAYS.fullmatch(ttl):
        return dated + timedelta(days=min(int(days[1]), (date.max - dated).days))
    return read_day(ttl)


def first_day(since: str, today: date) -> date:
    """The start of a period given as a date, or as a number of days back such as `7d`."""
    if days := _DAYS.fullmatch(_DAYS_BY_NAME.get(since.strip().lower(), since.strip())):
        return today - timedelta(days=min(int(days[1]), (today - date.min).days))
    day = read_day(since.strip())
    if day and _DAY.fullmatch(since.strip()):
        return day
    raise InvalidInput(f"{since[:40]!r} is no period. Give days such as 7d, or a date: {today}.")


def start_of(period: str | date, today: date) -> date:
    """As `first_day`, but a month such as `2026-12` or a year will do too."""
    text = str(period).strip()
    if _YEAR.fullmatch(text):
        return date(int(text), 1, 1)
    first_of_month = read_day(f"{text}-01") if _MONTH.fullmatch(text) else None
    return first_of_month or first_day(text, today)


def end_of(period: str | date, today: date) -> date:
    """A month's or a year's last day, or else the one day that is meant."""
    day = start_of(period, today)
    if _YEAR.fullmatch(str(period).strip()):
        return date(day.year, 12, 31)
    is_month = _MONTH.fullmatch(str(period).strip())
    return day.replace(day=calendar.monthrange(day.year, day.month)[1]) if is_month else day
