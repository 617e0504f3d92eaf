"""The numbers and titles that keep a memory quick as it grows, for the library and for models."""

from datetime import date

from napsac.format import paths

# Past 50,000 characters Claude Code shows a model only a preview of a page.
LARGEST_PAGE_CHARACTERS = 45_000
# What a conversation may load from `_index`.
START_TOKENS = 3_000

# When `_index` has over `MOST_ROWS`, the oldest move to its subpages until `ROWS_LEFT` remain.
MOST_ROWS = 60
ROWS_LEFT = 45
# Besides the open files under `now/`.
ROWS_THAT_STAY = (paths.PREFERENCES, paths.SHARED_MEMORIES, paths.PROFILES)
DATES = "now/dates"
# Its rows go first, after those of files that have ended.
DRAFTS = "drafts/"
# A paragraph under a directory's heading. A mention of each of its subpages follows, with commas.
QUIET_LINE = "More files, not changed lately, are listed in"
# A subpage takes this many rows, or fewer if they are long.
ROWS_ON_A_PAGE = 200
# Once `_index` has no room to show another subpage, new ones are made inside this one.
MORE_PAGES = f"{paths.INDEX}/_more"

# A journal with this many notes rolls over at the first note of a new month.
NOTES_TO_ROLL_OVER = 100
# It rolls over on any day before it passes this, which leaves room for what a host adds.
FULL_JOURNAL_CHARACTERS = 42_000

# Once one of these files has this many ticked or past lines, they move to `DONE_JOURNAL`.
OPEN_LISTS = ("now/todo", "now/plans")
CLOSED_LINES_TO_MOVE = 10
DONE_JOURNAL = "journal/done"


def quiet_title(directory: str, number: int = 1) -> str:
    """The title of a subpage of `_index`, for a directory such as `contacts/`."""
    title = f"{paths.INDEX}/{directory.removesuffix('/')}"
    return title if number == 1 else f"{title}/{number}"


def part_path(journal: str, last_note: date) -> str:
    """The path that a journal's page takes when the journal rolls over."""
    return f"{journal}/until-{last_note}"
