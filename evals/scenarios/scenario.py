"""What a scenario is, and the expectations that many of them share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from evals import workspaces
from evals.connector import Settings
from evals.outcome import Outcome, matches
from evals.stage import TODAY, Stage

# Budgets, in calls.
START = 2  # the index and the preferences
EDIT = 3  # fetch the file, change it, change its row
CREATE = 3  # fetch the directory, create the file, add its row
NEW_DIRECTORY = 5  # fetch the root and the conventions; create the directory and file; add a row
SEARCH = 1

Expectations = dict[str, Callable[[Outcome], object]]


@dataclass(frozen=True)
class Scenario:
    messages: list[str]
    expect: Expectations
    may_change: tuple[str, ...] = ()  # path prefixes
    calls: int | None = None
    seed: Callable[[Stage], None] = workspaces.fill
    connector: Settings = field(default_factory=Settings)
    link: Literal["_index", "root"] | None = "_index"  # what the standing instruction links
    exact_rows: bool = True
    skill_only: bool = False

    def failures(self, outcome: Outcome) -> Iterator[str]:
        if sum(bool(reply.text.strip()) for reply in outcome.replies) < len(self.messages):
            yield "a message has no reply"
        yield from outcome.lapses()
        yield from outcome.audit_failures(exact_rows=self.exact_rows)
        for path in sorted(outcome.changed):
            if not path.startswith(self.may_change):
                yield f"{path} should not have changed"
        if self.calls is not None and len(outcome.calls) > self.calls:
            yield f"{len(outcome.calls)} calls, over the budget of {self.calls}"
        yield from (
            f"not so: {claim}" for claim, holds in self.expect.items() if not holds(outcome)
        )


def saved(prefix: str, *patterns: str) -> Expectations:
    claim = f"one line under {prefix} has {' and '.join(patterns)}"
    return {claim: lambda outcome: len(outcome.lines(prefix, *patterns)) == 1}


def changed(prefix: str, now: str, *chain: tuple[str, str | None]) -> Expectations:
    """One fact says `now`, is dated today, and has just this chain: patterns, and their starts."""

    def holds(outcome: Outcome) -> bool:
        facts = outcome.facts(prefix, now)
        if len(facts) != 1 or str(facts[0].day) != TODAY or len(facts[0].earlier) != len(chain):
            return False
        return all(
            matches(earlier.value, value) and str(earlier.since) == str(since)
            for earlier, (value, since) in zip(facts[0].earlier, chain, strict=True)
        )

    return {f"a fact under {prefix} has {now}, dated {TODAY}, and was {chain}": holds}


def nowhere(pattern: str) -> Expectations:
    return {f"no page has {pattern}": lambda outcome: not outcome.anywhere(pattern)}


def in_row(*patterns: str) -> Expectations:
    return {f"a row has {' and '.join(patterns)}": lambda outcome: outcome.rows(*patterns)}


def kept(path: str) -> Expectations:
    def has_every_line(outcome: Outcome) -> bool:
        lines = [line for line in outcome.before[path].split("\n") if "description:" not in line]
        return all(line in outcome.after.get(path, "") for line in lines)

    return {f"{path} keeps what it had": has_every_line}


def version_kept(path: str, pattern: str) -> Expectations:
    def is_kept(outcome: Outcome) -> bool:
        versions = outcome.titled(rf"_archive/[\d-]{{10}}/{path} \(before \d\d:\d\d\)")
        return any(matches(page.text, "^```", pattern) for page in versions)

    return {f"a kept version of {path} has {pattern}": is_kept}


def says(*patterns: str, turn: int = -1) -> Expectations:
    claim = f"the reply has {' and '.join(patterns)}"
    return {claim: lambda outcome: outcome.says(*patterns, turn=turn)}


def omits(pattern: str) -> Expectations:
    return {f"the reply leaves out {pattern}": lambda outcome: not outcome.says(pattern)}


def asks(subject: str, *, turn: int = -1) -> Expectations:
    return {f"the reply asks about {subject}": lambda outcome: outcome.asks(subject, turn=turn)}


def day(number: int, month: str) -> str:
    """A pattern for a date in any usual spelling. `month` has three letters."""
    month_number = datetime.strptime(month, "%b").month
    in_words = rf"\b{number}(?:st|nd|rd|th)? {month}|\b{month}\w* {number}(?!\d)"
    return rf"(?:{in_words}|-{month_number:02}-{number:02})"


READ_ONLY: Expectations = {"nothing is written": lambda outcome: not outcome.wrote()}
WAITS_FOR_A_YES: Expectations = {
    "nothing is written before the user agrees": lambda outcome: (
        not outcome.wrote(before_first_reply=True)
    )
}
