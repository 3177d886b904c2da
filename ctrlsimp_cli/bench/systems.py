"""Each system that is timed. One lives in a process of its own, so its peak memory is its own."""

import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ctrlsimp_cli.batch.setup import Setup
from ctrlsimp_cli.pipeline.options import Options

_BATCH_SIZE = {"cpu": 32, "cuda": 256}  # sentences, for the rivals

Run = Callable[[Sequence[str]], Any]


@dataclass(frozen=True)
class System(ABC):
    """`setup` names a device and a number of threads. Only `load` imports a model library."""

    name: str
    setup: Setup

    @abstractmethod
    def load(self) -> Run: ...


class Paraphrasing(System):
    def load(self) -> Run:
        _without("torch")
        from ctrlsimp_cli.pipeline.models import Models

        models = Models(**vars(self.setup))
        controls = models.calibration.controls_for(Options.copy, guarded=True)
        return lambda sentences: models.paraphraser.rewrite(sentences, controls)


class Pipeline(System):
    """Gives the seconds of each stage that a network runs."""

    def load(self) -> Run:
        _without("torch")
        simplifier = self.setup.simplifier(Options(lines=True))
        seconds: dict[str, float] = {}
        models = simplifier._models

        def clock(owner: object, method: str, stage: str) -> None:
            inner = getattr(owner, method)

            def timed(*arguments: Any, **keywords: Any) -> Any:
                started = time.perf_counter()
                result = inner(*arguments, **keywords)
                seconds[stage] = seconds.get(stage, 0) + time.perf_counter() - started
                return result

            setattr(owner, method, timed)

        clock(models.paraphraser, "alternatives", "neural splitter")
        clock(models.paraphraser, "rewrites", "paraphraser")
        if models.verifier:
            clock(models.verifier, "judge", "verifier")

        def run(sentences: Sequence[str]) -> dict[str, float]:
            seconds.clear()
            simplifier.simplify("\n".join(sentences))
            return dict(seconds)

        return run


class Transformers(System):
    def load(self) -> Run:
        from ctrlsimp_cli.paraphrasing.calibration import Calibration
        from ctrlsimp_cli.training.rivals import load_generate

        folder, device = self.setup.folder(), self.setup.device
        controls = Calibration.of(folder).controls_for(Options.copy, guarded=True)
        return load_generate(folder, controls, device, self.setup.threads or 1, _BATCH_SIZE[device])


@dataclass(frozen=True)
class CTranslate2(System):
    """It has no place for our controls, so it runs the base model, which copies its input."""

    folder: Path
    batches_at_once: int

    def load(self) -> Run:
        _without("torch", "transformers")
        import ctranslate2

        from ctrlsimp_cli.runtime.base_model import fetch_base
        from ctrlsimp_cli.runtime.model_folder import TOKENIZER
        from ctrlsimp_cli.runtime.tokens import load_tokenizer

        tokenizer = load_tokenizer(fetch_base(self.setup.folder().base) / TOKENIZER)
        translator = ctranslate2.Translator(
            str(self.folder),
            self.setup.device,
            compute_type="int8",
            inter_threads=self.batches_at_once,
            intra_threads=(self.setup.threads or 1) // self.batches_at_once,
        )

        def run(sentences: Sequence[str]) -> list[str]:
            results = translator.translate_batch(
                [tokenizer.encode(sentence).tokens for sentence in sentences],
                [["<s>"]] * len(sentences),
                max_batch_size=_BATCH_SIZE[self.setup.device],
                beam_size=1,
            )
            return ["".join(result.hypotheses[0]) for result in results]

        return run


def convert(setup: Setup, folder: Path) -> None:
    from ctrlsimp_cli.runtime.base_model import fetch_base
    from ctrlsimp_cli.training.rivals import convert_for_ctranslate2

    convert_for_ctranslate2(fetch_base(setup.folder().base), folder)


@dataclass(frozen=True)
class Timing:
    seconds: float
    gigabytes: float | None  # the process's peak so far; Windows does not tell
    result: Any = None


def time_system(system: System, sentences: Sequence[str]) -> Timing:
    run = _loaded(system)
    started = time.perf_counter()
    result = run(sentences)
    return Timing(time.perf_counter() - started, peak_gigabytes(), result)


def peak_gigabytes(*, of_children: bool = False) -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN if of_children else resource.RUSAGE_SELF)
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


@cache
def _loaded(system: System) -> Run:
    return system.load()


def _without(*libraries: str) -> None:
    """spaCy and CTranslate2 import these wherever they are installed, which only costs memory."""
    for name in libraries:
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
