"""What a backup's zip holds: a Markdown file for each page, and a manifest."""

import datetime
import hashlib
import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from pydantic import BaseModel, ValidationError

from napsac.errors import InvalidInput
from napsac.format import dates
from napsac.format.header import split_frontmatter
from napsac.format.held_dates import with_held_date, without_held_date
from napsac.links import portable
from napsac.markdown.document import Document, join
from napsac.pack.disk.file_names import markdown_names, safe_stem
from napsac.pack.disk.source import Source
from napsac.pack.disk.zips import MAX_ZIP_BYTES
from napsac.text.plain import clean

NAME = "a NAPSAC backup"
MANIFEST = "napsac-backup.json"
# Raise it for a change that earlier releases would restore wrongly. Every version stays readable.
VERSION = 1
_YEARS_OF_A_ZIP = range(1980, 2108)


class SavedPage(BaseModel, frozen=True):
    # Its name in the zip.
    file: str
    title: str
    # The `file` of the page that it is on, or None on the root.
    parent: str | None = None
    # "directory", or the name of a system page. Their Markdown leaves out the pages on them.
    role: str = ""
    # Only a memory file has one.
    date: datetime.date | None = None
    # The `file` of each page that its header mentions, since a header's text holds no links.
    header_mentions: tuple[str, ...] = ()


class _Versioned(BaseModel):
    version: int


class Manifest(_Versioned):
    # Each after its parent, and in the order that they have there.
    pages: list[SavedPage]
    left_out: list[str] = []


@dataclass(frozen=True)
class Backup:
    manifest: Manifest
    # By name in the zip.
    texts: dict[str, str]
    # Markdown files that somebody added to it, which its manifest does not know.
    unlisted: tuple[str, ...] = ()

    @property
    def files(self) -> list[SavedPage]:
        """The memory's own files, but for an untouched starter page."""
        return [page for page in self.manifest.pages if page.date]

    def document(
        self, saved: SavedPage, id_of: Mapping[str, str], today: datetime.date
    ) -> Document:
        """What a page is to hold if it is written today. `id_of` has the pages that links mean."""
        text = portable.to_page_links(self.texts[saved.file], id_of)
        document = Document.from_text(text)
        if saved.date and dates.page_date(document.header, today) != saved.date:
            header = with_held_date(document.frontmatter, saved.date, today, "restored")
            document = Document.from_text(join(header, split_frontmatter(text)[1]))
        mentioned = [file for file in saved.header_mentions if file in id_of]
        id_by_title = {self.pages[file].title: id_of[file] for file in mentioned}
        return portable.with_linked_header(document, id_by_title)

    @cached_property
    def pages(self) -> dict[str, SavedPage]:
        return {page.file: page for page in self.manifest.pages}

    @cached_property
    def fingerprint(self) -> str:
        content = "\0".join([self.manifest.model_dump_json(), *self.texts.values()])
        return hashlib.sha256(content.encode()).hexdigest()[:8]

    def as_zip(self) -> bytes:
        """It holds no time of its own, so that the same memory gives the same bytes."""
        manifest = self.manifest.model_dump_json(indent=1, exclude_defaults=True)
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(_member(MANIFEST, None), manifest)
            for page in self.manifest.pages:
                archive.writestr(_member(page.file, page.date), self.texts[page.file])
        return buffer.getvalue()


def undated_sha(document: Document) -> str:
    return Document(without_held_date(document.frontmatter), [], document.body_blocks).sha


def _member(name: str, day: datetime.date | None) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    member.compress_type = zipfile.ZIP_DEFLATED
    if day and day.year in _YEARS_OF_A_ZIP:
        member.date_time = (day.year, day.month, day.day, 12, 0, 0)
    return member


class ZipNames:
    """Distinct names that unzip on any system."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def claim(self, path: str) -> str:
        """A directory's path ends in a slash, and a system page's opens with `_`."""
        if path.endswith("/"):
            # `safe_stem` spells a file's path, so it is given a file in this directory.
            stem = safe_stem(f"{path}file").removesuffix("file") + "_directory"
        elif "/" not in path:
            stem = path
        else:
            stem = f"_{safe_stem(path)}" if path.startswith("_") else safe_stem(path)
        # A migration passes over some folders of that name as Logseq's own.
        stem = stem.replace("logseq/", "logseq_/")
        name = next(name for name in markdown_names(stem) if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name


def read_backup(source: Source) -> Backup | None:
    """None for any other source. A backup that is not whole is refused."""
    if MANIFEST not in source.entries:
        _refuse_inner_backup(source)
        return None
    if MANIFEST in source.repeated_names:
        raise InvalidInput("This holds several backups. Give the zip of the one to restore.")
    if source.lone_file:
        raise InvalidInput(f"{MANIFEST} is only a backup's list of pages. Give the whole zip.")
    data = source.entries[MANIFEST].read(MAX_ZIP_BYTES)
    try:
        version = _Versioned.model_validate_json(data).version
        if version > VERSION:
            raise InvalidInput(
                f"This backup has version {version}, and this NAPSAC reads up to {VERSION}. "
                "Upgrade NAPSAC."
            )
        manifest = Manifest.model_validate_json(data)
    except ValidationError as error:
        problem = error.errors()[0]
        raise _damaged(f"{MANIFEST} cannot be read ({problem['msg']})") from None
    texts: dict[str, str] = {}
    for page in manifest.pages:
        if page.file in texts or (page.parent is not None and page.parent not in texts):
            raise _damaged(f"{MANIFEST} lists {page.file} out of place")
        entry = source.entries.get(page.file)
        if entry is None or entry.skip:
            raise _damaged(f"{page.file} is missing")
        try:
            texts[page.file] = clean(entry.read(MAX_ZIP_BYTES).decode())
        except UnicodeDecodeError:
            raise _damaged(f"{page.file} is not UTF-8") from None
    markdown = (entry.name for entry in source.entries.values() if entry.is_markdown)
    return Backup(manifest, texts, tuple(name for name in markdown if name not in texts))


def _refuse_inner_backup(source: Source) -> None:
    """Read as plain Markdown, it would bring forgotten files back to life."""
    for name in source.entries:
        if name.endswith(f"/{MANIFEST}"):
            folder = name.removesuffix(MANIFEST)
            raise InvalidInput(
                f"{folder} in the source is a backup. Give it by itself, or take it out."
            )


def _damaged(problem: str) -> InvalidInput:
    return InvalidInput(f"The backup is damaged: {problem}. Use another copy.")
