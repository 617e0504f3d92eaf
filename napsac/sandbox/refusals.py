"""Notion's error replies, in its own words where they are known."""

import json
from typing import Any

Json = dict[str, Any]


class Refusal(Exception):
    """Ends a request with an error reply and undoes whatever it had written."""

    def __init__(self, status: int, code: str, message: str, details: Json | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.details = details or {}

    def body(self) -> Json:
        body = {"object": "error", "status": self.status, "code": self.code, "message": str(self)}
        return body | {"additional_data": self.details} if self.details else body


def invalid(message: str) -> Refusal:
    return Refusal(400, "validation_error", message)


def bad_content(problem: str) -> Refusal:
    return invalid(f"Content creation Failed. Fix the following: \n{problem}")


def bad_field(path: str, expected: str, found: object = ...) -> Refusal:
    """`path` starts with body, query or path. Leave `found` out for a missing field."""
    shown = "undefined" if found is ... else json.dumps(found, ensure_ascii=False)
    if len(shown) > 60:
        shown = shown[:57] + "..."
    part = path.partition(".")[0]
    return invalid(f"{part} failed validation: {path} should be {expected}, instead was `{shown}`.")


def not_found(kind: str, object_id: str, integration_id: str) -> Refusal:
    return Refusal(
        404,
        "object_not_found",
        f"Could not find {kind} with ID: {object_id}. Make sure the relevant pages and databases "
        'are shared with your integration "Sandbox".',
        {"integration_id": integration_id},
    )
