"""An error in words for a model, which has tools and no shell. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass

from napsac.errors import (
    Conflict,
    InvalidInput,
    NapsacError,
    NotFound,
    PartlySaved,
    Remedy,
    SetupError,
)

_TELL_THE_USER = "No call can mend this. Tell the user that the memory cannot be reached."


class Refusal(InvalidInput):
    """Written for a model already, so it is passed on as it is."""


@dataclass(frozen=True)
class Advice:
    tools: Mapping[str, str]  # by the shell command that each stands for
    listing: str  # the call that shows which files there are
    reading: str  # the call that shows one

    def failure(self, error: NapsacError, call: str) -> str:
        """The cause, the remedies that a tool offers, and what to do about the failed `call`."""
        if isinstance(error, Refusal):
            return error.cause
        remedies = [self._as_call(one) for one in error.remedies if one.command in self.tools]
        return " ".join([error.cause, *remedies, self._next_step(error, call)])

    def _as_call(self, remedy: Remedy) -> str:
        arguments = f" with {' and '.join(remedy.arguments)}" if remedy.arguments else ""
        return f"{self.tools[remedy.command]}{arguments} {remedy.effect}."

    def _next_step(self, error: NapsacError, call: str) -> str:
        if isinstance(error, SetupError):
            return _TELL_THE_USER
        if isinstance(error, NotFound):
            if call == self.tools.get("undo"):
                # No listing shows a forgotten file or a version.
                return f"Call {self.listing} or {self.reading} to see what is there now."
            return f"Call {call} again with a path from {self.listing}."
        if isinstance(error, PartlySaved):
            return f"Call {self.reading} first, so that nothing is lost or added twice."
        if isinstance(error, Conflict):
            return f"Call {self.reading} to see what the file holds before you call {call} again."
        if isinstance(error, InvalidInput):
            return f"Nothing was changed. Correct that, then call {call} again."
        return f"Call {call} once more, and tell the user if it fails again."
