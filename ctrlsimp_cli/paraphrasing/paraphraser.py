"""Sentences in, rewrites out."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.paraphrasing.chunks import cut_chunks, join_rewrites
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.decoding import decode_alternatives
from ctrlsimp_cli.runtime.network import Network
from ctrlsimp_cli.runtime.tokens import MAX_TOKENS, tokens_within

_SOLID = re.compile(r"\S+")


def controls_for(copy: float | None) -> Controls:
    """Ask for one sentence of about the source's length: splitting is the rules' job."""
    return Controls(copy, length=0.95, added_sentences=0)


class _Input(NamedTuple):
    text: str  # with single spaces
    keep: tuple[Span, ...] = ()


class Paraphraser:
    def __init__(self, network: Network, threads: int) -> None:
        self._network, self._threads = network, threads

    def fits(self, sentence: str) -> bool:
        return len(self._network.tokenizer.encode(" ".join(sentence.split()))) <= MAX_TOKENS

    def rewrite(
        self,
        sentences: Sequence[str],
        controls: Controls,
        advance: Callable[[float], None] = lambda share: None,
        *,
        beam: int = 1,
        keeps: Sequence[Sequence[Span]] | None = None,
    ) -> list[str | None]:
        """One rewrite for each sentence that `fits`; None where the model ran on and on.

        The model is told to leave the words in each sentence's `keeps`, and mostly does.
        """
        found = self.rewrites(sentences, controls, advance, beam=beam, keeps=keeps)
        return [rewrites[0] if rewrites else None for rewrites in found]

    def rewrites(
        self,
        sentences: Sequence[str],
        controls: Controls,
        advance: Callable[[float], None] = lambda share: None,
        *,
        beam: int = 1,
        keeps: Sequence[Sequence[Span]] | None = None,
    ) -> list[list[str]]:
        """As `rewrite`, but up to `beam` for each sentence, best first."""
        chunked = list(map(_inputs, sentences, keeps or repeat(())))
        found = self._outputs(chain.from_iterable(chunked), controls, beam, advance)
        return [
            [
                join_rewrites([chunk.text for chunk in chunks], outputs)
                for outputs in zip(*(found[chunk] for chunk in chunks), strict=False)
            ]
            for chunks in chunked
        ]

    def alternatives(
        self, sentences: Sequence[str], controls: Controls, beam: int
    ) -> list[list[str]]:
        """Up to `beam` distinct outputs for each whole sentence, best first.

        There are none for a sentence that does not fit, or on which the model ran on and on.
        """
        inputs = [_Input(" ".join(sentence.split())) for sentence in sentences]
        fitting = (one for one in inputs if self.fits(one.text))
        found = self._outputs(fitting, controls, beam, lambda share: None)
        return [list(found.get(one, ())) for one in inputs]

    def _outputs(
        self,
        inputs: Iterable[_Input],
        controls: Controls,
        beam: int,
        advance: Callable[[float], None],
    ) -> dict[_Input, list[str]]:
        tokenizer = self._network.tokenizer
        encoded = {one: tokenizer.encode(one.text) for one in inputs}
        sources = [encoding.ids for encoding in encoded.values()]
        gates = [tokens_within(encoding, one.keep) for one, encoding in encoded.items()]
        found = decode_alternatives(
            self._network, sources, controls, beam, self._threads, advance, gates
        )
        return {  # different tokens can spell the same text
            one: list(dict.fromkeys(tokenizer.decode(tokens) for tokens in outputs if tokens))
            for one, outputs in zip(encoded, found, strict=True)
        }


def _inputs(sentence: str, keep: Sequence[Span]) -> list[_Input]:
    """The sentence's chunks, which have the same words but not the same spaces."""
    kept = (any(map(Span(*word.span()).overlaps, keep)) for word in _SOLID.finditer(sentence))
    return [
        _Input(chunk, tuple(Span(*word.span()) for word in _SOLID.finditer(chunk) if next(kept)))
        for chunk in cut_chunks(sentence)
    ]
