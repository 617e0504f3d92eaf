"""Running the rules over a snapshot, and applying their repairs."""

import difflib
from collections.abc import Collection
from contextlib import nullcontext
from itertools import count
from typing import NamedTuple

from napsac.check.findings import Finding, Problem, Report
from napsac.check.repairs import STAGES, Repair, Rewrite, changed_texts
from napsac.check.rules import RULES, Rule
from napsac.check.snapshot import PATIENCE, Snapshot, take_snapshot, with_non_files
from napsac.errors import InvalidInput
from napsac.format.addresses import page_url
from napsac.links.relinking import mentions
from napsac.markdown.document import Document
from napsac.memory.api import Memory
from napsac.store.failure import reporting_failure
from napsac.store.index.survey import Survey
from napsac.store.session import Session
from napsac.store.tree import Page
from napsac.text.secrets import redacted

# One repair can uncover another, as when a renamed page turns out to be in the wrong place.
_MAX_ROUNDS = 12


class _Found(NamedTuple):
    finding: Finding
    repair: Repair | None
    is_optional: bool


def explain(rule: str) -> str:
    """A rule's manual, in Markdown."""
    return _rule(rule).manual


def audit(
    memory: Memory,
    *,
    select: Collection[str] = (),
    ignore: Collection[str] = (),
    fix: bool = False,
    dry_run: bool = False,
) -> Report:
    """Read the workspace once and report on it. Only `fix` without `dry_run` writes.

    `select` overrides the workspace's own `ignored rules`; `ignore` adds to them.
    """
    selected, ignored = ({_rule(name).id for name in names} for names in (select, ignore))
    workspace = memory.workspace
    attempted: list[Finding] = []
    read: dict[str, Document] = {}
    tried: set[Repair] = set()
    with workspace.turn() if fix and not dry_run else nullcontext():
        for round_number in count():
            survey = Survey.take(workspace, initialised=False, patience=PATIENCE)
            snapshot = take_snapshot(survey, RULES, read)
            wanted = selected or set(RULES) - set(snapshot.conventions.settings["ignored rules"])
            rules_on = wanted - ignored
            if "secret" in rules_on:
                snapshot = with_non_files(snapshot, workspace, read)
            found = _run(snapshot, [rule for rule in RULES.values() if rule.id in rules_on])
            fixable = [one for one in found if fix and one.repair and one.repair not in tried]
            if dry_run or not fixable or round_number == _MAX_ROUNDS:
                break
            stage = _first_stage(fixable)
            repairs = list(dict.fromkeys(one.repair for one in stage if one.repair))
            read = _apply(repairs, Session(survey), snapshot)
            tried.update(repairs)
            attempted += [one.finding for one in stage]
    findings = [one.finding for one in found if not one.is_optional]
    remaining = {_identity(one.finding) for one in found}
    fixed = [finding for finding in attempted if _identity(finding) not in remaining]
    errors = sum(finding.severity == "error" for finding in findings)
    return Report(
        findings=findings,
        fixed=[one.finding for one in fixable] if dry_run else fixed,
        files=len(snapshot.tree.files),
        errors=errors,
        warnings=len(findings) - errors,
        rules_off=sorted(set(RULES) - rules_on),
    )


def examine(memory: Memory) -> tuple[Snapshot, list[Finding]]:
    """What an audit finds, with every page that it read, so that none need be read again."""
    workspace = memory.workspace
    snapshot = take_snapshot(Survey.take(workspace), RULES, {})
    snapshot = with_non_files(snapshot, workspace, {})
    ignored = snapshot.conventions.settings["ignored rules"]
    found = _run(snapshot, [rule for rule in RULES.values() if rule.id not in ignored])
    return snapshot, [one.finding for one in found if not one.is_optional]


def _identity(finding: Finding) -> tuple[str, str, str]:
    return finding.rule, finding.url, finding.message


def _first_stage(found: list[_Found]) -> list[_Found]:
    """Pages leave before others take their names, text follows titles, and the index is last."""

    def stage(one: _Found) -> int:
        return next(at for at, kinds in enumerate(STAGES) if isinstance(one.repair, kinds))

    first = min(map(stage, found))
    due, rewritten = [], set()
    for one in found:
        if stage(one) != first:
            continue
        if isinstance(one.repair, Rewrite):
            # A page's second rewrite waits for the next round, as the first changes its text.
            if one.repair.page.id in rewritten:
                continue
            rewritten.add(one.repair.page.id)
        due.append(one)
    return due


def _apply(repairs: list[Repair], session: Session, snapshot: Snapshot) -> dict[str, Document]:
    """Returns the pages that need not be read again.

    Those with a mention must be, since it shows a title that a repair may have changed.
    """
    with reporting_failure(session.workspace, "The repair", remedy="--fix again finishes it"):
        for repair in repairs:
            repair.apply(session)
    rewritten = changed_texts(repairs, snapshot.files)
    return {
        page.id: document
        for page, document in (snapshot.files | snapshot.non_files).items()
        if page.id not in rewritten and not any(mentions(document.blocks))
    }


def _rule(name: str) -> Rule:
    rule = RULES.get(name.strip().lower())
    if rule is None:
        nearest = difflib.get_close_matches(name, RULES, 1)
        hint = f"Did you mean {nearest[0]}?" if nearest else f"The rules are {', '.join(RULES)}."
        raise InvalidInput(f"There is no rule {name!r}. {hint}")
    return rule


def _run(snapshot: Snapshot, rules: list[Rule]) -> list[_Found]:
    may_fix = snapshot.may_fix
    found = [
        _Found(
            _finding(snapshot, rule, problem, may_fix),
            problem.repair if may_fix else None,
            problem.is_optional,
        )
        for rule in rules
        for problem in rule.check(snapshot)
    ]
    return sorted(found, key=lambda one: (one.finding.path, one.finding.url, one.finding.severity))


def _finding(snapshot: Snapshot, rule: Rule, problem: Problem, may_fix: bool) -> Finding:
    where = problem.where
    if isinstance(where, Page):
        path, url = where.name, where.url
    else:
        path, url = where, page_url(snapshot.tree.root_id)
    return Finding(
        rule=rule.id,
        severity=problem.severity or rule.severity,
        path=redacted(path),
        message=redacted(problem.message),
        remedy=redacted(problem.remedy),
        url=url,
        fixable=may_fix and problem.repair is not None,
        withheld_as=_withheld_as(snapshot, problem, redacted(path)),
    )


def _withheld_as(snapshot: Snapshot, problem: Problem, name: str) -> str:
    where, private = problem.where, snapshot.private_paths
    if where in snapshot.non_files or where in snapshot.unreadable_non_files:
        # Even the title of a subpage is text of the file that it is in.
        return "A subpage or an archived page"
    is_private = isinstance(where, Page) and where.path in private
    return name if is_private or any(path in problem.message for path in private) else ""
