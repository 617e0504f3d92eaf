"""What a rule finds, and what an audit reports."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from napsac.check.repairs import Repair
from napsac.results import Result
from napsac.store.tree import Page
from napsac.text.plain import plural

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Problem:
    """What a rule found. `where` is a page, or the title of a page that is missing."""

    where: Page | str
    message: str
    remedy: str
    repair: Repair | None = None
    # In place of the rule's own.
    severity: Severity | None = None
    # An improvement that `--fix` makes. It is not reported as a finding, since nothing is wrong.
    is_optional: bool = False


class Finding(Result):
    rule: str = Field(description="The rule's id.")
    severity: Severity
    path: str = Field(description="The file's path, or the title of any other page.")
    message: str = Field(description="What is wrong.")
    remedy: str = Field(description="How to mend it.")
    url: str = Field(description="The page to open.")
    fixable: bool = Field(description="Whether --fix mends it.")
    # Set if the details may be private. GitHub and the status page then show only this name.
    withheld_as: SkipJsonSchema[str] = Field(default="", exclude=True, repr=False)


class Report(Result):
    """The result of `napsac check`."""

    findings: list[Finding] = Field(description="What is wrong now, by page.")
    fixed: list[Finding] = Field(description="What --fix mended, or in a dry run would mend.")
    files: int
    errors: int
    warnings: int
    rules_off: list[str] = Field(default=[], description="The rules that were not run.")

    @property
    def summary(self) -> str:
        counts = f"{plural(self.errors, 'error')} and {plural(self.warnings, 'warning')}"
        return f"{counts if self.findings else 'No findings'} in {plural(self.files, 'file')}."


REPORT_SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    **Report.model_json_schema(),
}
