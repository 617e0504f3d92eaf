"""A row of `_index`: what follows the page mention."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date

from napsac.format import dates, paths
from napsac.format.facts import without_bracket
from napsac.format.header import Header
from napsac.format.opening import first_prose
from napsac.text.plain import one_line, shorten
from napsac.text.secrets import redacted

INTRO = "Assistants keep this index up to date."
# The first line goes on with a link to each directory, which spares a model a fetch of the root.
DIRECTORY_LINKS = " Directories: "
_DERIVED_LENGTH = 60
_VALUE_LENGTH = 300
_ROW_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LABELLED = re.compile(r"(tags|topic|ttl):(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    path: str
    description: str = ""
    tags: tuple[str, ...] = ()
    topic: str = ""
    ttl: str = ""
    updated: date | None = None
    # Version 0.2 left a fact's bracket in a description, and dated an import by its last edit.
    # A row that says so is still true.
    as_first_written: "Row | None" = field(default=None, compare=False)
    private: bool = field(default=False, compare=False)

    @property
    def topic_or_name(self) -> str:
        return self.topic or _safe(paths.name_of(self.path))

    @property
    def runs_out(self) -> date | None:
        return dates.runs_out(self.ttl, self.updated) if self.updated else dates.read_day(self.ttl)

    def expired(self, today: date) -> bool:
        return self.runs_out is not None and self.runs_out < today

    @property
    def details(self) -> str:
        """The text after the mention. It always has a topic, as a mention may come untitled."""
        return self._details(self.topic_or_name)

    @property
    def listed_details(self) -> str:
        """The text after the path in a listing, where a topic that repeats the name is noise."""
        return self._details("" if self.topic == _safe(paths.name_of(self.path)) else self.topic)

    def _details(self, topic: str) -> str:
        labelled = (("tags", ", ".join(self.tags)), ("topic", topic), ("ttl", self.ttl))
        parts = [self.description, *(f"{key}: {value}" for key, value in labelled if value)]
        parts.append(self.updated.isoformat() if self.updated else "")
        return " — " + " · ".join(filter(None, parts))


def has_tag(tags: Iterable[str], wanted: str) -> bool:
    """In any letter case, and with or without a `#` before it."""
    names = (tag.removeprefix("#").casefold() for tag in tags)
    return wanted.strip().removeprefix("#").casefold() in names


def _safe(value: str) -> str:
    """A value that can start neither a row nor a field of one, and spreads no secret."""
    return shorten(one_line(redacted(value).replace("·", "-")), _VALUE_LENGTH)


def describe(path: str, header: Header, lines: Iterable[str], edited: date) -> Row:
    """The row for a file with this header and these lines of plain text."""
    typed = _safe(header.text("description"))
    prose = "" if typed else first_prose(path, lines)
    topic, ttl = _safe(header.text("topic")), _safe(header.word("ttl"))
    day = dates.page_date(header, edited)
    if dates.is_untouched_import(header, edited):
        last_day = dates.runs_out(ttl, day)
        ttl = last_day.isoformat() if last_day else ttl
    # In a row, a comma would end the tag.
    tags = (_safe(tag.replace(",", " ")) for tag in header.items("tags")[:100])
    row = Row(
        path=path,
        description=_description(typed, without_bracket(prose)),
        tags=tuple(filter(None, tags)),
        topic="" if topic == paths.name_of(path) else topic,
        ttl=ttl,
        updated=day,
    )
    first = replace(row, description=_description(typed, prose), updated=edited)
    return replace(row, as_first_written=first)


def _description(typed: str, prose: str) -> str:
    description = typed or shorten(_safe(prose), _DERIVED_LENGTH)
    return description.replace(":", " -", 1) if _LABELLED.match(description) else description


def read_row(path: str, details: str) -> Row:
    """Read a row as the library, a model or a person wrote it."""
    text = re.sub(r"^(?:[—–:]|--?(?= ))", "", one_line(details))
    parts = [part.strip() for part in text.split("·")]
    updated = dates.read_day(parts[-1]) if _ROW_DAY.fullmatch(parts[-1]) else None
    values: dict[str, str] = {}
    prose = []
    for part in parts[:-1] if updated else parts:
        if labelled := _LABELLED.match(part):
            values[labelled[1].lower()] = labelled[2].strip()
        elif part:
            prose.append(part)
    tags = tuple(filter(None, (tag.strip() for tag in values.get("tags", "").split(","))))
    return Row(
        path, " - ".join(prose), tags, values.get("topic", ""), values.get("ttl", ""), updated
    )
