"""The files in a folder or an archive, as one list. Nothing is unpacked onto the disk."""

import codecs
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

MEGABYTE = 1_000_000
DEEPEST = 3  # archives within one another, in one submission
PACKED = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
FOREIGN = (".rar", ".7z", ".gz", ".bz2", ".xz", ".zst")
# What the standard library raises for a file that is damaged, encrypted or oddly compressed.
DAMAGED = (OSError, EOFError, RuntimeError, ValueError, OverflowError)
ARCHIVE_ERRORS = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError)


class Unreadable(Exception):
    """Says which file, and why."""


@dataclass
class Allowance:
    """What is left of the limits on one submission."""

    files: int = 20_000
    size: int = 200 * MEGABYTE  # of the archives within it, and of all that a tar file holds

    def spend(self, name: object, files: int, size: int) -> None:
        self.files, self.size = self.files - files, self.size - size
        if self.files < 0 or self.size < 0:
            raise Unreadable(f"{name} passes the limit on {'files' if self.files < 0 else 'size'}")


def for_a_class() -> Allowance:
    return Allowance(files=500_000, size=5000 * MEGABYTE)


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes] | None]

    def read(self) -> bytes:
        try:
            with self.open() or io.BytesIO() as stream:
                return stream.read(self.size)
        except (*DAMAGED, *ARCHIVE_ERRORS) as error:
            raise Unreadable(f"{self.path} cannot be read: {error}") from error

    def below(self, levels: int) -> "Entry":
        return replace(self, path=PurePosixPath(*self.path.parts[levels:]))


def decode(data: bytes, errors: str = "replace") -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return re.sub(r"\r\n?", "\n", data.decode("utf-16" if wide else "utf-8-sig", errors))


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in ("build", "__MACOSX", "Thumbs.db", "desktop.ini")


def is_packed(name: str) -> bool:
    return name.lower().endswith((*PACKED, *FOREIGN))


def without_packing(name: str) -> str:
    ending = next((end for end in (*PACKED, *FOREIGN) if name.lower().endswith(end)), "")
    return name[: len(name) - len(ending)]


def zip_name(member: zipfile.ZipInfo) -> str:
    """A Mac writes names in UTF-8 without the flag that says so."""
    is_flagged = member.flag_bits & 0x800
    return (
        member.filename if is_flagged else member.filename.encode("cp437").decode(errors="replace")
    )


def members(name: str, source: Path | bytes, allowance: Allowance) -> Iterator[Entry]:
    def path(text: str) -> PurePosixPath:
        return PurePosixPath(*(p for p in text.replace("\\", "/").split("/") if p != ".."))

    if name.lower().endswith(".zip"):
        archive = zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source))
        allowance.spend(name, len(archive.infolist()), 0)
        for member in archive.infolist():
            if not member.filename.endswith(("/", "\\")):
                yield Entry(path(zip_name(member)), member.file_size, partial(archive.open, member))
    else:
        data = source.read_bytes() if isinstance(source, Path) else source
        tar = tarfile.open(fileobj=io.BytesIO(data))  # noqa: SIM115 (its entries are read later)
        for item in tar:
            allowance.spend(name, 1, item.size)
            if item.isfile():
                yield Entry(path(item.name), item.size, partial(tar.extractfile, item))


def unpacked(name: str, source: Path | bytes, allowance: Allowance) -> list[Entry]:
    if not name.lower().endswith(PACKED):
        raise Unreadable(f"{name} cannot be read: only zip and tar files can")
    try:
        found = list(members(name, source, allowance))
    except (*DAMAGED, *ARCHIVE_ERRORS) as error:
        raise Unreadable(f"{name} cannot be read: {str(error).splitlines()[0]}") from error
    return [e for e in found if e.path.parts and not any(map(is_clutter, e.path.parts))]


def listing(place: Path) -> list[Entry]:
    """The files of a folder or an archive, or a file by itself. Links are not followed."""
    if place.is_file() and is_packed(place.name):
        for_a_class().spend(place.name, 0, place.stat().st_size)
        return unpacked(place.name, place, for_a_class())
    files = [place] if place.is_file() else []
    for folder, inner, names in os.walk(place):
        inner[:] = [name for name in inner if not is_clutter(name)]
        paths = [Path(folder, name) for name in names if not is_clutter(name)]
        files += [path for path in paths if path.is_file() and not path.is_symlink()]

    def entry(file: Path) -> Entry:
        name = file.name if file == place else file.relative_to(place).as_posix()
        path = PurePosixPath(os.fsencode(name).decode(errors="replace"))
        return Entry(path, file.stat().st_size, lambda: file.open("rb"))

    return list(map(entry, sorted(files)))


def opened(entry: Entry, allowance: Allowance) -> list[Entry]:
    """The files of an archive that is itself an entry."""
    allowance.spend(entry.path, 0, entry.size)
    return unpacked(str(entry.path), entry.read(), allowance)


def expanded(entries: list[Entry], faults: list[str]) -> list[Entry]:
    """With each archive's files in its place. What stood in the way is added to `faults`."""
    allowance = Allowance()

    def expand(entry: Entry, depth: int) -> list[Entry]:
        if not is_packed(entry.path.name):
            return [entry]
        try:
            if depth == DEEPEST:
                raise Unreadable(f"{entry.path} lies within {DEEPEST} other archives, the limit")
            inside = [replace(e, path=entry.path / e.path) for e in opened(entry, allowance)]
        except Unreadable as error:
            faults.append(str(error))
            return []
        return [found for inner in inside for found in expand(inner, depth + 1)]

    return [found for entry in entries for found in expand(entry, 0)]
