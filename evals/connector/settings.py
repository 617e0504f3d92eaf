"""How the connector behaves in one run."""

import time
from datetime import datetime
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict

_SECONDS_PER_CALL = 5


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    now: datetime | None = None
    """When the run starts. Without it the connector goes by the real time."""
    workspace: str = "workspace.sandbox"
    """The sandbox, from the run's folder. Runs that follow one another can name the same one."""
    tools: list[str] | None = None
    """Offer only these tools."""
    untitled_mentions: bool = False
    """Show page mentions without their titles."""
    fail_after_saving: int | None = None
    """The write with this number takes effect, and answers with a 503 all the same."""
    lose_write: int | None = None
    """The write with this number is queued, whatever the caller asked for, and then fails."""
    drop_a_line_of_write: int | None = None
    """The edit with this number drops the page's last line, and only a warning says so."""
    cut_after: int | None = None
    """A fetch gives at most this many lines of a page, and says that it is truncated."""

    @classmethod
    def of(cls, run: Path) -> Self:
        file = run / "settings.json"
        return cls.model_validate_json(file.read_bytes()) if file.exists() else cls()

    def time_after(self, calls: int) -> float:
        return self.now.timestamp() + calls * _SECONDS_PER_CALL if self.now else time.time()
