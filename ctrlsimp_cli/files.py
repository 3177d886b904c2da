"""Files that are either whole or not there, and their checksums."""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

_OPEN_FILES = "/proc/self/fd"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` if the block succeeds.

    A symbolic link is followed, and a file that is replaced keeps its permissions.
    """
    target = path.resolve()
    temporary = target.with_name(f".ctrlsimp-{uuid4().hex}.tmp")
    try:
        yield temporary
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def write_whole(path: Path, chunks: Iterable[bytes], *, like: Path | None = None) -> None:
    """Write `path` by `replacing` it. A new file gets the permissions of `like`, if given.

    Where it can, the file has no name until it is complete, so that even a kill leaves no part.
    """
    model = path if path.exists() else like
    known = model.stat() if model else None
    mode = stat.S_IMODE(known.st_mode) & 0o777 if known else 0o666
    with replacing(path) as temporary:
        unnamed = _open_unnamed(temporary.parent, mode)
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        descriptor = os.open(temporary, flags, mode) if unnamed is None else unnamed
        with open(descriptor, "wb") as file:  # noqa: PTH123 (a descriptor)
            file.writelines(chunks)
            file.flush()
            if known and model == path and hasattr(os, "fchown"):
                with suppress(OSError):  # only root may give a file away
                    os.fchown(descriptor, known.st_uid, known.st_gid)
            if unnamed is not None:
                # Any `src_dir_fd` makes Python call linkat, which alone follows the link.
                os.link(f"{_OPEN_FILES}/{unnamed}", temporary, src_dir_fd=unnamed)


def _open_unnamed(folder: Path, mode: int) -> int | None:
    """Only Linux has such files, and not on every file system."""
    if hasattr(os, "O_TMPFILE") and Path(_OPEN_FILES).is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode)
    return None


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
