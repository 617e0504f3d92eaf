"""Filling the templates: `{{name}}` is a shared rule, and `{{>name}}` is another template."""

import re
from importlib.resources import files

from napsac.errors import InvalidInput
from napsac.format.addresses import page_id, page_url
from napsac.format.rules import CONVENTIONS_PAGE, SHARED
from napsac.hosts import HOSTS

ROOT_PLACEHOLDER = "ROOT_LINK"
_REFERENCES = (
    "setup",
    "housekeeping",
    "history",
    "forget",
    "tidy",
    "import",
    "share",
    "profile",
    "digest",
    "check",
)
_SLOT = re.compile(r"\{\{(>?)([\w/-]+)\}\}")


def _render(template: str, root: str = ROOT_PLACEHOLDER) -> str:
    values = SHARED | {"conventions": CONVENTIONS_PAGE, "root": root}
    source = files(__package__).joinpath(f"templates/{template}.md").read_text(encoding="utf-8")
    return _SLOT.sub(
        lambda slot: _render(slot[2], root).rstrip("\n") if slot[1] else values[slot[2]], source
    )


def render_prompt(host: str, root: str | None = None) -> str:
    name = host.lower().removesuffix(".md").removesuffix(".mdc")
    if name not in HOSTS:
        raise InvalidInput(f"There is no prompt for {host!r}. Choose one of {', '.join(HOSTS)}.")
    # Only the id goes in: a pasted link's slug is somebody's text, and can be very long.
    return _render(f"prompts/{name}", page_url(page_id(root)) if root else ROOT_PLACEHOLDER)


def render_skill() -> dict[str, str]:
    """The skill's files, by their path in its folder."""
    references = {f"references/{name}.md": _render(f"references/{name}") for name in _REFERENCES}
    return {"SKILL.md": _render("instructions"), **references}


def render_agent_rules(*, read_only: bool) -> str:
    """The skill's own rules, for an agent that has the `memory_*` tools."""
    cannot_save = "You can only read this memory. If asked to save, say that you cannot.\n"
    return (
        _render("agent-reading") + "\n" + (cannot_save if read_only else _render("agent-writing"))
    )
