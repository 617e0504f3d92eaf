"""Keeping text that a failed write would otherwise lose."""

from collections.abc import Iterator
from contextlib import contextmanager

from napsac.cli.output import say
from napsac.errors import NapsacError, PartlySaved


@contextmanager
def keeping_unsaved(content: str = "", was_piped: bool = False) -> Iterator[None]:
    """What came on stdin exists nowhere else, and nor does the whole text of a half-made edit."""
    try:
        yield
    except (NapsacError, KeyboardInterrupt) as error:
        whole = error.content if isinstance(error, PartlySaved) else None
        notes = []
        if whole and whole != content:
            notes.append(f"The whole new text is in {_keep(whole)}")
        if was_piped and content.strip():
            notes.append(f"Your text is kept in {_keep(content)}")
        if notes and isinstance(error, NapsacError):
            error.args = (f"{error} {' ; '.join(notes)}",)
        elif notes:
            say(notes[0])
        raise


def _keep(text: str) -> str:
    import tempfile

    with tempfile.NamedTemporaryFile(prefix="napsac-unsaved-", suffix=".md", delete=False) as kept:
        kept.write(text.encode())
    return kept.name
