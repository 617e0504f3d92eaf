"""A report as GitHub Actions takes it: annotations for the log, and a summary for the run. Pure."""

from html import escape

from napsac.check.findings import Finding, Report
from napsac.text.plain import one_line, shorten

# GitHub drops a summary of over 1 MiB.
_MOST_ROWS = 200
_LONGEST_CELL = 400


def annotations(report: Report) -> list[str]:
    """One workflow command a finding. No page's text can end one and begin another."""
    lines = []
    for one in _errors_first(report):
        title = _escaped(f"{one.rule} in {one.path}").replace(":", "%3A").replace(",", "%2C")
        message = _escaped(f"{one.path}: {one.message} {one.remedy} {one.url}")
        lines.append(f"::{one.severity} title={title}::{message}")
    return lines


def step_summary(report: Report) -> str:
    """The table is HTML, inside which GitHub reads no Markdown, so a page's text stays text."""
    parts = ["## NAPSAC check", report.summary]
    if findings := _errors_first(report):
        head = "<tr><th>Level</th><th>Rule</th><th>Page</th><th>Finding</th><th>Remedy</th></tr>"
        parts.append("\n".join(["<table>", head, *map(_row, findings[:_MOST_ROWS]), "</table>"]))
    if len(findings) > _MOST_ROWS:
        parts.append(f"The log has the other {len(findings) - _MOST_ROWS:,}.")
    if report.rules_off:
        parts.append(f"Rules that are off: {', '.join(report.rules_off)}.")
    return "\n\n".join(parts) + "\n\n"


def _errors_first(report: Report) -> list[Finding]:
    return sorted(map(_for_a_log, report.findings), key=lambda one: one.severity != "error")


def _for_a_log(finding: Finding) -> Finding:
    """More people can read a run's log than the memory."""
    if not finding.withheld_as:
        return finding
    words = {"message": "The details may be private.", "remedy": "Run `napsac check` to see them."}
    return finding.model_copy(update={"path": finding.withheld_as, **words})


def _escaped(text: str) -> str:
    return one_line(text).replace("%", "%25")


def _row(one: Finding) -> str:
    def text(value: str) -> str:
        return escape(shorten(one_line(value), _LONGEST_CELL))

    page = f'<a href="{escape(one.url)}">{text(one.path)}</a>'
    cells = (one.severity, one.rule, page, text(one.message), text(one.remedy))
    return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"
