"""The first stage: gather each sentence's candidates, and choose one."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ctrlsimp_cli.guards.verifier import Verifier, Version
from ctrlsimp_cli.pipeline.allowance import Allowance
from ctrlsimp_cli.pipeline.context import Sentence
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.terms import terms_of
from ctrlsimp_cli.splitting.candidates import Candidate, rule_candidates
from ctrlsimp_cli.splitting.dissim.candidates import dissim_candidates
from ctrlsimp_cli.splitting.draft import Draft
from ctrlsimp_cli.splitting.links import LINK_SPLIT, link_candidates
from ctrlsimp_cli.splitting.neural import NEURAL_SPLIT, neural_candidates
from ctrlsimp_cli.splitting.tree import SHORT_SENTENCE, Wanted
from ctrlsimp_cli.words import length_ratio, words

_LONGEST_SENTENCE = 200  # words and marks; the parser is lost long before that
# Over so many words, any split that the verifier admits beats none. With the least risk, a
# shorter sentence is not cut at all.
_LONG_SENTENCE = {"least": 25, "normal": 20, "most": 18}
_MOST_VERIFIED = 6  # of a sentence's candidates, those with the fewest cuts first
_UNPROVEN = (LINK_SPLIT, NEURAL_SPLIT)
_DELETED_LENGTH = 0.7  # of the source's words: what `--preset delete` asks for

_Source = Callable[[Sequence[Sentence], Models, Options, bool], list[list[Candidate]]]


def restructure(sentences: Sequence[Sentence], models: Models, options: Options) -> list[Candidate]:
    """The chosen candidate for each sentence, which may be the sentence as it is."""
    found = [[Candidate((), Draft(sentence.tokens.text))] for sentence in sentences]
    lengths = [len(words(sentence.tokens.text)) for sentence in sentences]
    shortest = _LONG_SENTENCE["least"] if options.risk == "least" else SHORT_SENTENCE
    open_to_change = [
        index
        for index, sentence in enumerate(sentences)
        if (options.split or options.delete) and not sentence.goes_on
        if lengths[index] > shortest and len(sentence.tokens) <= _LONGEST_SENTENCE
    ]
    verifier = models.verifier if open_to_change and options.split and options.guards else None
    long = {i for i in open_to_change if verifier and lengths[i] > _LONG_SENTENCE[options.risk]}

    def gather(indices: list[int], source: _Source) -> None:
        offered = source([sentences[i] for i in indices], models, options, bool(verifier))
        allowed = [[c for c in own if _is_allowed(c, options)] for own in offered]
        if verifier:
            allowed = _verified(allowed, verifier, Allowance.of(options))
        for index, candidates in zip(indices, allowed, strict=True):
            found[index] += candidates

    def wanted(index: int) -> list[Candidate]:
        asked = _as_asked(found[index], options)
        must_split = index in long and any(c.splits and not c.deletes for c in asked)
        return [candidate for candidate in asked if candidate.rules or not must_split]

    gather(open_to_change, _from_splitter)
    gather([i for i in open_to_change if options.beam > 1 or not wanted(i)], _from_network)
    return [models.ranker.choose(wanted(i) or _nearest(c, options)) for i, c in enumerate(found)]


def _from_splitter(
    sentences: Sequence[Sentence], models: Models, options: Options, to_verify: bool
) -> list[list[Candidate]]:
    tokens, keeps = [s.tokens for s in sentences], [s.fixed for s in sentences]
    if options.splitter == "rules":
        wanted = Wanted(options.split, options.delete, last_resorts=options.focus == "split")
        offered = [found[1:] for found in rule_candidates(tokens, keeps, models.parser, wanted)]
        for own, sentence, keep in zip(offered, tokens, keeps, strict=True):
            if to_verify:
                known = {candidate.draft.text for candidate in own}
                linked = link_candidates(sentence, keep, models.parser)
                own += [candidate for candidate in linked if candidate.draft.text not in known]
        return offered
    selections = models.dissim.selections([sentence.text for sentence in tokens])
    return [
        dissim_candidates(sentence, found, keep, guards=options.guards, parser=models.parser)
        for sentence, found, keep in zip(tokens, selections, keeps, strict=True)
    ]


def _from_network(
    sentences: Sequence[Sentence], models: Models, options: Options, to_verify: bool
) -> list[list[Candidate]]:
    split = options.split and (
        options.beam > 1 or options.focus == "split" or options.risk == "most"
    )
    delete = options.delete and (options.beam > 1 or options.focus == "delete")
    if not (sentences and (split or delete)):  # so the paraphraser is not loaded for nothing
        return [[] for _ in sentences]
    return neural_candidates(
        [sentence.tokens for sentence in sentences],
        [sentence.fixed for sentence in sentences],
        models.paraphraser,
        models.parser,
        split=split,
        delete=delete,
        beam=options.beam,
        guards=options.guards or not options.paraphrase,  # unchecked, it rewords as it goes
        to_verify=to_verify,
    )


def _verified(
    offered: list[list[Candidate]], verifier: Verifier, allowance: Allowance
) -> list[list[Candidate]]:
    """The splits that are safe enough. A deletion loses a fact by design, so it is not asked."""
    splits = [
        sorted((c for c in own if not c.deletes), key=lambda c: len(c.rules))[:_MOST_VERIFIED]
        for own in offered
    ]
    judged = verifier.judge(
        [own[0].draft.source if own else "" for own in splits],
        [[Version(c.draft.text, is_split=True) for c in own] for own in splits],
    )
    return [
        [
            replace(split, risk=verdict.risk)
            for split, verdict in zip(own, verdicts, strict=True)
            if verdict.risk <= allowance.for_split(is_proven=split.rules[0] not in _UNPROVEN)
        ]
        + [candidate for candidate in everything if candidate.deletes]
        for everything, own, verdicts in zip(offered, splits, judged, strict=True)
    ]


def _is_allowed(candidate: Candidate, options: Options) -> bool:
    if (candidate.deletes and not options.delete) or (candidate.splits and not options.split):
        return False
    draft, terms = candidate.draft, terms_of(options.keep, options.glossary)
    return all(
        span.of(draft.source).lower() in draft.text.lower() for span in terms.kept(draft.source)
    )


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
