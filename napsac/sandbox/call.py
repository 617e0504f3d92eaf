"""One request, as an endpoint sees it."""

from dataclasses import dataclass

from napsac.sandbox.fields import Check, boolean
from napsac.sandbox.refusals import Json, Refusal
from napsac.sandbox.responses import Presenter
from napsac.sandbox.workspace import Workspace

_WITHOUT_ARCHIVED_SINCE = "2026-03-11"
MARKDOWN_V2_SINCE = "2026-12-01"
VERSIONS = ("2022-06-28", "2025-09-03", _WITHOUT_ARCHIVED_SINCE, MARKDOWN_V2_SINCE)


@dataclass(frozen=True)
class Settings:
    """The ways in which one Notion differs from another. `Sandbox` explains each."""

    block_allowance: int | None
    personal_token: bool
    mention_titles: bool


@dataclass
class Call:
    workspace: Workspace
    version: str
    target_id: str
    query: dict[str, str]
    body: Json
    settings: Settings

    @property
    def is_legacy(self) -> bool:
        return self.version < _WITHOUT_ARCHIVED_SINCE

    @property
    def present(self) -> Presenter:
        return Presenter(self.workspace, with_archived=self.is_legacy)

    @property
    def trash_fields(self) -> dict[str, Check]:
        return dict.fromkeys(["in_trash", "archived"] if self.is_legacy else ["in_trash"], boolean)

    def spend_blocks(self, count: int) -> None:
        allowance = None if self.settings.personal_token else self.settings.block_allowance
        total = self.workspace.store.count_created(count)
        if count and allowance is not None and total > allowance:
            raise Refusal(
                403,
                "restricted_resource",
                "This workspace has used all of its free blocks. Upgrade its plan to add more.",
                {"block_limit": allowance},
            )
