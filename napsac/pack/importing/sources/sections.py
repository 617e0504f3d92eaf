"""Splitting a PACK v1 `MEMORY.md` at its `##` headings. Pure."""

from itertools import pairwise
from typing import NamedTuple

from napsac.format import paths
from napsac.markdown.outline import top_level_headings

UNHEADED_PATH = "context/memory"
# First match wins. Whole words only: "Milestones" holds "tone" and is no profile.
_DIRECTORY_WORDS = {
    "profiles": {"profile", "mynah", "biner", "style", "tone", "voice"},
    "projects": {"project", "initiative"},
    "contacts": {"contact", "people", "account", "customer", "client", "stakeholder", "partner"},
}


class Part(NamedTuple):
    heading: str  # empty for the text above the first one
    text: str

    @property
    def path(self) -> str:
        if not self.heading:
            return UNHEADED_PATH
        name = paths.slug(self.heading) or "untitled"
        said = {word.removesuffix("s") for word in name.split("-")}
        directory = next(
            (key for key, words in _DIRECTORY_WORDS.items() if words & said), "context"
        )
        return paths.valid_spelling(f"{directory}/{name}")


def split_memory(body: str) -> list[Part]:
    """Each part keeps its heading line, so that no word is lost."""
    lines = body.split("\n")
    cuts = [(one.line, one.text) for one in top_level_headings(body) if one.level == 2 and one.text]
    parts = [
        Part(heading, "\n".join(lines[start:end]).strip("\n") + "\n")
        for (start, heading), (end, _) in pairwise([(0, ""), *cuts, (len(lines), "")])
    ]
    return [part for part in parts if part.text.strip()]
