"""The aged memory as pages, written as a model writes them and not through the library."""

from dataclasses import replace
from datetime import date
from itertools import groupby

from evals.aged import contents
from evals.aged.contents import Expense, File
from evals.stage import Stage
from napsac.format import housekeeping, paths
from napsac.format.rows import INTRO
from napsac.format.rules import CONVENTIONS_PAGE, earlier_conventions
from napsac.sandbox.responses import page_url

SPENDING = "journal/spending"
# Told in January, so it stands after the parts that cover its quarter.
LATE_NOTE = "2026-12-30 train: €64.00"
_QUIET_BEFORE = "2026-11-01"
_OLD_TO_DOS = [
    f"[x] Send invoice {number} (2026-{number:02}-01; done 2026-{number:02}-03)"
    for number in range(1, 12)
]


def fill(stage: Stage) -> None:
    """With house kept: quiet rows, and a journal in parts."""
    _write(stage, [*contents.STORY, *_parts(contents.expenses())], CONVENTIONS_PAGE, kept=True)


def fill_as_second_release(stage: Stage) -> None:
    """As the skill of 0.2.0 left it: every row in `_index`, and every note and tick in place."""
    story = [
        replace(file, lines=_OLD_TO_DOS + file.lines) if file.path == "now/todo" else file
        for file in contents.STORY
    ]
    notes = [expense.note for expense in contents.expenses()]
    spending = File(SPENDING, notes[-1][:10], "What Maren spends", notes)
    _write(stage, [*story, spending], earlier_conventions()["0.2"], kept=False)


def _parts(expenses: list[Expense]) -> list[File]:
    """A part for each two months, and a journal that began in January."""
    files, related = [], ""
    for _, group in groupby(expenses, lambda one: (one.day.year, (one.day.month - 1) // 2)):
        notes = [expense.note for expense in group]
        last_day = notes[-1][:10]
        path = housekeeping.part_path(SPENDING, date.fromisoformat(last_day))
        files.append(File(path, last_day, "What Maren spends", notes, related))
        related = f"<br />related: {path}"
    january = ["2027-01-04 coffee: €3.40", LATE_NOTE, "2027-01-05 dinner: €58.00 at Nil"]
    return [*files, File(SPENDING, "2027-01-05", "What Maren spends", january, related)]


def _write(stage: Stage, story: list[File], conventions: str, *, kept: bool) -> None:
    calls = contents.calls()
    files = [*story, File("journal/calls", calls[-1][:10], "Calls", calls), *contents.crowd()]
    stage.set_clock(str(contents.FIRST_DAY))
    stage.add_page(stage.root_id, paths.CONVENTIONS, conventions)
    names = dict.fromkeys(paths.directory_of(file.path) for file in files)
    directories = {name: stage.add_page(stage.root_id, name) for name in names}
    loud: dict[str, list[str]] = {name: [] for name in directories}
    quiet: dict[str, list[str]] = {}
    for file in sorted(files, key=lambda file: file.edited):
        directory = paths.directory_of(file.path)
        rows = quiet.setdefault(directory, []) if kept and _is_quiet(file) else loud[directory]
        rows.append(_add_file(stage, directories[directory], file))

    stage.set_clock("2027-01-05")
    links = ", ".join(_mention(page_id, name) for name, page_id in directories.items())
    index = stage.add_page(stage.root_id, paths.INDEX)
    blocks = [f"{INTRO} Directories: {links}" if kept else INTRO]
    for directory, rows in loud.items():
        blocks.append(f"## {directory}")
        if directory in quiet:
            title = housekeeping.quiet_title(directory)
            subpage = stage.add_page(index, title, "\n".join(quiet[directory]))
            blocks.append(f"{housekeeping.QUIET_LINE} {_mention(subpage, title)}")
        blocks.append("\n".join(rows))
    stage.type_at_start(index, "\n\n".join(blocks))


def _is_quiet(file: File) -> bool:
    stays = file.path.startswith((paths.NOW, *housekeeping.ROWS_THAT_STAY))
    return file.edited < _QUIET_BEFORE and not stays


def _add_file(stage: Stage, directory_id: str, file: File) -> str:
    """Returns its row."""
    stage.set_clock(file.edited)
    bullets = "".join(f"- {line}\n" for line in file.lines)
    text = f"> description: {file.description}{file.header_rest}\n\n{bullets}"
    mention = _mention(stage.add_page(directory_id, file.path, text), file.path)
    return f"- {mention} — {file.description} · topic: {paths.name_of(file.path)} · {file.edited}"


def _mention(page_id: str, title: str) -> str:
    return f'<mention url="{page_url(page_id)}">{title}</mention>'
