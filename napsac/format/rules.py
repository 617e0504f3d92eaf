"""The one source of the rules that the library, `_conventions`, the skill and the prompts share."""

from datetime import date
from importlib.resources import files

from napsac.format import housekeeping
from napsac.format.facts import new_fact
from napsac.format.header import KNOWN_KEYS, Header
from napsac.format.rows import INTRO, describe

FORMAT = 1
FORMAT_LINE = f"NAPSAC memory, format {FORMAT}"
DIRECTORIES = {
    "context/": "stable background: role, preferences, tools",
    "projects/": "one file per project: status, decisions",
    "now/": "what will pass: to-dos, promises, dates, absences",
    "profiles/": "writing and design styles",
    "contacts/": "people and companies",
    "journal/": "dated notes and figures, only added to",
    "digests/": "a short digest of each journal",
    "drafts/": "dictated emails, posts and proposals",
}

ROOT_TITLE = "Memory"
ROOT_ICON = "🎒"
DIRECTORY_ICON = "📁"
ICONS = {
    "_index": "🧭",
    "_conventions": "📐",
    "_archive": "📦",
    "context/": "🏠",
    "projects/": "🚀",
    "now/": "📌",
    "profiles/": "🎨",
    "contacts/": "👥",
    "journal/": "📓",
    "digests/": "📰",
    "drafts/": "📝",
}
WELCOME = """\
This is what your AI assistants remember about you. It is yours: edit or delete any line, and \
they will go by what you leave.

They save what you ask, and also what seems worth keeping. To stop that, say "Only save when I \
ask". Other things to say:

- "Remember that I prefer short answers"
- "What changed this week?"
- "Undo that"
- "Off the record"
- "Tidy my memory"\
"""

DIGEST_DESCRIPTION = "Digest of {journal}; load this instead"
STARTER_HEADER = Header(("description: Facts that belong to no other file",))
NOTE_TYPES = ("decision", "preference", "pattern", "fix")
DIGEST_SECTION_TOKENS = 500
# With this many `now/` files past their `ttl`, a model offers a tidy.
ENDED_FILES_TO_TIDY = 3
WATERMARK = 'Folded {count}, the last beginning: "{opening}"'

_QUIET_TITLE = housekeeping.quiet_title("contacts/")
EXAMPLE_PATH = "projects/ledger"
EXAMPLE_HEADER = Header(("description: Ledger migration", "tags: billing, q3", "ttl: 90d"))
EXAMPLE_DAY = date(2026, 12, 25)
EXAMPLE_ROW = describe(EXAMPLE_PATH, EXAMPLE_HEADER, (), EXAMPLE_DAY)
EXAMPLE_FACTS = (
    new_fact("The budget is €6,500", date(2026, 9, 14))
    .changed("The budget is €8,000", "€6,500", date(2026, 11, 2))
    .changed("The budget is €9,000", "€8,000", EXAMPLE_DAY)
    .line,
    new_fact("The fee rises in May 2027", EXAMPLE_DAY, "Taxbridge's email").line,
)


def header_line(header: Header) -> str:
    """A header as a model writes it: on one line, since the connector joins `>` lines."""
    return "> " + "<br />".join(header.lines)


# Each is a sentence or two of Markdown, quoted whole wherever the rule is taught.
SHARED = {
    "paths": (
        f"A file is a page titled with its full path, such as `{EXAMPLE_PATH}`: lower-case "
        "letters, digits and hyphens, with no extension. It sits directly under its directory, "
        "a page under the root whose title ends in `/`."
    ),
    "header": (
        "A file opens with a header: one quote, written on one line, of `key: value` pairs. "
        "Give a `description`; the rest is optional. `ttl` is a count of days from the last "
        "edit (`90d`) or a date."
    ),
    "header_keys": ", ".join(f"`{key}`" for key in KNOWN_KEYS),
    "header_example": header_line(EXAMPLE_HEADER),
    "rows": (
        "`_index` has a heading per directory and a bullet per file: a mention of the page, its "
        "description, any `tags`, its `topic` (by default its name), any `ttl`, then the UTC date "
        "of its last edit. After changing a file, update its row. Never put a `<page>` tag there: "
        "it moves the page."
    ),
    "row_example": f'- <mention url="PAGE_URL">{EXAMPLE_PATH}</mention>{EXAMPLE_ROW.details}',
    "system_pages": "Titles that begin with `_` are not files. Only people edit `_conventions`.",
    "directories": "\n".join(f"- {name} — {purpose}" for name, purpose in DIRECTORIES.items()),
    "format_line": FORMAT_LINE,
    "starter": header_line(STARTER_HEADER),
    "note_types": ", ".join(NOTE_TYPES),
    "watermark_example": WATERMARK.format(count=2, opening="Cutover moves to 7 September"),
    "index_intro": INTRO,
    "digest_tokens": str(DIGEST_SECTION_TOKENS),
    "fact_examples": "\n".join(EXAMPLE_FACTS),
    "note_example": "- 2026-12-25 taxi: €18 to the airport",
    "kept_title": f"_archive/{EXAMPLE_DAY}/{EXAMPLE_PATH} (before 14:02)",
    "most_rows": str(housekeeping.MOST_ROWS),
    "rows_left": str(housekeeping.ROWS_LEFT),
    "rows_that_stay": ", ".join(f"`{path}`" for path in housekeeping.ROWS_THAT_STAY),
    "quiet_title": _QUIET_TITLE,
    "quiet_rows": str(housekeeping.ROWS_ON_A_PAGE),
    "quiet_line": f'{housekeeping.QUIET_LINE} <mention url="PAGE_URL">{_QUIET_TITLE}</mention>',
    "second_quiet_title": housekeeping.quiet_title("contacts/", 2),
    "notes_to_roll": str(housekeeping.NOTES_TO_ROLL_OVER),
    "part_path": housekeeping.part_path("journal/spending", date(2026, 11, 30)),
    "open_lists": " or ".join(f"`{path}`" for path in housekeeping.OPEN_LISTS),
    "closed_lines": str(housekeeping.CLOSED_LINES_TO_MOVE),
    "done_journal": housekeeping.DONE_JOURNAL,
    "ended_files": str(ENDED_FILES_TO_TIDY),
    "welcome": WELCOME,
    "root_title": ROOT_TITLE,
    "root_icon": ROOT_ICON,
    "index_icon": ICONS["_index"],
    "conventions_icon": ICONS["_conventions"],
    "archive_icon": ICONS["_archive"],
    "context_icon": ICONS["context/"],
    "directory_icons": ", ".join(
        [*(f"{name} {ICONS[name]}" for name in DIRECTORIES), f"others {DIRECTORY_ICON}"]
    ),
}

DEFAULT_SETTINGS = {
    "other directories": "allowed",
    "required fields": "none",
    "largest file": "4000 tokens",
    "largest index": "4000 tokens",
    "ignored rules": "none",
}
CONVENTIONS_PAGE = "\n\n".join(
    (
        FORMAT_LINE,
        f"This page governs naming and layout only. {SHARED['system_pages']}",
        SHARED["paths"],
        SHARED["header"],
        f"```markdown\n{SHARED['header_example']}\n```",
        SHARED["rows"],
        f"```markdown\n{SHARED['row_example']}\n```",
        "Below the header, write one fact a bullet, closed by the day it was said and every "
        "earlier value, newest first, with the day it began. A change adds to that chain, and no "
        "value drops off. Lines with no date are as good as any.",
        f"```markdown\n{EXAMPLE_FACTS[0]}\n```",
        f"Older rows move to subpages such as `{_QUIET_TITLE}`, and return when their file is "
        f"edited. A journal's older notes are in parts, such as `{SHARED['part_path']}`.",
        "## Directories",
        SHARED["directories"],
        "## Settings",
        "\n".join(f"- {name}: {value}" for name, value in DEFAULT_SETTINGS.items()),
    )
)


def earlier_conventions() -> dict[str, str]:
    """The `_conventions` of earlier releases, by version. Their memories still hold that text."""
    folder = files(__package__) / "earlier_conventions"
    return {page.name.removesuffix(".md"): page.read_text("utf-8") for page in folder.iterdir()}
