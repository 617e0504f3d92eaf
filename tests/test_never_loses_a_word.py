"""Mixed commands on hostile but ordinary text, with a person editing in between.

No accepted line is ever lost, no private line is ever joined, and an undo gives the text before
the last write or refuses. Each fact carries a number of its own, so that it can be followed from
file to archive.
"""

import re
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from napsac import to_blocks, upkeep
from napsac.errors import Conflict, InvalidInput, NotFound
from napsac.format import paths
from napsac.markdown.blocks import own_text, walk
from napsac.markdown.document import Document
from napsac.markdown.runs import plain
from napsac.store.privacy import as_private
from tests.upkeep.helpers import is_in_order
from tests.world import DAY, MINUTE, World

REFUSALS = (InvalidInput, NotFound, Conflict)
NAMES = st.sampled_from(["p/c", "p/c", "p/c", "p/C", "p/C++", "p/c#", "journal/c", "p/.c"])
HEADERS = st.sampled_from(["", "", "", "---\nsync: false\n---\n", "---\nsync: true\n---\n"])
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


UNDOS = []


class Memory(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.world = World()
        self.memory = self.world.memory
        self.memory.init()
        self.facts = {}  # each fact as it was typed, by its number
        self.owed = set()  # the numbers that must still be somewhere
        self.last_addition = None
        self.last_note = None
        self.private = set()  # the pages that were made private, and not made public since
        self.texts = {}  # each page's text as it is now, and as it was before its last change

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
        """Versions are code blocks, which hold their text as it was typed."""
        return {
            page_id: "\n".join(map(own_text, self.world.notion.children(page_id)))
            if re.search(r"\(before|small edits", title)
            else self.text(page_id)
            for title, page_id in self.pages_in("_archive")
        }

    def page_at(self, name):
        return dict(self.pages_in(".*/")).get(paths.respell(name))

    def update(self, name, content, numbers, **options):
        """The file's text before and after. No other file may change, but for its digest."""
        before = self.files()
        try:
            result = self.memory.update(name, content, **options)
        except REFUSALS:
            assert self.files() == before
            return None
        after = self.files()
        assert result.path == paths.respell(name)
        changed = {path for path in after if after[path] != before.get(path)}
        assert changed <= {result.path, paths.digest_of(result.path)} and len(after) >= len(before)
        assert all(self.facts[number] in after[result.path] for number in numbers)
        self.owed |= set(numbers)
        if content.startswith("---\nsync: true"):
            self.private.discard(result.page_id)
        return before.get(result.path, ""), after[result.path]

    @rule(name=NAMES, header=HEADERS, entries=ENTRIES, keep=st.sampled_from([True] * 4 + [False]))
    def overwrite(self, name, header, entries, keep):
        numbers, content = self.write_out(entries)
        outcome = self.update(name, header + content, numbers, keep=keep)
        if outcome and not keep:
            self.owed -= set(NUMBER.findall(outcome[0]))
            # With no copy kept there is nothing to go back to.
            self.texts[self.page_at(name)] = (outcome[1], None)

    @rule(name=NAMES, header=HEADERS, entries=ENTRIES, again=st.booleans())
    def append(self, name, header, entries, again):
        if not (again and self.last_addition):
            self.last_addition = self.write_out(entries)
        numbers, content = self.last_addition
        if outcome := self.update(name, header + content, numbers, append=True):
            old, new = (Document.from_text(text).body for text in outcome)
            assert not Counter(filter(None, old.split("\n"))) - Counter(new.split("\n"))
            assert all(new.count(number) == old.count(number) + 1 for number in numbers)

    @rule(name=NAMES, saying=SAYINGS)
    def replace(self, name, saying):
        for number in NUMBER.findall(self.files().get(paths.respell(name), ""))[:1]:
            numbers, content = self.write_out([("{}", saying)])
            self.update(name, content.strip(), numbers, replace=self.facts[number])

    @rule(name=NAMES, saying=SAYINGS, rewrites=st.booleans())
    def person_edits(self, name, saying, rewrites):
        if (page_id := self.page_at(name)) is None:
            return
        (number,), line = self.write_out([("- {}", saying)])
        (block,) = to_blocks(line)
        blocks = walk(self.world.notion.tree(page_id))
        bullets = [one for one in blocks if one["type"] == "bulleted_list_item"]
        if rewrites and bullets:
            # What a person types over is theirs to lose.
            self.owed -= set(NUMBER.findall(own_text(bullets[0])))
            self.world.notion.update(bullets[0]["id"], {block["type"]: block[block["type"]]})
        else:
            self.world.sandbox.plant(page_id, [block])
        self.owed.add(number)

    @rule(name=NAMES)
    def person_makes_private(self, name):
        if page_id := self.page_at(name):
            quote = {"type": "quote", "quote": {"rich_text": plain("sync: false")}}
            self.world.notion.insert(page_id, [quote], None, list)

    @rule(project=st.sampled_from(["c", "C++"]), saying=SAYINGS, again=st.booleans())
    def note(self, project, saying, again):
        if not (again and self.last_note):
            self.last_note = self.write_out([("{}", saying)])
        (number,), text = self.last_note
        path = f"journal/{paths.slug(project)}"
        before = self.files().get(path, "").count(self.facts[number])
        assert upkeep.note(self.memory, project, text).path == path
        assert self.files()[path].count(self.facts[number]) == before + 1
        self.owed.add(number)

    @rule()
    def digest(self):
        with suppress(*REFUSALS):
            upkeep.digest(self.memory, section_tokens=5000)

    @rule(command=st.sampled_from([upkeep.forget, upkeep.restore]), name=NAMES)
    def forget_or_restore(self, command, name):
        path = paths.respell(name)
        others = self.files()
        others.pop(path, None)
        others.pop(paths.digest_of(path), None)
        with suppress(*REFUSALS):
            command(self.memory, name)
        assert others.items() <= self.files().items()

    @rule(name=NAMES, times=st.integers(1, 2))
    def undo(self, name, times):
        page_id = self.page_at(name)
        for _ in range(times if page_id else 0):
            present, earlier = self.texts[page_id]
            try:
                upkeep.undo(self.memory, name)
            except REFUSALS:
                assert self.text(page_id) == present
                return
            UNDOS.append(name)
            expected = Document.from_text(earlier)
            stays_private = page_id in self.private and not expected.private
            assert self.text(page_id) == (as_private(expected) if stays_private else earlier)
            self.follow_the_pages()

    @rule(name=NAMES, header=HEADERS, entries=ENTRIES, saying=SAYINGS, is_small=st.booleans())
    def write_and_undo(self, name, header, entries, saying, is_small):
        """Left to chance, few undos would come straight after a write that kept something."""
        self.append(name, header, entries, again=False)
        self.follow_the_pages()
        if is_small:
            self.replace(name, saying)
        else:
            self.overwrite(name, "", entries[:1], keep=True)
        self.follow_the_pages()
        self.undo(name, times=2)

    @rule(old=NAMES, new=NAMES)
    def move(self, old, new):
        page_id = self.page_at(old)
        with suppress(*REFUSALS):
            upkeep.move(self.memory, old, new)
            assert page_id in (None, self.page_at(new))
        assert page_id is None or self.text(page_id) == self.texts[page_id][0]

    @rule(pick=st.integers(0, 50))
    def erase(self, pick):
        if not self.owed:
            return
        number = sorted(self.owed)[pick % len(self.owed)]
        plan = upkeep.plan_erase(self.memory, number)
        assert upkeep.erase(self.memory, plan).remaining == []
        assert number not in "".join([*self.files().values(), *self.archive().values()])
        self.owed -= {shown for found in plan.lines for shown in NUMBER.findall(found.line)}
        self.last_addition = self.last_note = None
        # An erasure is for good, so an undo after it must not count it as a write.
        for page_id, (_, earlier) in self.texts.items():
            self.texts[page_id] = (self.text(page_id), earlier)

    @rule(seconds=st.sampled_from([MINUTE, DAY]))
    def wait(self, seconds):
        self.world.wait(seconds)

    @invariant()
    def follow_the_pages(self):
        for _, page_id in self.pages_in(".*/"):
            text, (known, _) = self.text(page_id), self.texts.get(page_id, (None, None))
            if text != known:
                self.texts[page_id] = (text, known)
            if Document.from_text(text).private:
                self.private.add(page_id)

    @invariant()
    def no_private_line_is_joined(self):
        pages = [page for page in self.pages_in(".*/") if not page[0].startswith("digests/")]
        public = "".join(self.text(one) for _, one in pages if one not in self.private)
        secret = "".join(self.text(one) for _, one in pages if one in self.private)
        only_secret = set(NUMBER.findall(secret)) - set(NUMBER.findall(public))
        assert not only_secret & set(NUMBER.findall(self.memory.get().content))

    @invariant()
    def every_accepted_line_is_somewhere_as_typed(self):
        held = "\n".join([*self.files().values(), *self.archive().values()])
        assert [self.facts[number] for number in self.owed if self.facts[number] not in held] == []

    def teardown(self):
        # A person's edits show in `_index` after the next write.
        self.memory.update("context/general", "Settled")
        assert is_in_order(self.world)


@pytest.mark.slow
def test_no_line_is_lost_or_leaked_and_no_undo_goes_astray():
    seeded = settings(
        max_examples=15,
        stateful_step_count=30,
        derandomize=True,
        deadline=None,
        # Shrinking a failure would take many minutes.
        phases=[Phase.generate],
    )
    run_state_machine_as_test(Memory, settings=seeded)
    assert len(UNDOS) >= 20, "Nearly every undo was refused, which proves nothing."
