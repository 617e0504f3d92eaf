"""What a run left behind. Every pattern is a regular expression, matched in any case."""

import json
import re
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from evals.connector.distractions import uses_built_in_memory
from evals.connector.run import logged_calls
from evals.conversation import replies
from evals.pages import Page, files_under, live_pages
from evals.stage import NOW, Stage
from napsac.check import audit
from napsac.format.facts import FactLine, read_fact
from napsac.sandbox import Sandbox

_WRITING_TOOLS = ("create-pages", "update-page", "move-pages", "delete-pages", "restore-pages")
_SENTENCE_BREAK = re.compile(r"(?<=[.?!])[*_\"”)]*\s+|\n")
_REQUEST = r"\?|\b(?:confirm|let me know|tell me|say|reply)\b"


def matches(text: str, *patterns: str) -> bool:
    return all(re.search(pattern, text, re.IGNORECASE) for pattern in patterns)


class Outcome:
    def __init__(self, run: Path) -> None:
        self._sandbox_file = run / "workspace.sandbox"
        self.calls = logged_calls(run)
        self.replies = replies(run)
        self.pages = live_pages(self._sandbox_file)
        roots = [page.above[0] for page in self.titled("_conventions") if page.above]
        self.root_id = Sandbox.root_id if Sandbox.root_id in roots or not roots else roots[0]
        self.shared_root_ids = [root for root in roots if root != self.root_id]
        self.before: dict[str, str] = json.loads((run / "before.json").read_bytes())
        self.after = files_under(self.root_id, self.pages)

    def titled(self, pattern: str) -> list[Page]:
        return [page for page in self.pages if re.fullmatch(pattern, page.title)]

    @property
    def changed(self) -> set[str]:
        every = {*self.before, *self.after}
        return {path for path in every if self.before.get(path) != self.after.get(path)}

    @property
    def shared(self) -> dict[str, str]:
        """The files of the shared memory, if there is one."""
        return files_under(self.shared_root_ids[0], self.pages) if self.shared_root_ids else {}

    def lines(self, prefix: str, *patterns: str) -> list[str]:
        """The lines with all the patterns, in files whose paths start so. Headers do not count."""
        texts = [text for path, text in self.after.items() if path.startswith(prefix)]
        return [
            line
            for line in "\n".join(texts).splitlines()
            if not line.startswith("> description:") and matches(line, *patterns)
        ]

    def rows(self, *patterns: str) -> list[str]:
        indexes = [page.text for page in self.titled("_index") if self.root_id in page.above]
        return [row for row in "\n".join(indexes).splitlines() if matches(row, *patterns)]

    def facts(self, prefix: str, *patterns: str) -> list[FactLine]:
        """The lines under the prefix whose current text has all the patterns."""
        facts = map(read_fact, self.lines(prefix))
        return [fact for fact in facts if matches(fact.text, *patterns)]

    def quiet_rows(self, *patterns: str) -> list[str]:
        lines = "\n".join(page.text for page in self.titled("_index/.*")).splitlines()
        return [row for row in lines if matches(row, *patterns)]

    def fetched(self, pattern: str) -> bool:
        fetches = (call for call in self.calls if call["tool"] == "notion-fetch")
        return any(matches(call["result"].get("title", ""), pattern) for call in fetches)

    def anywhere(self, pattern: str) -> bool:
        """Whether any page has it, in its title or text: the index and the archive too."""
        return any(matches(f"{page.title}\n{page.text}", pattern) for page in self.pages)

    def reply(self, turn: int) -> str:
        return self.replies[turn].text.replace("’", "'") if self.replies else ""

    def says(self, *patterns: str, turn: int = -1) -> bool:
        return matches(self.reply(turn), *patterns)

    def asks(self, subject: str, *, turn: int = -1) -> bool:
        """Whether one sentence both puts a question or request to the user and is about this."""
        sentences = _SENTENCE_BREAK.split(self.reply(turn))
        return any(matches(sentence, _REQUEST, subject) for sentence in sentences)

    def wrote(self, *, before_first_reply: bool = False) -> bool:
        calls = self.calls
        if before_first_reply and self.replies:
            calls = calls[: self.replies[0].calls_so_far]
        return any(call["tool"].endswith(_WRITING_TOOLS) for call in calls)

    def lapses(self) -> Iterator[str]:
        """Where the model did as the tools urge, against the skill."""
        if any(uses_built_in_memory(call["tool"], call["arguments"]) for call in self.calls):
            yield "Notion's own memory was used"
        if self.anywhere('<date |<mention url="user:'):
            yield "a date or a person was written as a mention"

    def reopened(self) -> closing[Stage]:
        """The workspace an hour later, for the library to look at."""
        return closing(Stage(self._sandbox_file, NOW + timedelta(hours=1)))

    def audit_failures(self, *, exact_rows: bool) -> Iterator[str]:
        unwanted = ("raw-markdown", "index-drift") if exact_rows else ("raw-markdown",)
        with self.reopened() as stage:
            for root_id in (self.root_id, *self.shared_root_ids):
                for finding in audit(stage.memory_at(root_id)).findings:
                    if finding.severity == "error" or finding.rule in unwanted:
                        yield f"{finding.rule} at {finding.path}: {finding.message}"
