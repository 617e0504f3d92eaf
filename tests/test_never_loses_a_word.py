"""Mixed commands on hostile but ordinary text. No accepted line goes without a trace or a word.

Each fact carries a number of its own, so that it can be followed from file to archive.
"""

import re
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from napsac import upkeep
from napsac.errors import Conflict, InvalidInput, NotFound
from napsac.format import paths
from napsac.markdown.document import Document
from napsac.store.archive import day_and_path
from napsac.store.versions import text_of_version
from tests.upkeep.helpers import is_in_order
from tests.world import DAY, MINUTE, World

REFUSALS = (InvalidInput, NotFound, Conflict)
NAMES = st.sampled_from(["p/c", "p/c", "p/C", "p/C++", "p/c#", "p/c-plus-plus", "q/log", "p/.c"])
SAYINGS = st.sampled_from(
    [
        "plain words",
        r"C:\Users\mara\.ssh",
        r"\\nas01\share",
        r"\d+\.\d+",
        r"\(x\)",
        "$V^{F}_{K}$",
        "shop/__init__.py",
        "*args, **kwargs",
        "a < b && c > d",
        "R&amp;D",
        "日本語 и русский",
        "[[link]]",
    ]
)
LAYOUTS = st.sampled_from(
    [
        "{}",
        "- {}",
        "* {}",
        "1. {}",
        "  - {}",
        "- [ ] {}",
        "## {}",
        "> {}",
        "---\nNote: {}\n---",
        "{}\n\n---",
        "```\n{}\n```",
        "| {} | b |\n|---|---|",
        "## Deploy\n\n- smoke tests passed\n- {}",
        "- a\n  - b\n    - c\n      - {}",
    ]
)
ENTRIES = st.lists(st.tuples(LAYOUTS, SAYINGS), min_size=1, max_size=4)
NUMBER = re.compile(r"fact\d+x")


class Memory(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.world = World()
        self.memory = self.world.memory
        self.memory.init()
        self.facts = {}  # each fact as it was typed, by its number
        self.owed = set()  # the numbers that must still be somewhere
        self.last_addition = None

    def write_out(self, entries):
        numbers, parts = [], []
        for layout, saying in entries:
            numbers.append(f"fact{len(self.facts)}x")
            self.facts[numbers[-1]] = f"{numbers[-1]} {saying}"
            parts.append(layout.format(self.facts[numbers[-1]]))
        return numbers, "\n\n".join(parts) + "\n"

    def pages_in(self, title):
        return [
            page
            for name, directory in self.world.subpages()
            if re.fullmatch(title, name)
            for page in self.world.subpages(directory)
        ]

    def text(self, page_id):
        return Document.from_blocks(self.world.notion.tree(page_id)).text

    def files(self):
        return {title: self.text(page_id) for title, page_id in self.pages_in(".*/")}

    def archive(self):
        return {
            page_id: text_of_version(self.world.notion.children(page_id)) or ""
            if "(before" in title
            else self.text(page_id)
            for title, page_id in self.pages_in("_archive")
            if day_and_path(title)[0]
        }

    def update(self, name, content, numbers, **options):
        """The file's text before and after, and the result. No other file may change."""
        before = self.files()
        try:
            result = self.memory.update(name, content, **options)
        except REFUSALS:
            assert self.files() == before
            return None
        after = self.files()
        assert result.path == paths.respell(name)
        assert after == before | {result.path: after[result.path]}
        assert all(self.facts[number] in after[result.path] for number in numbers)
        self.owed |= set(numbers)
        return before.get(result.path, ""), after[result.path], result

    def release_what_it_said_went(self, old, new, result):
        gone = set(NUMBER.findall(old)) - set(NUMBER.findall(new))
        warning = result.warning or ""
        if "napsac undo" not in warning:
            assert result.lines_removed >= len(gone)
            assert len(gone) < 3 or "no version was kept" in warning
            self.owed -= gone

    @rule(name=NAMES, entries=ENTRIES, keep=st.sampled_from([True, True, False]))
    def overwrite(self, name, entries, keep):
        numbers, content = self.write_out(entries)
        if outcome := self.update(name, content, numbers, keep=keep):
            self.release_what_it_said_went(*outcome)

    @rule(name=NAMES, entries=ENTRIES, again=st.booleans())
    def append(self, name, entries, again):
        if not (again and self.last_addition):
            self.last_addition = self.write_out(entries)
        numbers, content = self.last_addition
        if outcome := self.update(name, content, numbers, append=True):
            old, new, result = outcome
            assert not Counter(filter(None, old.split("\n"))) - Counter(new.split("\n"))
            assert new != old or "not added again" in result.warning

    @rule(name=NAMES, saying=SAYINGS)
    def replace(self, name, saying):
        for number in NUMBER.findall(self.files().get(paths.respell(name), ""))[:1]:
            numbers, content = self.write_out([("{}", saying)])
            if outcome := self.update(name, content.strip(), numbers, replace=self.facts[number]):
                self.release_what_it_said_went(*outcome)

    @rule(project=st.sampled_from(["c", "C++"]), saying=SAYINGS)
    def note(self, project, saying):
        (number,), text = self.write_out([("{}", saying)])
        path = upkeep.note(self.memory, project, text).path
        assert path == f"journal/{paths.slug(project)}" and self.facts[number] in self.files()[path]
        self.owed.add(number)

    @rule()
    def digest(self):
        upkeep.digest(self.memory, section_tokens=5000)
        files = self.files()
        for path in filter(paths.digest_of, files):
            assert set(NUMBER.findall(files[path])) <= set(
                NUMBER.findall(files[paths.digest_of(path)])
            )

    @rule(command=st.sampled_from([upkeep.forget, upkeep.restore, upkeep.undo]), name=NAMES)
    def forget_restore_or_undo(self, command, name):
        others = self.files()
        others.pop(paths.respell(name), None)
        with suppress(*REFUSALS):
            command(self.memory, name)
        assert others.items() <= self.files().items()

    @rule(old=NAMES, new=NAMES)
    def move(self, old, new):
        texts = sorted(self.files().values())
        with suppress(*REFUSALS):
            upkeep.move(self.memory, old, new)
        assert sorted(self.files().values()) == texts

    @rule(pick=st.integers(0, 50))
    def erase(self, pick):
        if not self.owed:
            return
        number = sorted(self.owed)[pick % len(self.owed)]
        plan = upkeep.plan_erase(self.memory, number)
        assert upkeep.erase(self.memory, plan).remaining == []
        assert number not in "".join([*self.files().values(), *self.archive().values()])
        self.owed -= {shown for found in plan.lines for shown in NUMBER.findall(found.line)}
        self.last_addition = None

    @rule(seconds=st.sampled_from([MINUTE, DAY]))
    def wait(self, seconds):
        self.world.wait(seconds)

    @invariant()
    def every_accepted_line_is_somewhere_as_typed(self):
        held = "\n".join([*self.files().values(), *self.archive().values()])
        assert [self.facts[number] for number in self.owed if self.facts[number] not in held] == []

    def teardown(self):
        assert is_in_order(self.world)


@pytest.mark.slow
def test_no_accepted_line_goes_without_a_trace_or_a_word():
    seeded = settings(max_examples=20, stateful_step_count=25, derandomize=True, deadline=None)
    run_state_machine_as_test(Memory, settings=seeded)
