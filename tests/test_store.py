"""The result cache, and files that are written whole."""

import errno
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

from ctrlsimp_cli import FileError, Span
from ctrlsimp_cli.batch.store import Store, key_of
from ctrlsimp_cli.documents.text_file import write_file


def fill(start):
    store = Store()
    for number in range(start, start + 100):
        store.put({key_of(number): Span(number, number)})
    return store.problem


def test_two_processes_lose_nothing():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert list(pool.map(fill, (0, 100))) == [None, None]
    assert len(Store().get([key_of(number) for number in range(200)])) == 200


def test_it_stays_within_its_size_and_keeps_the_newest():
    store = Store(largest=200_000)
    for number in range(300):
        store.put({key_of(number): os.urandom(2000)})
    assert store.path.stat().st_size < 220_000
    assert list(store.get([key_of(0), key_of(299)])) == [key_of(299)]


@pytest.mark.parametrize("damage", [lambda d: b"junk" * 999, lambda d: d[: len(d) // 2]])
def test_a_damaged_cache_counts_as_empty_and_is_made_again(damage):
    store = Store()
    store.put({b"key": "old"})
    store.path.write_bytes(damage(store.path.read_bytes()))
    assert store.get([b"key"]) == {}
    store.put({b"key": "new"})
    assert (store.get([b"key"]), store.problem) == ({b"key": "new"}, None)


def test_only_our_own_data_comes_back():
    store = Store()
    store.put({b"ours": Span(1, 2), b"other": Path("x")})
    assert store.get([b"ours", b"other"]) == {b"ours": Span(1, 2)}


def test_a_cache_that_cannot_be_written_says_why(result_cache):
    result_cache.write_text("a file where the folder should be")
    store = Store()
    store.put({b"key": 1})
    assert store.get([b"key"]) == {}
    assert store.problem


def test_a_disk_that_fills_leaves_the_old_file_and_nothing_else(tmp_path):
    def chunks():
        yield b"half"
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(FileError, match="Free some space"):
        write_file(path, chunks())
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.txt", "old")]
