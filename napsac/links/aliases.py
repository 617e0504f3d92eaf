"""The other names by which note-taking apps let a wikilink reach a file. Pure."""

import calendar
import re
from urllib.parse import unquote

from napsac.format import paths
from napsac.format.header import Header

_LOGSEQ_JOURNAL = re.compile(r"(\d{4})_(0[1-9]|1[0-2])_(\d\d)")
_ORDINAL_ENDINGS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


def aliases_in(header: Header) -> list[str]:
    """Obsidian's `aliases`, Logseq's `alias` and `title`, and Claude Code's `name`."""
    names = (*header.items("aliases"), *header.items("alias"), *map(header.text, ("title", "name")))
    return [name for name in names if name]


def logseq_titles(file_name: str) -> list[str]:
    """The title that Logseq gives a file, if its name does not spell that title as it stands."""
    stem = paths.without_suffix(paths.name_of(file_name))
    if journal := _LOGSEQ_JOURNAL.fullmatch(stem):
        year, month, day = map(int, journal.groups())
        return [f"{calendar.month_abbr[month]} {day}{_ORDINAL_ENDINGS.get(day, 'th')}, {year}"]
    title = unquote(stem.replace("___", "/"))
    return [title] if title != stem else []
