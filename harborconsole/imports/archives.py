"""Many files of conversations, as one zip archive."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import PurePath, PurePosixPath
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile

from harborconsole.imports.report import MAX_FILE_BYTES, MAX_UNPACKED_BYTES, BadFileError

_MOST_MEMBERS = 20_000
_SUFFIXES = (".json", ".jsonl", ".ndjson")


def is_archive(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _is_companion(path: PurePath) -> bool:
    """macOS leaves a file whose name starts with a dot beside each real one."""
    return path.name.startswith(".")


def holds_conversations(path: PurePath) -> bool:
    return path.suffix.lower() in _SUFFIXES and not _is_companion(path)


def pack(files: Sequence["File[Any]"]) -> "File[bytes]":
    packed, names = io.BytesIO(), [PurePath(file.name or "").name for file in files]
    with zipfile.ZipFile(packed, "w") as archive:
        for number, (name, file) in enumerate(zip(names, files, strict=True), 1):
            archive.writestr(name if names.count(name) == 1 else f"{number}/{name}", file.read())
    return ContentFile(packed.getvalue(), f"{names[0]} and {len(files) - 1:,} more")


def unpack(content: bytes) -> Iterator[tuple[str, bytes | None]]:
    """Each file's path, and its content if it is named as conversations are."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        members = [one for one in archive.infolist() if not one.is_dir()]
        if len(members) > _MOST_MEMBERS or sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise BadFileError("The archive is too large once unpacked. Split it, and import each part.")
        for member in members:
            if not _is_companion(path := PurePosixPath(member.filename)):
                yield member.filename, _read(archive, member) if holds_conversations(path) else None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError) as error:
        raise BadFileError(f"The archive cannot be read: {error}.") from error


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise BadFileError("The archive needs a password. Make one without it.")
    with archive.open(member) as file:
        # One byte past the limit is enough to have it refused.
        return file.read(MAX_FILE_BYTES + 1)
