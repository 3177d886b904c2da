"""Run batches on a Ray cluster. Text goes out and edits come back; no disk is shared."""

import logging
import os
import socket
from collections import deque
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from ctrlsimp_cli.batch.setup import Setup, code_digest
from ctrlsimp_cli.edits import Block
from ctrlsimp_cli.errors import CtrlsimpError, ModelError, UsageError
from ctrlsimp_cli.pipeline.batches import Batch, BatchResults, cut_batches, size_of
from ctrlsimp_cli.pipeline.finishing import Progress
from ctrlsimp_cli.pipeline.options import Options

os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
try:
    import ray
    from ray.exceptions import RayError
except ImportError as error:
    raise UsageError('--ray needs Ray. Install the extra: pip install ".[ray]"') from error

_BATCH_CHARACTERS = {"cpu": 20_000, "cuda": 100_000}  # small, so that workers end together
_SMALLEST_BATCH = 2_000
_TRIES = 4  # a batch that kills this many workers is the cause itself
_CONNECT_SECONDS = 10
_WAITS_FOR_A_SLOT = 24
_WAIT_SECONDS = 5


class Worker:
    """Holds the models. It keeps no cache, so the text stays off its machine's disk."""

    def __init__(self, setup: Setup, expected: tuple[str, str]) -> None:
        self._setup, self._expected = setup, expected
        self._simplifier: Any = None

    def ready(self) -> None:
        """Answers once Ray has found this worker a slot."""

    def run(self, batch: Batch, options: Options) -> tuple[BatchResults, list[str]] | CtrlsimpError:
        try:
            if self._simplifier is None:
                if _versions(self._setup) != self._expected:
                    raise ModelError("it has another ctrlsimp or model. Install the same on all.")
                self._simplifier = self._setup.simplifier(options)
            self._simplifier.options = options
            results = self._simplifier.simplify_batch(batch, lambda share: None)
            return results, self._simplifier.notices
        except CtrlsimpError as error:  # raised, it would come back wrapped in a traceback
            return type(error)(f"Ray worker on {socket.gethostname()}: {error}")


class Cluster:
    """One worker for each GPU or, where there is none, for each `setup.threads` CPUs."""

    reused = 0

    def __init__(self, address: str, setup: Setup) -> None:
        self._address = address
        _connect(address)
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        gpus = sum(int(node.get("GPU", 0)) for node in nodes)
        threads = setup.threads or 1
        if setup.device == "cuda" or (gpus and setup.device == "auto"):
            self.size, self.device, self._slot = gpus, ("cuda", "fp16"), {"num_gpus": 1}
            lacking = "a GPU. Add one, or use --device cpu"
        else:
            self.size = sum(int(node.get("CPU", 0)) // threads for node in nodes)
            self.device, self._slot = ("cpu", "int8"), {"num_cpus": threads}
            lacking = f"{threads} CPU(s). Add one that has, or lower --threads"
        if not self.size:
            raise ModelError(f"--ray {address}: no node has {lacking}.")
        model = setup.model and setup.model.absolute()
        self._setup = replace(setup, device=self.device[0], threads=threads, model=model)
        self._starting: dict[Any, Any] = {}  # each worker, by its answer to `ready`
        self._idle: list[Any] = []
        self.notices: list[str] = []

    def load(self, options: Options) -> None:
        """Workers start with the first batches, so that a small job starts few."""

    def cut(
        self,
        documents: Sequence[Sequence[Block]],
        options: Options,
        *,
        only: Sequence[Container[int]] | None = None,
    ) -> list[Batch]:
        share = sum(len(block.text) for blocks in documents for block in blocks) // (2 * self.size)
        size = max(min(share, _BATCH_CHARACTERS[self.device[0]]), _SMALLEST_BATCH)
        return cut_batches(documents, options, only=only, characters=size)

    def run(
        self, batches: Sequence[Batch], options: Options, progress: Progress
    ) -> Iterable[BatchResults]:
        """A lost worker's batch goes to the next that is free, and a new worker is asked for."""
        waiting, tries = deque(range(len(batches))), [0] * len(batches)
        running: dict[Any, tuple[Any, int]] = {}  # the worker and its batch, by their answer
        results: dict[int, BatchResults] = {}
        total, done, waits, stillborn = sum(map(size_of, batches)), 0, 0, 0
        while waiting or running:
            while waiting and self._idle:
                worker, index = self._idle.pop(), waiting.popleft()
                running[worker.run.remote(batches[index], options)] = worker, index
            while len(self._starting) < min(self.size - len(running), len(waiting)):
                self._start_worker()
            answers, _ = ray.wait([*running, *self._starting], timeout=_WAIT_SECONDS)
            waits = 0 if answers or running else waits + 1
            if waits > _WAITS_FOR_A_SLOT:
                raise self._failure(f"no slot came free in {waits * _WAIT_SECONDS} seconds")
            for answer in answers:
                outcome = _outcome(answer)
                if worker := self._starting.pop(answer, None):
                    if not isinstance(outcome, RayError):
                        self._idle.append(worker)
                    elif (stillborn := stillborn + 1) >= _TRIES * self.size:
                        raise self._failure("its workers do not start", outcome)
                    continue
                worker, index = running.pop(answer)
                if isinstance(outcome, RayError):
                    tries[index] += 1
                    if tries[index] == _TRIES:
                        raise self._failure(f"{_TRIES} workers failed on one batch", outcome)
                    waiting.appendleft(index)
                    continue
                if isinstance(outcome, CtrlsimpError):
                    raise outcome
                results[index], self.notices = outcome
                self._idle.append(worker)
                done += size_of(batches[index])
                progress(done / total)
        return [results[index] for index in range(len(batches))]

    def _start_worker(self) -> None:
        actor: Any = ray.remote(Worker)
        worker = actor.options(**self._slot).remote(self._setup, _versions(self._setup))
        self._starting[worker.ready.remote()] = worker

    def _failure(self, what: str, error: Exception | None = None) -> ModelError:
        cause = f" ({str(error).strip().splitlines()[-1]})" if error else ""
        return ModelError(
            f"--ray {self._address}: {what}{cause}. See `ray status`, and check that each node "
            "has this ctrlsimp and 1 GB of memory for each worker."
        )


def _versions(setup: Setup) -> tuple[str, str]:
    return code_digest(), setup.folder().fingerprint


def _outcome(answer: Any) -> Any:
    try:
        return ray.get(answer)
    except RayError as error:
        return error


def _connect(address: str) -> None:
    try:
        if address != "auto":
            parts = urlsplit(address if "://" in address else f"//{address}")
            if not parts.hostname or not parts.port:
                raise ValueError
            # Ray itself would try again for many minutes.
            socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
    except ValueError:
        raise UsageError(f"--ray must be HOST:PORT or auto, not {address!r}.") from None
    except OSError as error:
        raise ModelError(
            f"--ray {address}: no cluster answers there ({error.strerror or error}). "
            "Give the address that `ray start --head` printed."
        ) from error
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.CRITICAL)
    except (OSError, RuntimeError, ValueError, ImportError) as error:
        cause = " ".join(str(error).split())
        raise ModelError(
            f"--ray {address}: cannot join the cluster ({cause}). Run this on one of its nodes, "
            "with the same versions of Ray and Python."
        ) from error
