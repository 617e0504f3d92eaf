"""Reading many pages, of which Notion may refuse to show a few."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from napsac.errors import NotionError
from napsac.notion.parallel import in_parallel
from napsac.store.tree import Page
from napsac.text.plain import plural, shorten

Content = TypeVar("Content")
_LONGEST_NAMING = 400


@dataclass(frozen=True)
class Readings(Generic[Content]):
    """What could be read, in the order asked for, and why the other pages could not."""

    contents: dict[Page, Content]
    unread: dict[Page, NotionError]

    @property
    def warning(self) -> str | None:
        if not self.unread:
            return None
        names = shorten(", ".join(page.name for page in self.unread), _LONGEST_NAMING)
        return f"Left out, as Notion refused to show {plural(len(self.unread), 'page')}: {names}."


def read_pages(
    pages: Sequence[Page], read: Callable[[Page], Content], patience: int = 0
) -> Readings[Content]:
    """Go on past a refused page. Other failures end the work once over `patience` come in a row."""
    failures_in_a_row = 0

    def attempt(page: Page) -> Content | NotionError:
        nonlocal failures_in_a_row
        try:
            content = read(page)
        except NotionError as error:
            if not error.is_refusal:
                failures_in_a_row += 1
            if failures_in_a_row > patience:
                raise
            return error
        failures_in_a_row = 0
        return content

    readings: Readings[Content] = Readings({}, {})
    for page, answer in zip(pages, in_parallel(attempt, pages), strict=True):
        if isinstance(answer, NotionError):
            readings.unread[page] = answer
        else:
            readings.contents[page] = answer
    return readings


def require_all(unread: dict[Page, NotionError], consequence: str = "") -> None:
    """For work that would be wrong on a partial view."""
    for page, error in unread.items():
        message = f"{consequence} {page.name} ({page.url}) could not be read. {error.cause}"
        raise NotionError(message.strip(), error.status, *error.remedies) from error
