"""Reading users' files with clear errors, and writing files so that a crash loses nothing."""

import contextlib
import errno
import gzip
import io
import json
import lzma
import os
import re
import secrets
import shlex
import stat
import subprocess
import time
import zipfile
import zlib
from pathlib import Path

from gridarena._base.errors import Error, InputError

# What reading a damaged archive can raise.
ARCHIVE_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, MemoryError, OSError, RuntimeError, ValueError),
)
_TRIES_TO_REPLACE = 40 if os.name == "nt" else 1


def user_path(path: str | os.PathLike[str]) -> Path:
    """With any ~ expanded. `Path.expanduser` would raise for an unknown user."""
    try:
        return Path(os.path.expanduser(path))  # noqa: PTH111
    except ValueError:  # It has a null character, which whoever opens it will report.
        return Path(path)


def quoted_for_shell(path: str | Path) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))


def is_broken_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        status = path.stat()
        # Opening a pipe or a device could block for ever.
        readable = stat.S_ISREG(status.st_mode) and status.st_size <= limit
        content = path.read_bytes() if readable else None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check the path.") from None
    except ValueError as error:
        raise InputError(f"{str(path)!r}: cannot be read: {error}. Check the path.") from None
    if status.st_size > limit:
        raise InputError(f"{path}: larger than the limit of {limit >> 20} MiB for such a file.")
    if content is None:
        raise InputError(f"{path}: this is not a regular file. Give the path of a file.")
    return content


def gunzip(content: bytes, limit: int, place: object) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
    except ARCHIVE_ERRORS as error:
        raise InputError(f"{place}: this file is damaged: {error}. Use another copy.") from None
    if len(unpacked) > limit:
        raise InputError(f"{place}: unpacked, it is over the limit of {limit >> 20} MiB.")
    return unpacked


def decode(content: bytes, place: object) -> str:
    """UTF-8 or UTF-16, with or without a byte-order mark, and with any line endings."""
    try:
        return re.sub("\r\n?", "\n", content.decode(json.detect_encoding(content)))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{place}:{line}: this is not UTF-8 text. Save it as UTF-8.") from None


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), path)


def parse_json(text: str, place: object) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{place}:{error.lineno}: this is not JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{place}: the JSON is nested too deeply or has a huge number.") from None


def write_atomically(path: Path, content: bytes) -> None:
    """Afterwards the file has its old content or the new one, whatever happens meanwhile."""
    # Other threads, and other machines on a shared disk, may be writing beside it.
    partial = path.with_name(f".{path.name[:40]}.{secrets.token_hex(6)}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        _replace(partial, path)
    except OSError as error:
        raise Error(f"{path}: cannot be written: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def _replace(new: Path, old: Path) -> None:
    """Windows refuses while someone reads the old file, as `eval` does during training."""
    for _ in range(_TRIES_TO_REPLACE - 1):
        try:
            new.replace(old)
        except PermissionError:
            time.sleep(0.05)
        else:
            return
    new.replace(old)


def remove_partial_files(folder: Path) -> None:
    """Those of a writer that was killed. The caller must have the folder to itself."""
    for partial in folder.glob(".*.partial"):
        with contextlib.suppress(OSError):
            partial.unlink()
