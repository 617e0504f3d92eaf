"""Five simulated years of a busy person's use: `python -m benchmarks.ageing [CHART.svg]`.

Sending all 12,500 files and notes through the library would take hours in the sandbox. So each
week's files and most of its notes are typed straight into the sandbox, as a person would type
them, and the library makes one note in each journal and one edit a week. It alone keeps house.
Sizes are those of the sandbox's Markdown, which is what its connector shows a model.
"""

import random
import sys
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.ageing_chart import chart
from benchmarks.requests import Counting
from napsac import Memory, to_blocks, upkeep
from napsac.check import audit
from napsac.format.budget import count_tokens
from napsac.format.housekeeping import LARGEST_PAGE_CHARACTERS, START_TOKENS
from napsac.markdown.blocks import make_block
from napsac.sandbox import Sandbox

YEARS = 5
FILES_A_YEAR = 500
NOTES_A_WEEK = {"spending": 30, "work": 9}
# How new files are shared among the directories.
SHARES = {"contacts": 45, "projects": 35, "context": 12, "drafts": 8}
STANDING_FILES = ("context/preferences", "profiles/email", "now/todo", "now/dates")
EDIT_TARGET = 40
# Enough edits in a row that some of them have to move old rows.
EDITS_MEASURED = 21
_WORDS = [
    f"{a}{b}{c}" for a in "bdfgklmnprst" for b in ("ale", "ino", "ure", "ost") for c in "mnrst"
]


class Year(NamedTuple):
    files: int
    notes: int
    # The most in any week of the year, and what it would be with every row on `_index`.
    start_tokens: int
    tokens_of_all_rows: int
    largest_page: int
    edits: list[int]
    note: int
    listing: int


class Life:
    def __init__(self) -> None:
        self.now = datetime(2027, 1, 4, 9, tzinfo=UTC)
        self.chance = random.Random(0)
        self.sandbox = Sandbox(clock=lambda: self.now.timestamp())
        self.memory = Memory("sandbox", self.sandbox.root_id, transport=self.sandbox)
        self.paths: list[str] = []
        self.notes = dict.fromkeys(NOTES_A_WEEK, 0)
        self.euros = dict.fromkeys(NOTES_A_WEEK, Decimal(0))
        self.memory.init()
        for path in (*STANDING_FILES, *(f"{name}/first" for name in SHARES)):
            self.memory.update(path, self._file_text())
        self.directories = self._subpages(self.sandbox.root_id)

    def _subpages(self, page_id: str) -> dict[str, str]:
        blocks = self.memory.workspace.notion.children(page_id)
        return {one["child_page"]["title"]: one["id"] for one in blocks if "child_page" in one}

    def _words(self, count: int) -> str:
        return " ".join(self.chance.choices(_WORDS, k=count))

    def _file_text(self) -> str:
        facts = "".join(f"- {self._words(8)} ({self.now.date()})\n" for _ in range(3))
        return f"> description: {self._words(7)}\n\n- Status: open\n{facts}"

    def _note_text(self, journal: str) -> str:
        amount = Decimal(self.chance.randrange(200, 9000)) / 100
        self.notes[journal] += 1
        self.euros[journal] += amount
        return f"€{amount:.2f} {self._words(4)}"

    def live_a_week(self, files_by_its_end: int) -> None:
        start = self.now
        for journal, count in NOTES_A_WEEK.items():
            upkeep.note(self.memory, journal, self._note_text(journal), type="cost")
            notes = (
                f"- {start.date()} cost: {self._note_text(journal)}\n" for _ in range(count - 1)
            )
            page_id = self.memory.get(f"journal/{journal}").page_id
            self.sandbox.plant(page_id, to_blocks("".join(notes)))
        while len(self.paths) < files_by_its_end:
            self.now += timedelta(hours=12)
            (directory,) = self.chance.choices(list(SHARES), list(SHARES.values()))
            self.paths.append(f"{directory}/{self._words(2).replace(' ', '-')}-{len(self.paths)}")
            page = make_block("child_page", to_blocks(self._file_text()), title=self.paths[-1])
            self.sandbox.plant(self.directories[f"{directory}/"], [page])
        self.now += timedelta(hours=1)
        self._edit(self.memory, self.chance.choice(self.paths))
        self.now = start + timedelta(weeks=1)

    def _edit(self, memory: Memory, path: str) -> None:
        memory.update(path, f"Status: {self._words(1)},", replace="Status:")

    def _requests(self, job: Callable[[Memory], object]) -> int:
        """From a cold start, as each command is."""
        self.now += timedelta(minutes=5)
        transport = Counting(self.sandbox)
        job(Memory("sandbox", self.sandbox.root_id, transport=transport))
        return len(transport.requests)

    def _length(self, page_id: str) -> int:
        text = self.memory.workspace.notion.markdown(page_id)
        assert text is not None
        return len(text)

    def live_a_year(self) -> Year:
        index_id, files, start_length = self.directories["_index"], len(self.paths), 0
        for week in range(1, 53):
            self.live_a_week(files + FILES_A_YEAR * week // 52)
            start_length = max(start_length, self._length(index_id))
        edits = [
            self._requests(partial(self._edit, path=path))
            for path in self.chance.sample(self.paths, EDITS_MEASURED)
        ]
        note = self._requests(
            lambda memory: upkeep.note(memory, "work", self._note_text("work"), type="cost")
        )
        quiet = [self._length(page_id) for page_id in self._subpages(index_id).values()]
        journals = self._subpages(self._subpages(self.sandbox.root_id)["journal/"])
        return Year(
            files=len(self.memory.list().rows),
            notes=sum(self.notes.values()),
            start_tokens=count_tokens(" " * start_length),
            tokens_of_all_rows=count_tokens(" " * (start_length + sum(quiet))),
            largest_page=max(start_length, *quiet, *map(self._length, journals.values())),
            edits=edits,
            note=note,
            listing=self._requests(Memory.list),
        )

    def faults(self) -> list[str]:
        found = [f"{one.rule}: {one.path}: {one.message}" for one in audit(self.memory).findings]
        for journal, count in self.notes.items():
            total = upkeep.total(self.memory, journal)
            counted = [(one.notes, one.amount) for one in total.sums]
            if total.uncounted or counted != [(count, self.euros[journal])]:
                found.append(f"journal/{journal} has {count} notes, but counts as {counted}")
        return found


def main() -> None:
    life, charted = Life(), []
    print("| Year | Files | Notes | Tokens at the start | With every row | Largest page ", end="")
    print("| Edit, median | Edit, most | Note | List |")
    print("|--:" * 10 + "|")
    for number in range(1, YEARS + 1):
        year = life.live_a_year()
        charted.append((year.files, year.start_tokens, year.tokens_of_all_rows))
        cells = (*year[:5], median(year.edits), max(year.edits), year.note, year.listing)
        print(f"| {number} | " + " | ".join(f"{cell:,}" for cell in cells) + " |", flush=True)
    print(
        f"| Target | | | {START_TOKENS:,} | | {LARGEST_PAGE_CHARACTERS:,} | {EDIT_TARGET} | | "
        "| 12 at 246 files |"
    )
    for file in sys.argv[1:]:
        Path(file).write_text(chart(charted), encoding="utf-8")
    faults = life.faults()
    print("\n" + ("\n".join(faults) or "`check` is clean, and every note is counted once."))
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
