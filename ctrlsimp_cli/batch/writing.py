"""Copy files, and replace them in place, so that nothing is lost."""

import filecmp
import hashlib
import os
from functools import partial
from itertools import count
from pathlib import Path

from ctrlsimp_cli.batch.store import Store
from ctrlsimp_cli.documents.text_file import opened, write_file, writing
from ctrlsimp_cli.errors import FileError

_CHUNK = 1 << 20


def copy_file(source: Path, destination: Path) -> None:
    with opened(source) as file, writing(destination):
        if not (destination.is_file() and filecmp.cmp(source, destination)):
            write_file(destination, iter(partial(file.read, _CHUNK), b""), like=source)
            _copy_times(source, destination)  # so that the next comparison need not read them


class InPlace:
    """Knows its own outputs by their checksums, so that none is simplified a second time."""

    def __init__(self) -> None:
        self._written = Store("written.sqlite", largest=20_000_000)

    @property
    def problem(self) -> str | None:
        return self._written.problem

    def wrote(self, data: bytes) -> bool:
        return bool(self._written.get([hashlib.sha256(data).digest()]))

    def replace(self, path: Path, old: bytes, new: bytes, *, is_done: bool = True) -> Path | None:
        """The backup, or None if nothing has changed. A kill between the steps loses nothing."""
        if new == old:
            return None
        with writing(path):
            if not os.access(path, os.W_OK):
                raise FileError(f"{path}: it is read-only. Make it writable, or use -o.")
            if not path.is_file() or path.read_bytes() != old:
                raise FileError(f"{path}: it changed while it was being simplified. Run it again.")
            if is_done:
                self._written.put({hashlib.sha256(new).digest(): True})
            backup = _back_up(path, old)
            write_file(path, [new])
        return backup


def _back_up(path: Path, data: bytes) -> Path:
    names = (f"{path.name}{f'.{n}' * (n > 1)}.bak" for n in count(1))
    backup = next(
        b for b in map(path.with_name, names) if not os.path.lexists(b) or _holds(b, data)
    )
    if not backup.exists():
        write_file(backup, [data], like=path)
        with backup.open("r+b") as file:
            os.fsync(file.fileno())  # it must outlive a power cut, for the original will be gone
        _copy_times(path, backup)
    return backup


def _holds(path: Path, data: bytes) -> bool:
    is_like = path.is_file() and not path.is_symlink() and path.stat().st_size == len(data)
    return is_like and path.read_bytes() == data


def _copy_times(source: Path, destination: Path) -> None:
    known = source.stat()
    os.utime(destination, ns=(known.st_atime_ns, known.st_mtime_ns))
