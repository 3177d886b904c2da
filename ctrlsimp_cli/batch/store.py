"""A private SQLite file of values by key, which forgets the least recently used when it is full."""

import hashlib
import io
import os
import pickle
import sqlite3
import sys
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

from ctrlsimp_cli.errors import FileError
from ctrlsimp_cli.runtime.cache import cache_root

LARGEST_STORE = 256_000_000  # bytes
RESULTS = "results.sqlite"

_WAIT_SECONDS = 10  # for another process; none holds the lock while a model runs
_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}
_SET_UP = """
    PRAGMA synchronous = OFF;  -- safe against a kill; what a power cut damages counts as empty
    CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, hour INTEGER, value BLOB);
    CREATE INDEX IF NOT EXISTS by_hour ON entries (hour);
"""


def store_folder() -> Path:
    return Path(os.environ.get("CTRLSIMP_RESULT_CACHE") or cache_root() / "results")


def key_of(*parts: object) -> bytes:
    """The `repr` of each part must show all of it, as those of tuples and dataclasses do."""
    return hashlib.sha256(repr(parts).encode()).digest()


class Store:
    """Never raises on use: a store that cannot be used is empty, and `problem` says why."""

    def __init__(self, name: str = RESULTS, largest: int = LARGEST_STORE) -> None:
        self.path = store_folder() / name
        self.problem: str | None = None
        self._largest = largest

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Any]:
        """The values that there are."""
        found, hour = {}, _hour()
        with self._forgiving(), self._connection() as db:
            aged = []
            for key in keys:
                query = "SELECT hour, value FROM entries WHERE key = ?"
                for used, value in db.execute(query, [key]).fetchall():
                    found.update(_unpack(key, value))
                    aged += [(hour, key)] * (used != hour)
            db.executemany("UPDATE entries SET hour = ? WHERE key = ?", aged)
        return found

    def put(self, values: Mapping[bytes, object]) -> None:
        rows = [(key, _hour(), zlib.compress(pickle.dumps({key: v}))) for key, v in values.items()]
        rows = [row for row in rows if len(row[2]) < self._largest / 4]
        if not rows:
            return
        with self._forgiving(), self._connection() as db:
            db.execute("BEGIN IMMEDIATE")
            needed = sum(len(value) + 200 for _, _, value in rows)  # with the key and its index
            while _bytes_used(db) + needed > self._largest and _forget_some(db):
                pass
            db.executemany("REPLACE INTO entries VALUES (?, ?, ?)", rows)

    def clear(self) -> None:
        try:
            for path in (self.path, self.path.with_name(f"{self.path.name}-journal")):
                path.unlink(missing_ok=True)
        except OSError as error:
            raise FileError(
                f"{self.path}: cannot delete it ({error.strerror}). Check its permissions."
            ) from error

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """One for each use, so that another process may clear or replace the file in between."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            self.path.touch(0o600, exist_ok=False)  # SQLite gives its journal the same mode
        if os.name == "posix" and self.path.stat().st_mode & 0o077:
            self.path.chmod(0o600)
        with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as db, db:
            db.executescript(_SET_UP)
            yield db

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.problem = error.strerror
        # SQLite quotes a damaged schema in its message, which may then not be UTF-8.
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGED:
                with suppress(FileError):
                    self.clear()
            else:
                self.problem = str(error)


class _DataOnly(pickle.Unpickler):
    """Pickling keeps every field of a result. Only our own dataclasses may come back out."""

    def find_class(self, module: str, name: str) -> Any:
        found = getattr(sys.modules.get(module), name, None)
        if not module.startswith("ctrlsimp_cli.") or not is_dataclass(found):
            raise pickle.UnpicklingError(f"{module}.{name}")
        return found


def _unpack(key: bytes, value: bytes) -> dict[bytes, Any]:
    """Nothing if the value fails zlib's checksum or belongs to another key."""
    try:
        return {key: _DataOnly(io.BytesIO(zlib.decompress(value))).load()[key]}
    except (zlib.error, pickle.UnpicklingError, KeyError, TypeError, EOFError):
        return {}


def _hour() -> int:
    """So coarse that a rerun seldom has to write."""
    return int(time.time() // 3600)


def _bytes_used(db: sqlite3.Connection) -> int:
    pages, free, size = (
        db.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def _forget_some(db: sqlite3.Connection) -> bool:
    oldest = "SELECT rowid FROM entries ORDER BY hour LIMIT (SELECT count(*) / 8 + 1 FROM entries)"
    return db.execute(f"DELETE FROM entries WHERE rowid IN ({oldest})").rowcount > 0
