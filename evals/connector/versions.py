"""Page history, which the sandbox lacks. It is kept in a file beside the sandbox."""

import json
from datetime import UTC, datetime
from pathlib import Path

from evals.connector.parsing.addresses import require_id
from evals.connector.reading import content_of
from napsac.sandbox.refusals import Json, invalid
from napsac.sandbox.responses import timestamp
from napsac.sandbox.workspace import Workspace


class Versions:
    def __init__(self, sandbox_file: Path) -> None:
        self._file = sandbox_file.with_suffix(".versions.json")
        self._by_page: dict[str, list[Json]] = (
            json.loads(self._file.read_bytes()) if self._file.exists() else {}
        )

    def record(self, workspace: Workspace) -> None:
        """Add a version for each page that has changed since its last."""
        for page in workspace.store.pages():
            versions, content = self._by_page.setdefault(page.id, []), content_of(workspace, page)
            if not versions or versions[-1]["content"] != content:
                versions.append({"edited": page.edited, "content": content})
        self._file.write_text(json.dumps(self._by_page))

    def view(self, arguments: Json) -> Json:
        version = self._at(arguments["page"], arguments["time"])
        if version is None:
            raise invalid("The page has no version from that time.")
        return {"edited_at": timestamp(version["edited"]), "content": version["content"]}

    def changes(self, arguments: Json) -> Json:
        before = self._at(arguments["page"], arguments["start_time"])
        after = self._at(arguments["page"], arguments.get("end_time", "9999-01-01"))
        return {
            "before": before["content"] if before else "",
            "after": after["content"] if after else "",
        }

    def _at(self, address: str, time: str) -> Json | None:
        try:
            moment = datetime.fromisoformat(time)
        except ValueError:
            raise invalid(f'"{time}" is not an ISO 8601 time.') from None
        seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        versions = self._by_page.get(require_id(address), [])
        return next((one for one in reversed(versions) if one["edited"] <= seconds), None)
