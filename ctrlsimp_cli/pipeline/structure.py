"""The first stage: gather each sentence's candidates, and choose one."""

from collections.abc import Sequence

from ctrlsimp_cli.pipeline.context import Sentence
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.splitting.candidates import Candidate, rule_candidates
from ctrlsimp_cli.splitting.dissim.candidates import dissim_candidates
from ctrlsimp_cli.splitting.draft import Draft
from ctrlsimp_cli.splitting.neural import NEURAL_SPLIT, neural_candidates
from ctrlsimp_cli.splitting.tree import SHORT_SENTENCE, Wanted
from ctrlsimp_cli.words import length_ratio, words

_LONGEST_SENTENCE = 200  # words and marks; the parser is lost long before that
_LONG_SENTENCE = 25  # words; with the least risk, a sentence this short is not cut
_DELETED_LENGTH = 0.7  # of the source's words: what `--preset delete` asks for


def restructure(sentences: Sequence[Sentence], models: Models, options: Options) -> list[Candidate]:
    """The chosen candidate for each sentence, which may be the sentence as it is."""
    found = [[Candidate((), Draft(sentence.tokens.text))] for sentence in sentences]
    shortest = _LONG_SENTENCE if options.risk == "least" else SHORT_SENTENCE
    open_to_change = [
        index
        for index, sentence in enumerate(sentences)
        if (options.split or options.delete) and not sentence.goes_on
        if len(words(sentence.tokens.text)) > shortest
        if len(sentence.tokens) <= _LONGEST_SENTENCE
    ]
    first = _from_splitter([sentences[index] for index in open_to_change], models, options)
    for index, candidates in zip(open_to_change, first, strict=True):
        found[index] += filter(lambda candidate: _is_allowed(candidate, options), candidates)

    lacking = [i for i in open_to_change if options.beam > 1 or not _as_asked(found[i], options)]
    second = _from_network([sentences[index] for index in lacking], models, options)
    for index, candidates in zip(lacking, second, strict=True):
        found[index] += filter(lambda candidate: _is_allowed(candidate, options), candidates)

    return [models.ranker.choose(_as_asked(c, options) or _nearest(c, options)) for c in found]


def _from_splitter(
    sentences: Sequence[Sentence], models: Models, options: Options
) -> list[list[Candidate]]:
    tokens, keeps = [s.tokens for s in sentences], [s.fixed for s in sentences]
    if options.splitter == "rules":
        wanted = Wanted(options.split, options.delete, last_resorts=options.focus == "split")
        return [found[1:] for found in rule_candidates(tokens, keeps, models.parser, wanted)]
    selections = models.dissim.selections([sentence.text for sentence in tokens])
    return [
        dissim_candidates(sentence, found, keep, guards=options.guards, parser=models.parser)
        for sentence, found, keep in zip(tokens, selections, keeps, strict=True)
    ]


def _from_network(
    sentences: Sequence[Sentence], models: Models, options: Options
) -> list[list[Candidate]]:
    if not sentences:  # so the paraphraser is not loaded for nothing
        return []
    return neural_candidates(
        [sentence.tokens for sentence in sentences],
        [sentence.fixed for sentence in sentences],
        models.paraphraser,
        models.parser,
        split=options.split
        and (options.beam > 1 or options.focus == "split" or options.risk == "most"),
        delete=options.delete and (options.beam > 1 or options.focus == "delete"),
        beam=options.beam,
        guards=options.guards or not options.paraphrase,  # unchecked, it rewords as it goes
    )


def _is_allowed(candidate: Candidate, options: Options) -> bool:
    return (options.delete or not candidate.deletes) and (options.split or not candidate.splits)


def _as_asked(candidates: list[Candidate], options: Options) -> list[Candidate]:
    """The candidates that a focused preset asks for. Without a focus, all of them.

    The ranker learnt from the rules' splits, and turns down most others. So with the most risk,
    a sentence that no rule splits asks for the neural splitter's.
    """
    no_rule_splits = all(c.rules == (NEURAL_SPLIT,) for c in candidates if c.splits)
    if options.split and (options.focus == "split" or (options.risk == "most" and no_rule_splits)):
        return [candidate for candidate in candidates if candidate.splits]
    if options.focus == "delete" and options.delete:
        return [candidate for candidate in candidates if _length(candidate) < _DELETED_LENGTH]
    return candidates


def _nearest(candidates: list[Candidate], options: Options) -> list[Candidate]:
    return [min(candidates, key=_length)] if options.focus == "delete" else candidates


def _length(candidate: Candidate) -> float:
    return length_ratio(candidate.draft.source, candidate.draft.text)
