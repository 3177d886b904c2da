"""Run the models in this process, on the sentences that the cache does not hold."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace
from functools import partial

from spacy import attrs

from ctrlsimp_cli.batch.setup import Setup
from ctrlsimp_cli.batch.store import Store, key_of
from ctrlsimp_cli.pipeline.batches import Batch, BatchResults, cut_batches, in_turn
from ctrlsimp_cli.pipeline.context import Sentence
from ctrlsimp_cli.pipeline.finishing import Progress
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import SentenceResult
from ctrlsimp_cli.pipeline.stages import run_stages

_PARSE = [attrs.IDS[name] for name in "ORTH TAG POS MORPH LEMMA DEP HEAD ENT_IOB ENT_TYPE".split()]


class Local:
    """`scope` gives the part of a key that is the same for every sentence."""

    cut = staticmethod(cut_batches)

    def __init__(self, setup: Setup, store: Store | None, scope: Callable[[Options], bytes]):
        self._simplifier = setup.simplifier(Options())
        self._store, self._scope = store, scope
        self.reused = 0  # sentences

    @property
    def notices(self) -> list[str]:
        return self._simplifier.notices

    def load(self, options: Options) -> None:
        self._simplifier.options = options
        self._simplifier.load()

    def run(
        self, batches: Sequence[Batch], options: Options, progress: Progress
    ) -> Iterable[BatchResults]:
        self._simplifier.options = options
        run = partial(self._simplifier.simplify_batch, stages=self._stages)
        return in_turn(batches, run, progress)

    def _stages(
        self, sentences: Sequence[Sentence], models: Models, options: Options, advance: Progress
    ) -> list[SentenceResult]:
        if not self._store:
            return run_stages(sentences, models, options, advance)
        scope = self._scope(options)
        keys = [_key(scope, sentence) for sentence in sentences]
        known: dict[bytes, SentenceResult] = self._store.get(keys)
        self.reused += sum(key in known for key in keys)
        new = {key: one for key, one in zip(keys, sentences, strict=True) if key not in known}
        if new:
            done = run_stages(list(new.values()), models, options, advance)
            self._store.put(fresh := dict(zip(new, done, strict=True)))
            known |= fresh
        return [replace(known[k], span=one.span) for k, one in zip(keys, sentences, strict=True)]


def _key(scope: bytes, sentence: Sentence) -> bytes:
    """All of the sentence but its place. Its parse too, which its neighbours can sway."""
    names = (field.name for field in fields(sentence) if field.name not in ("span", "tokens"))
    parse = sentence.tokens.to_array(_PARSE).tobytes()  # type: ignore[attr-defined]
    return key_of(scope, sentence.tokens.text, parse, [getattr(sentence, name) for name in names])
