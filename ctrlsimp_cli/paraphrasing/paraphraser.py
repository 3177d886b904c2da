"""Sentences in, rewrites out."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from ctrlsimp_cli.paraphrasing.chunks import cut_chunks, join_rewrites
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.decoding import decode_alternatives
from ctrlsimp_cli.runtime.network import Network
from ctrlsimp_cli.runtime.tokens import MAX_TOKENS


def controls_for(copy: float | None) -> Controls:
    """Ask for one sentence of about the source's length: splitting is the rules' job."""
    return Controls(copy, length=0.95, added_sentences=0)


class Paraphraser:
    def __init__(self, network: Network, threads: int) -> None:
        self._network, self._threads = network, threads

    def fits(self, sentence: str) -> bool:
        return len(self._tokens(sentence)) <= MAX_TOKENS

    def rewrite(
        self,
        sentences: Sequence[str],
        controls: Controls,
        advance: Callable[[float], None] = lambda share: None,
        *,
        beam: int = 1,
    ) -> list[str | None]:
        """One rewrite for each sentence that `fits`; None where the model ran on and on."""
        chunked = [cut_chunks(sentence) for sentence in sentences]
        found = self._outputs(chain.from_iterable(chunked), controls, beam, advance)
        rewrites = {chunk: outputs[0] for chunk, outputs in found.items() if outputs}
        return [
            join_rewrites(chunks, [rewrites[chunk] for chunk in chunks])
            if all(chunk in rewrites for chunk in chunks)
            else None
            for chunks in chunked
        ]

    def alternatives(
        self, sentences: Sequence[str], controls: Controls, beam: int
    ) -> list[list[str]]:
        """Up to `beam` distinct outputs for each whole sentence, best first.

        There are none for a sentence that does not fit, or on which the model ran on and on.
        """
        found = self._outputs(filter(self.fits, sentences), controls, beam, lambda share: None)
        return [list(found.get(sentence, ())) for sentence in sentences]

    def _outputs(
        self, texts: Iterable[str], controls: Controls, beam: int, advance: Callable[[float], None]
    ) -> dict[str, list[str]]:
        distinct = list(dict.fromkeys(texts))
        sources = [self._tokens(text) for text in distinct]
        found = decode_alternatives(self._network, sources, controls, beam, self._threads, advance)
        spell = self._network.tokenizer.decode
        return {  # different tokens can spell the same text
            text: list(dict.fromkeys(spell(tokens) for tokens in outputs if tokens))
            for text, outputs in zip(distinct, found, strict=True)
        }

    def _tokens(self, sentence: str) -> list[int]:
        tokens: list[int] = self._network.tokenizer.encode(" ".join(sentence.split())).ids
        return tokens
