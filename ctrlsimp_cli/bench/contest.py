"""Time the systems in turn, round after round, and give the results as lines of text."""

import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from ctrlsimp_cli.batch.setup import Setup
from ctrlsimp_cli.bench import systems
from ctrlsimp_cli.bench.systems import System, Timing, time_system
from ctrlsimp_cli.errors import ModelError

_WARM_UP = 32  # sentences
_COMMAND = "whole command, with start-up"
_RUN_COMMAND = "from ctrlsimp_cli.cli.simplify import main; main()"
_IMPORT_SPACY = "import sys; sys.modules['torch'] = None; import spacy"  # as without `train`


def contest(
    sentences: Sequence[str], setup: Setup, rounds: int, *, with_transformers: bool
) -> Iterator[str]:
    """`setup` names its device and its threads. A rival that is not installed is left out."""
    ours, pipeline = systems.Paraphrasing("paraphraser", setup), systems.Pipeline("pipeline", setup)
    with ExitStack() as stack:

        def process() -> ProcessPoolExecutor:
            return stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))

        folder = Path(stack.enter_context(TemporaryDirectory()))
        rivals = list(_rivals(setup, folder, with_transformers))
        workers = {system: process() for system in (ours, pipeline, *rivals)}
        commands = process()
        for system, worker in workers.items():
            worker.submit(time_system, system, sentences[:_WARM_UP]).result()
        times: dict[str, list[Timing]] = {}
        for _ in range(rounds):
            for system, worker in workers.items():
                timing = worker.submit(time_system, system, sentences).result()
                times.setdefault(system.name, []).append(timing)
            timing = commands.submit(_time_command, setup, sentences).result()
            times.setdefault(_COMMAND, []).append(timing)

        yield f"{'':<34}{'sentences/s':>12}{'peak GB':>9}"
        for name, own in times.items():
            speed, peak = len(sentences) / _seconds(own), own[-1].gigabytes
            yield f"{name:<34}{speed:12.1f}{f'{peak:.2f}' if peak else '':>9}"
        yield from _stages(times[pipeline.name])
        for kind in (systems.CTranslate2, systems.Transformers):
            if names := [rival.name for rival in rivals if isinstance(rival, kind)]:
                best = min(names, key=lambda name: _seconds(times[name]))
                for name in (ours.name, _COMMAND):
                    yield f"{name} against {best}: {_ratio(times[name], times[best])}"
            elif with_transformers or kind is systems.CTranslate2:
                yield f'{kind.__name__} was not timed. For the CPU: pip install ".[bench]"'

        alone = replace(ours, setup=replace(setup, threads=1))
        again = process().submit(time_system, alone, sentences[::3]).result().result
        same = sum(a == b for a, b in zip(times[ours.name][0].result[::3], again, strict=True))
        yield f"same rewrite in other batches, on one thread: {same / len(again):.1%}"
        starts = [_time_command(setup, sentences[:1]) for _ in range(rounds)]
        imports = [_time_python(_IMPORT_SPACY, [], "") for _ in range(rounds)]
        yield f"one sentence: {_seconds(starts):.1f} s, {_ratio(imports, starts)} `import spacy`"


def _rivals(setup: Setup, folder: Path, with_transformers: bool) -> Iterator[System]:
    if not (find_spec("torch") and find_spec("transformers")):
        return
    if with_transformers:
        yield systems.Transformers("transformers, fp32", setup)
    if find_spec("ctranslate2") and setup.device == "cpu":  # its wheels are for another CUDA
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(systems.convert, setup, folder).result()
        for count in sorted({1, setup.threads or 1}):
            yield systems.CTranslate2(f"CTranslate2, int8, {count} at a time", setup, folder, count)


def _time_command(setup: Setup, sentences: Sequence[str]) -> Timing:
    flags = ["-q", "--no-cache", "--device", setup.device, "--threads", str(setup.threads)]
    flags += ["--model", str(setup.model)] if setup.model else []
    return _time_python(_RUN_COMMAND, flags, "\n\n".join(sentences))


def _time_python(code: str, arguments: list[str], text: str) -> Timing:
    started = time.perf_counter()
    command = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    if done.returncode:
        raise ModelError(
            f"The timed command failed: {done.stderr.decode(errors='replace').strip()}"
        )
    return Timing(time.perf_counter() - started, systems.peak_gigabytes(of_children=True))


def _stages(timings: list[Timing]) -> Iterator[str]:
    total = sum(timing.seconds for timing in timings)
    shares = {name: sum(t.result[name] for t in timings) / total for name in timings[0].result}
    shares["parser, rules and fixed checks"] = 1 - sum(shares.values())
    yield "pipeline: " + ", ".join(f"{name} {share:.0%}" for name, share in shares.items())


def _seconds(timings: list[Timing]) -> float:
    return median(timing.seconds for timing in timings)


def _ratio(faster: list[Timing], slower: list[Timing]) -> str:
    ratios = [b.seconds / a.seconds for a, b in zip(faster, slower, strict=True)]
    return f"{median(ratios):.2f} times ({min(ratios):.2f} to {max(ratios):.2f})"
