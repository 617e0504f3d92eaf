"""The skill as the zip that claude.ai accepts: one folder, one `SKILL.md`, no plugin manifest."""

import io
import zipfile
from pathlib import Path

from napsac.errors import Conflict, InvalidInput
from napsac.hosts.rendering import render_skill

_UNIX, _PLAIN_FILE = 3, 0o100644 << 16


def skill_zip() -> bytes:
    """The same bytes on every machine, so that the copy in the repository can be checked."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in render_skill().items():
            entry = zipfile.ZipInfo(f"napsac/{name}")
            entry.create_system, entry.external_attr = _UNIX, _PLAIN_FILE
            archive.writestr(entry, text)
    return buffer.getvalue()


def write_skill_zip(file: Path, *, force: bool) -> None:
    try:
        with file.open("wb" if force else "xb") as stream:
            stream.write(skill_zip())
    except FileExistsError:
        raise Conflict(f"{file} exists already. Pass --force to overwrite it.") from None
    except OSError as error:
        raise InvalidInput(
            f"Cannot write {file}: {error.strerror}. Choose another place."
        ) from None
