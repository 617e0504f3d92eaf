"""The files in a zip, read in place and within limits."""

import io
import stat
import zipfile
from contextlib import ExitStack
from functools import partial
from typing import IO

from napsac.errors import InvalidInput
from napsac.pack.disk.entries import (
    LINK,
    MEGABYTE,
    TOOL_FOLDER,
    ZIP_DAMAGE,
    Entry,
    metadata_kind,
    tool_folder,
)

MAX_ZIP_ENTRIES = 20_000
MAX_ZIP_BYTES = 200 * MEGABYTE
MAX_ZIP_DEPTH = 3
_UNZIP = "Unzip it and give the folder."
_ENCRYPTED_FLAG = 0x1


class Zips:
    """Opens the zips of one source, and holds them to the limits together."""

    def __init__(self, stack: ExitStack, encoding: str | None) -> None:
        self._stack, self._encoding = stack, encoding
        self._entries = self._bytes = 0

    def entries(self, zipped: Entry, depth: int) -> list[Entry]:
        if depth > MAX_ZIP_DEPTH:
            raise InvalidInput(f"{zipped.name} is nested over {MAX_ZIP_DEPTH} zips deep. {_UNZIP}")
        try:
            # A zip is read from its end, which is slow while it is compressed in another.
            stream = io.BytesIO(zipped.read(MAX_ZIP_BYTES)) if zipped.unpacked_bytes else None
            archive = self._opened(stream or self._stack.enter_context(zipped.open()))
        except UnicodeDecodeError:
            raise InvalidInput(
                f"The file names in {zipped.name} are not {self._encoding or 'UTF-8'}. Name their "
                "encoding, as in --encoding gbk, cp932, cp866 or cp850."
            ) from None
        except ZIP_DAMAGE:
            raise InvalidInput(
                f"{zipped.name} is not a whole zip. Copy or export it again."
            ) from None
        members = [
            member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))
        ]
        self._entries += len(members)
        if self._entries > MAX_ZIP_ENTRIES:
            raise InvalidInput(f"{zipped.name} holds over {MAX_ZIP_ENTRIES:,} files. {_UNZIP}")
        entries = [self._entry(zipped.name, archive, member) for member in members]
        # Attachments and chat logs are never unpacked, so their size does not count.
        self._bytes += sum(one.unpacked_bytes for one in entries if one.is_markdown or one.is_zip)
        if self._bytes > MAX_ZIP_BYTES:
            limit = f"{MAX_ZIP_BYTES // MEGABYTE} MB"
            raise InvalidInput(f"{zipped.name} unpacks to over {limit}. {_UNZIP}")
        return entries

    def _opened(self, stream: IO[bytes]) -> zipfile.ZipFile:
        """A zip need not say how its names are encoded. macOS uses UTF-8, Windows a code page."""
        try:
            return zipfile.ZipFile(stream, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            return zipfile.ZipFile(stream, metadata_encoding=self._encoding or "utf-8")

    def _entry(self, zip_name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Entry:
        if member.flag_bits & _ENCRYPTED_FLAG:
            raise InvalidInput(f"{zip_name} has a password. {_UNZIP}")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # `zipfile` unpacks the other methods with no bound on memory.
            raise InvalidInput(f"{zip_name} is compressed in an unusual way. {_UNZIP}")
        parts = member.filename.replace("\\", "/").split("/")
        name = "/".join(part for part in parts if part not in ("", "."))
        skip = LINK if stat.S_ISLNK(member.external_attr >> 16) else metadata_kind(name)
        if folder := tool_folder(name):
            name, skip = folder, TOOL_FOLDER
        return Entry(name, partial(archive.open, member), skip, member.file_size)
