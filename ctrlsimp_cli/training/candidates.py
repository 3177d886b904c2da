"""The rules' candidates for the sources of training pairs."""

from collections.abc import Callable, Iterator, Sequence

from spacy.language import Language

from ctrlsimp_cli.guards.verbatim import quotations
from ctrlsimp_cli.parse import parse_each
from ctrlsimp_cli.splitting.candidates import Candidate, rule_candidates
from ctrlsimp_cli.splitting.tree import Wanted

_PARSED_TOGETHER = 256
_EVERY_CUT = Wanted(split=True, delete=True, last_resorts=True)


def with_candidates(
    pairs: Sequence[tuple[str, str]], parser: Language, progress: Callable[[float], None]
) -> Iterator[tuple[tuple[str, str], list[Candidate]]]:
    """Each pair with its candidates, of which the first is the source as it is."""
    for start in range(0, len(pairs), _PARSED_TOGETHER):
        batch = pairs[start : start + _PARSED_TOGETHER]
        parses = list(parse_each(parser, (source for source, _ in batch)))
        keeps = [quotations(source) for source, _ in batch]
        yield from zip(batch, rule_candidates(parses, keeps, parser, _EVERY_CUT), strict=True)
        progress((start + len(batch)) / len(pairs))
