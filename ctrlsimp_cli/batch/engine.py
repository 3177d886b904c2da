"""Simplify the blocks of many documents: from the cache where it can, and else with the models."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ctrlsimp_cli.batch.setup import Setup
from ctrlsimp_cli.batch.store import Store, key_of
from ctrlsimp_cli.edits import Block
from ctrlsimp_cli.pipeline.finishing import BlockResults, Progress
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.runtime.model_folder import graph_file

if TYPE_CHECKING:
    from ctrlsimp_cli.batch.cluster import Cluster
    from ctrlsimp_cli.batch.local import Local

_WINDOW_CHARACTERS = 100_000


class Identity(NamedTuple):
    model: str  # its fingerprint
    device: str
    precision: str

    def __str__(self) -> str:
        return f"model {self.model}, {self.device}, {self.precision}"


class Engine:
    """The cache holds whole documents, which need no parser, and sentences, which outlive edits.

    The models are loaded when a document is not in it, within `loading`: a download draws a bar.
    """

    def __init__(
        self,
        setup: Setup,
        *,
        cache: bool = True,
        ray: str | None = None,
        loading: Callable[[], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        self._setup, self._ray, self._loading = setup, ray, loading
        self._store = Store() if cache else None
        self._runner: Local | Cluster | None = None
        self._loaded: set[Options] = set()
        self._notices: dict[str, None] = {}
        self._reused = 0

    @cached_property
    def identity(self) -> Identity:
        folder = self._setup.folder()
        if self._ray:
            return Identity(folder.fingerprint, *self._cluster.device)
        from ctrlsimp_cli.runtime.devices import choose_device

        device = choose_device(self._setup.device, folder.file(graph_file("select", "fp16")))
        return Identity(folder.fingerprint, device.kind, device.precision)

    @property
    def window(self) -> int:
        """The characters of prose that one call of `simplify` needs to keep the models busy."""
        return _WINDOW_CHARACTERS * (self._cluster.size if self._ray else 1)

    @property
    def reused(self) -> int:
        """How many sentences the cache has answered."""
        return self._reused + (self._runner.reused if self._runner else 0)

    @property
    def notices(self) -> list[str]:
        """What the user should be told once."""
        notices = list(self._notices)
        if self._store and self._store.problem:
            notices.append(
                f"{self._store.path}: cannot use the result cache ({self._store.problem}). "
                "Set CTRLSIMP_RESULT_CACHE to another folder, or add --no-cache."
            )
        return notices

    def simplify(
        self,
        documents: Sequence[Sequence[Block]],
        options: Options,
        progress: Progress = lambda share: None,
        *,
        only: Sequence[Collection[int]] | None = None,
        whole: bool = True,
    ) -> list[BlockResults]:
        """The results of each document. `progress` is told the share done so far.

        `only` has the blocks to work on in each document; the others get no sentences, but still
        define terms. Without `whole`, the documents will not come again, and are not remembered.
        """
        wanted = [sorted(own) for own in only] if only else [None for _ in documents]
        scope = self._scope(options)
        keys = [key_of(scope, list(d), own) for d, own in zip(documents, wanted, strict=True)]
        store = self._store if whole else None
        known = store.get(keys) if store else {}
        self._reused += sum(len(block) for k in keys if k in known for block in known[k][0])
        if new := {key: index for index, key in enumerate(keys) if key not in known}:
            runner = self.load(options)
            from ctrlsimp_cli.pipeline.batches import gather

            chosen = [documents[index] for index in new.values()]
            subsets = [set(only[index]) for index in new.values()] if only else None
            batches = runner.cut(chosen, options, only=subsets)
            done = gather(chosen, batches, runner.run(batches, options, progress))
            fresh = {key: (own, runner.notices) for key, own in zip(new, done, strict=True)}
            if store:
                store.put(fresh)
            known |= fresh
        self._notices |= dict.fromkeys(notice for key in keys for notice in known[key][1])
        progress(1.0)
        return [[list(block) for block in known[key][0]] for key in keys]

    def load(self, options: Options) -> "Local | Cluster":
        """Load now what `options` need, instead of on first use."""
        if self._runner is None or options not in self._loaded:
            with self._loading():
                self._runner = self._runner or (self._cluster if self._ray else self._local())
                self._runner.load(options)
            self._loaded.add(options)
        return self._runner

    @cached_property
    def _cluster(self) -> "Cluster":
        with self._loading():
            from ctrlsimp_cli.batch.cluster import Cluster

            return Cluster(str(self._ray), self._setup)

    def _local(self) -> "Local":
        from ctrlsimp_cli.batch.local import Local

        return Local(self._setup, self._store, self._scope)

    @cached_property
    def _installation(self) -> bytes:
        return key_of(self.identity, self._setup.installation())

    def _scope(self, options: Options) -> bytes:
        return key_of(self._installation, vars(options))
