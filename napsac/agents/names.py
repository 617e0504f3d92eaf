"""File names under `/memories`, and the paths that they are stored at. Pure.

`/memories/projects/ledger.md` is the page `projects/ledger`. Any other name, such as
`/memories/Plan B.yaml`, is recorded as its page's `topic`. `_index` repeats every topic, so
files can be listed by name without reading them.
"""

import re
from contextlib import suppress
from datetime import date
from urllib.parse import quote, unquote

from napsac.agents.advice import Refusal
from napsac.format import paths
from napsac.format.header import Header
from napsac.format.rows import describe
from napsac.text.plain import printable

ROOT = "/memories"
# What a header or a row of `_index` would not give back as it is.
_NEEDS_ENCODING = re.compile(r"[%·<:]|[^\S ]| (?= |$)")


def checked_name(given: str) -> str:
    """The name without doubled or trailing slashes. Refused unless it is in the memory."""
    if given != ROOT and not given.startswith(f"{ROOT}/"):
        raise Refusal(f"Path must start with {ROOT}, got: {given!r}")
    if ".." in re.split(r"[/\\]", unquote(given)):
        raise Refusal(f"Path must stay inside {ROOT} and cannot use '..', got: {given!r}")
    if printable(given) != given or "\n" in given or "\t" in given:
        raise Refusal(f"Path cannot hold control characters, got: {given!r}")
    segments = [part for part in given.removeprefix(ROOT).split("/") if part not in ("", ".")]
    if segments and paths.without_suffix(segments[0]).lower() in paths.SYSTEM_PAGES:
        raise Refusal(f"{given} is a system page, which this tool cannot reach.")
    return "/".join([ROOT, *segments])


def is_markdown(name: str) -> bool:
    return name.lower().endswith(".md")


def is_inside(name: str, directory: str) -> bool:
    return name.startswith(f"{directory}/")


def ordinary_name(path: str) -> str:
    return f"{ROOT}/{path}.md"


def preferred_path(name: str) -> str:
    path = name.removeprefix(f"{ROOT}/")
    if path.endswith(".md") and paths.is_valid(path.removesuffix(".md")):
        return path.removesuffix(".md")
    return paths.valid_spelling(path)


def topic_for(name: str) -> str:
    topic = _NEEDS_ENCODING.sub(lambda found: quote(found[0]), name)
    row = describe(paths.GENERAL, Header((f"topic: {topic}",)), (), date.min)
    if row.topic != topic:
        raise Refusal("That path is too long, or looks like a secret key. Choose another.")
    return topic


def name_in(topic: str) -> str | None:
    """The name that a topic records. None for a topic that is only a topic."""
    with suppress(Refusal):
        name = checked_name(unquote(topic))
        return None if name == ROOT else name
    return None
