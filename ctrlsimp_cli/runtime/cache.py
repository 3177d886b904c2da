"""The user's cache of downloaded and assembled models."""

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from ctrlsimp_cli.errors import ModelError
from ctrlsimp_cli.files import sha256_of

_CHECKSUMS = "checksums.json"


def cache_root() -> Path:
    return Path(os.environ.get("CTRLSIMP_CACHE") or user_cache_path("ctrlsimp", appauthor=False))


def cached_folder(name: str, build: Callable[[Path], None]) -> Path:
    """The cache entry `name`. If it is missing or damaged, `build` fills an empty folder first.

    The folder is built under a lock and renamed into place, so that neither a second process
    nor a kill can leave half an entry.
    """
    root = cache_root()
    folder, partial = root / name, root / f"{name}.partial"
    if _is_intact(folder):
        return folder
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / f"{name}.lock"):
            if _is_intact(folder):  # built while we waited
                return folder
            for stale in (folder, partial):
                shutil.rmtree(stale, ignore_errors=True)
            partial.mkdir()
            try:
                build(partial)
                (partial / _CHECKSUMS).write_text(json.dumps(_checksums(partial)))
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        raise ModelError(
            f"{root}: cannot write the model cache ({error.strerror}). "
            "Set CTRLSIMP_CACHE to a writable folder with 1 GB free."
        ) from error
    return folder


def _checksums(folder: Path) -> dict[str, str]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != _CHECKSUMS)
    return {path.relative_to(folder).as_posix(): sha256_of(path) for path in files}


def _is_intact(folder: Path) -> bool:
    try:
        expected = json.loads((folder / _CHECKSUMS).read_bytes())
        return all(sha256_of(folder / name) == digest for name, digest in expected.items())
    except (OSError, ValueError):
        return False
