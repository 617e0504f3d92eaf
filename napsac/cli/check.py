"""`napsac check`."""

import os
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from napsac.cli.options import DryRun, opened
from napsac.cli.output import ERROR, show, show_json, table

if TYPE_CHECKING:
    from napsac.check import Report


class Format(StrEnum):
    text = "text"
    json = "json"
    github = "github"


def check(
    context: typer.Context,
    fix: Annotated[bool, typer.Option("--fix", help="Make the repairs that lose nothing.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on warnings too.")] = False,
    select: Annotated[
        list[str] | None,
        typer.Option(metavar="RULES", help="Run only these, such as secret,expired."),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="RULES", help="Skip these rules."),
    ] = None,
    explain: Annotated[
        str | None, typer.Option(metavar="RULE", help="Describe a rule, and check nothing.")
    ] = None,
    dry_run: DryRun = False,
    format: Annotated[
        Format,
        typer.Option(
            metavar="text|json|github", help="github gives annotations and a step summary."
        ),
    ] = Format.text,
) -> None:
    """Find what is wrong in the memory, and say how to mend it. Exits 1 if errors remain."""
    from napsac import check as library

    if explain is not None:
        show(library.explain(explain))
        return
    with opened(context) as memory:
        report = library.audit(
            memory, select=_ids(select), ignore=_ids(ignore), fix=fix, dry_run=dry_run
        )
    if format is Format.json:
        show_json(report.as_json())
    elif format is Format.github:
        _show_to_github(report)
    else:
        show(_as_text(report, dry_run, is_selection=bool(_ids(select)) and not _ids(ignore)))
    if report.errors or (strict and report.warnings):
        raise typer.Exit(ERROR)


def _ids(options: list[str] | None) -> list[str]:
    return [name for option in options or () for name in option.replace(",", " ").split()]


def _show_to_github(report: "Report") -> None:
    from napsac.check import github

    show("\n".join([*github.annotations(report), report.summary]))
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(path).open("a", encoding="utf-8") as summary:
            summary.write(github.step_summary(report))


def _as_text(report: "Report", dry_run: bool, *, is_selection: bool) -> str:
    verb = "would fix" if dry_run else "fixed"
    parts = [table([(verb, one.rule, one.path, one.remedy) for one in report.fixed])]
    for (path, url), findings in groupby(report.findings, key=lambda one: (one.path, one.url)):
        lines = [f"{path}  {url}"]
        for one in findings:
            lines.append(f"  {one.severity} {one.rule}: {one.message}")
            lines.append(f"    {one.remedy}{' [--fix]' if one.fixable else ''}")
        parts.append("\n".join(lines))
    if report.rules_off:
        names = "all but those selected" if is_selection else ", ".join(report.rules_off)
        parts.append(f"Rules that are off: {names}.")
    summary = report.summary
    if report.fixed and not dry_run:
        summary += f" Fixed {len(report.fixed)}."
    elif fixable := sum(one.fixable for one in report.findings):
        summary += f" --fix mends {fixable}."
    return "\n\n".join(filter(None, (*parts, summary)))
