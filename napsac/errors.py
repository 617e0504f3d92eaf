"""Every error NAPSAC raises. A message is one line: the cause, then the next step."""

import shlex
from typing import NamedTuple

__all__ = [
    "Conflict",
    "InvalidInput",
    "NapsacError",
    "NotFound",
    "NotSaved",
    "NotionError",
    "PartlySaved",
    "SetupError",
    "WriteFailed",
]


class Remedy(NamedTuple):
    """A next step, as data: a shell names the command, and an agent its tool for the same job.

    With no command, `effect` is a whole sentence for whoever runs the program, such as a setting
    to change. A model could not act on it.
    """

    effect: str
    command: str = ""
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        if not self.command:
            return self.effect
        return f"`{shlex.join(['napsac', self.command, *self.arguments])}` {self.effect}."


class NapsacError(Exception):
    """Base of all errors. `cause` is the message without its `remedies`."""

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        super().__init__(" ".join([cause, *map(str, remedies)]))
        self.cause, self.remedies = cause, remedies


class InvalidInput(NapsacError):
    """An argument or a file was refused. Nothing was changed."""


class SetupError(NapsacError):
    """The token, the root page or the sandbox is missing or unusable."""


class NotFound(NapsacError):
    """No memory file has that path."""


class Conflict(NapsacError):
    """The memory is not as the caller expected. Nothing was changed."""


class NotionError(NapsacError):
    """Notion refused a request or could not be reached. `status` is None without a reply."""

    def __init__(self, cause: str, status: int | None = None, *remedies: Remedy) -> None:
        super().__init__(cause, *remedies)
        self.status = status

    @property
    def is_refusal(self) -> bool:
        """Whether Notion turned down this one request, so that others may still succeed."""
        return self.status in (400, 403, 404, 413)


class WriteFailed(NapsacError):
    """A write stopped early. `content` is the whole text the file was to have, if it has one."""

    def __init__(self, cause: str, content: str | None = None, *remedies: Remedy) -> None:
        super().__init__(cause, *remedies)
        self.content = content


class NotSaved(WriteFailed):
    """The page is as it was."""


class PartlySaved(WriteFailed):
    """The page may hold both old and new text. Writing `content` to it finishes the job."""
