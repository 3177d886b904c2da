"""The second stage: propose rewordings for each sentence, and choose among them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Edit, Group, Span, apply_edits, collide
from ctrlsimp_cli.guards.checks import breaks_a_rule, damages, may_change_meaning
from ctrlsimp_cli.guards.grammar import new_fault
from ctrlsimp_cli.guards.shape import misshapes
from ctrlsimp_cli.guards.verifier import Verdict, Verifier, Version
from ctrlsimp_cli.guards.vocabulary import gain
from ctrlsimp_cli.paraphrasing.proposals import Proposal, propose, propose_widely
from ctrlsimp_cli.pipeline.allowance import Allowance, cost
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import NO_EASIER, RIVAL, TOO_RISKY, Change

_WANTED_ANYWAY = 0.3  # writers make such an edit so often that it is easier, whatever we measure


@dataclass(frozen=True)
class Part:
    """One sentence, after any split."""

    tokens: Tokens
    protected: list[Span]
    verbatim: list[Span]  # reworded only with the guards off
    made: list[Edit]  # by the user's glossary, and among the protected spans


def reword(
    parts: Sequence[Part], models: Models, options: Options, advance: Callable[[float], None]
) -> list[list[Change] | None]:
    """The changes of each part, refused ones too. None where the model ran on and on."""
    rewrites = models.paraphraser.rewrites(
        [part.tokens.text for part in parts],
        models.calibration.controls_for(options.copy, guarded=options.guards),
        advance,
        beam=options.beam,
        keeps=[part.protected + part.verbatim * options.guards for part in parts],
    )
    if options.guards and models.verifier:
        return list(_verified(parts, rewrites, models, models.verifier, Allowance.of(options)))
    return [
        list(_unverified(part, found[0], models, options)) if found else None
        for part, found in zip(parts, rewrites, strict=True)
    ]


def screen(part: Part, rewrites: list[str], models: Models) -> tuple[list[Proposal], list[Change]]:
    """The proposals that pass the fixed checks, and the paraphraser's that do not."""
    tokens, passed, overruled = part.tokens, [], []
    for proposal in propose_widely(tokens, rewrites, models.suggestions):
        reason = damages(tokens, proposal, part.protected)
        reason = reason or breaks_a_rule(tokens, proposal, part.verbatim)
        if not (reason or proposal.known):
            reason = models.vocabulary.loses_a_word(tokens, proposal.edits)
        if not reason:
            passed.append(proposal)
        elif proposal.by_model:
            overruled.append(Change("paraphrase", proposal.edits, reason, overruled=True))
    return passed, overruled


def _verified(
    parts: Sequence[Part],
    rewrites: list[list[str]],
    models: Models,
    verifier: Verifier,
    allowance: Allowance,
) -> Iterator[list[Change]]:
    screened = [screen(part, found, models) for part, found in zip(parts, rewrites, strict=True)]
    sources = [part.tokens.text for part in parts]
    versions = [
        [Version(apply_edits(source, proposal.edits), proposal.by_model) for proposal in passed]
        for source, (passed, _) in zip(sources, screened, strict=True)
    ]
    judged = verifier.judge(sources, versions)
    for part, (passed, overruled), verdicts in zip(parts, screened, judged, strict=True):
        changes = [*_choose(part, passed, verdicts, models, allowance), *overruled]
        yield sorted(changes, key=lambda change: change.edits[0].span)


def _choose(
    part: Part,
    proposals: list[Proposal],
    verdicts: list[Verdict],
    models: Models,
    allowance: Allowance,
) -> Iterator[Change]:
    """Those with the most allowance to spare go first, and each must suit the ones before it."""
    source, accepted = part.tokens.text, list(part.made)

    def spare(edits: Group, verdict: Verdict) -> float:
        return allowance.for_rewording(gain(source, edits)) - cost(verdict)

    pairs = zip((proposal.edits for proposal in proposals), verdicts, strict=True)
    for edits, verdict in sorted(pairs, key=lambda pair: -spare(*pair)):
        change = Change("paraphrase", edits, risk=verdict.risk)
        if spare(edits, verdict) < 0:
            yield replace(change, refused_because=TOO_RISKY)
        elif verdict.wanted < _WANTED_ANYWAY and not models.vocabulary.is_easier(source, edits):
            yield replace(change, refused_because=NO_EASIER)
        elif any(collide(edit, other) for edit in edits for other in accepted):
            yield replace(change, refused_because=RIVAL)
        else:
            before, after = (apply_edits(source, e) for e in (accepted, [*accepted, *edits]))
            fault = new_fault(before, after) or misshapes(source, accepted, edits)
            accepted += () if fault else edits
            yield replace(change, refused_because=fault)


def _unverified(part: Part, rewrite: str, models: Models, options: Options) -> Iterator[Change]:
    """With the guards on, only what the lexicon knows is applied."""
    tokens, accepted = part.tokens, list(part.made)
    for proposal in propose(tokens, rewrite, models.lexicon_for(options.risk)):
        reason = damages(tokens, proposal, part.protected)
        if options.guards and not reason:
            reason = may_change_meaning(tokens, proposal, part.verbatim, accepted)
        reason = reason or misshapes(tokens.text, accepted, proposal.edits)
        if not reason:
            accepted += proposal.edits
        yield Change("paraphrase", proposal.edits, reason, overruled=bool(reason))
