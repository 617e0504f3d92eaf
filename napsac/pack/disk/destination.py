"""Putting exported files on disk: all checked before the first is written, none half-written."""

import os
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from napsac.errors import Conflict, InvalidInput
from napsac.text.plain import plural


def write_files(
    root: Path,
    contents: dict[str, bytes],
    *,
    force: bool,
    dry_run: bool,
    private: Collection[str] = (),
) -> None:
    """Write files by their names below `root`. Only their owner may read `private` ones."""
    check_files(root, contents, force=force)
    if dry_run:
        return
    for name, content in contents.items():
        with _explaining(root / name):
            _replace(root / name, content, name in private)


def check_files(root: Path, names: Collection[str], *, force: bool) -> None:
    with _explaining(root):
        for folder in sorted({folder for name in names for folder in Path(name).parents}):
            _check_folder(root / folder, may_be_link=folder == Path())
        existing = [root / name for name in names if os.path.lexists(root / name)]
        for path in existing:
            if path.exists() and not path.is_file():
                raise InvalidInput(f"{path} is in the way and is no file. Choose another place.")
    if existing and not force:
        first, *others = existing
        which = (
            f"{first} and {plural(len(others), 'more file')} exist" if others else f"{first} exists"
        )
        raise Conflict(f"{which} already. Pass --force to overwrite.")


def _check_folder(folder: Path, *, may_be_link: bool) -> None:
    if folder.is_symlink() and not may_be_link:
        raise InvalidInput(f"{folder} is a link, which is not followed. Choose another place.")
    if os.path.lexists(folder) and not folder.is_dir():
        raise InvalidInput(f"{folder} is a file, where a folder has to be. Choose another place.")


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInput(
            f"Cannot write {path}: {error.strerror}. Choose another place."
        ) from None


def _replace(path: Path, content: bytes, private: bool) -> None:
    """By renaming, which leaves no half-written backup and does not write through a link."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch) / "draft"
        draft.touch(mode=0o600 if private else 0o666)
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
