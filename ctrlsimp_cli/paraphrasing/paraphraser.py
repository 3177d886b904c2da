"""Sentences in, rewrites out."""

from collections.abc import Callable, Sequence

from ctrlsimp_cli.paraphrasing.chunks import cut_chunks, join_rewrites
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.decoding import decode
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
    ) -> list[str | None]:
        """One rewrite for each sentence that `fits`; None where the model ran on and on."""
        chunked = [cut_chunks(sentence) for sentence in sentences]
        distinct = list(dict.fromkeys(chunk for chunks in chunked for chunk in chunks))
        sources = [self._tokens(chunk) for chunk in distinct]
        outputs = decode(self._network, sources, controls, self._threads, advance)
        rewrites = {
            chunk: self._network.tokenizer.decode(tokens)
            for chunk, tokens in zip(distinct, outputs, strict=True)
            if tokens
        }
        return [
            join_rewrites(chunks, [rewrites[chunk] for chunk in chunks])
            if all(chunk in rewrites for chunk in chunks)
            else None
            for chunks in chunked
        ]

    def _tokens(self, sentence: str) -> list[int]:
        tokens: list[int] = self._network.tokenizer.encode(" ".join(sentence.split())).ids
        return tokens
