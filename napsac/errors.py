"""Every error NAPSAC raises. A message is one line: the cause, then the next step."""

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


class NapsacError(Exception):
    """Base of all errors."""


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

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    @property
    def is_refusal(self) -> bool:
        """Whether Notion turned down this one request, so that others may still succeed."""
        return self.status in (400, 403, 404, 413)


class WriteFailed(NapsacError):
    """A write stopped early. `content` is the whole text the file was to have, if it has one."""

    def __init__(self, message: str, content: str | None = None) -> None:
        super().__init__(message)
        self.content = content


class NotSaved(WriteFailed):
    """The page is as it was."""


class PartlySaved(WriteFailed):
    """The page may hold both old and new text. Writing `content` to it finishes the job."""
