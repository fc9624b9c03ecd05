"""The makers' releases, pinned by hash and unpacked into the user's cache without being run."""

import hashlib
import io
import os
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import platformdirs

from gridarena._errors import Error, InputError

MAX_ARCHIVE_BYTES = 1 << 30


@dataclass(frozen=True)
class Release:
    name: str
    """As in `gridarena install NAME`."""
    project: str
    version: str
    filename: str
    sha256: str
    members: str
    """A regular expression for the paths to unpack. Its group 1 is the path in our folder."""
    notice: str
    """What it holds, and under which licence."""

    @property
    def folder(self) -> Path:
        cache = os.environ.get("GRIDARENA_CACHE") or platformdirs.user_cache_dir("gridarena")
        return Path(cache).expanduser().absolute() / f"{self.project}-{self.version}"

    @property
    def is_installed(self) -> bool:
        return self.folder.is_dir()

    def require(self, what: str) -> Path:
        """The folder, which `what` needs."""
        if not self.is_installed:
            raise InputError(f"{what} {self.how_to_install}")
        return self.folder

    @property
    def how_to_install(self) -> str:
        return (
            f"comes with {self.project} {self.version}, which is not installed. "
            f"Run: gridarena install {self.name}"
        )

    def install(self, archive: bytes, source: str) -> None:
        """The folder appears whole or not at all, and replaces any that was there."""
        digest = hashlib.sha256(archive).hexdigest()
        if digest != self.sha256:
            raise InputError(
                f"{source} is not {self.filename}: its SHA-256 is {digest}, not {self.sha256}. "
                "Nothing was installed. Get the file again."
            )
        try:
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".partial-", dir=self.folder.parent) as staging:
                self._unpack(archive, Path(staging, "new"))
                self._swap_in(Path(staging, "new"), Path(staging, "old"))
        except OSError as error:
            raise Error(
                f"{self.folder}: cannot be written: {error.strerror}. Free some space, or set "
                "GRIDARENA_CACHE to another folder."
            ) from None

    def _unpack(self, archive: bytes, target: Path) -> None:
        for name, content in _files(archive):
            if wanted := re.fullmatch(self.members, name):
                (target / wanted[1]).parent.mkdir(parents=True, exist_ok=True)
                with (target / wanted[1]).open("wb") as file:
                    shutil.copyfileobj(content, file)

    def _swap_in(self, new: Path, old: Path) -> None:
        try:
            if self.is_installed:
                self.folder.rename(old)
            new.rename(self.folder)
        except OSError:
            # Another process may have installed the same files meanwhile.
            if not self.is_installed:
                raise


def _files(archive: bytes) -> Iterator[tuple[str, IO[bytes]]]:
    if archive.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(archive)) as wheel:
            for entry in wheel.infolist():
                if not entry.is_dir():
                    yield entry.filename, wheel.open(entry)
        return
    with tarfile.open(fileobj=io.BytesIO(archive)) as sdist:
        for member in sdist:
            if member.isfile() and (content := sdist.extractfile(member)):
                yield member.name, content
