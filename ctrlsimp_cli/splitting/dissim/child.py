"""The parent's end of worker.py: one process and the temporary folder that it works in."""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

_WORKER = Path(__file__).with_name("worker.py")


class Child:
    def __init__(self, jvm: Path, jar: Path) -> None:
        folder = tempfile.mkdtemp(prefix="ctrlsimp-dissim-")
        try:
            process = subprocess.Popen(
                [sys.executable, "-P", _WORKER, jvm, jar, folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # Out of reach of a signal to our group, it lives to remove the folder.
                start_new_session=True,
            )
        except OSError:
            shutil.rmtree(folder)
            raise
        self.close = weakref.finalize(self, _stop, process, folder)
        assert process.stdin is not None
        self._requests = process.stdin
        self._replies: SimpleQueue[dict[str, Any] | None] = SimpleQueue()
        # A thread, since Windows cannot wait on a pipe with a timeout.
        threading.Thread(target=_relay, args=(process.stdout, self._replies), daemon=True).start()

    def ask(self, sentence: str, seconds: float) -> dict[str, Any] | None:
        """The worker's reply. Without one (a hang, a crash, Ctrl-C) the child is closed."""
        reply = None
        try:
            with suppress(OSError, Empty):
                self._requests.write(json.dumps(sentence).encode() + b"\n")
                self._requests.flush()
                reply = self._replies.get(timeout=seconds)
        finally:
            if reply is None:
                self.close()
        return reply

    @property
    def is_open(self) -> bool:
        return self.close.alive


def _relay(stream: IO[bytes], replies: SimpleQueue[dict[str, Any] | None]) -> None:
    with stream, suppress(ValueError):  # a kill can cut a reply short
        for line in stream:
            if line.startswith(b"{"):  # a sitecustomize may print before the worker can stop it
                replies.put(json.loads(line))
    replies.put(None)


def _stop(process: subprocess.Popen[bytes], folder: str) -> None:
    process.kill()
    assert process.stdin is not None
    with suppress(OSError):
        process.stdin.close()
    process.wait()
    shutil.rmtree(folder, ignore_errors=True)
