"""The second stage: propose rewordings for each sentence, and choose among them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Edit, Span, apply_edits, collide
from ctrlsimp_cli.guards.checks import breaks_a_rule, damages, may_change_meaning
from ctrlsimp_cli.guards.grammar import new_fault
from ctrlsimp_cli.guards.shape import misshapes
from ctrlsimp_cli.guards.verifier import Verdict, Verifier, Version
from ctrlsimp_cli.guards.vocabulary import gain
from ctrlsimp_cli.paraphrasing.proposals import Proposal, propose, propose_widely
from ctrlsimp_cli.pipeline.allowance import Allowance
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import MAY_BLUR, NO_EASIER, RIVAL, TOO_RISKY, Change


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
        changes = _verified(parts, rewrites, models, models.verifier, Allowance.of(options))
        return [own if own or found else None for own, found in zip(changes, rewrites, strict=True)]
    return [
        list(_unverified(part, found[0], models, options)) if found else None
        for part, found in zip(parts, rewrites, strict=True)
    ]


def _verified(
    parts: Sequence[Part],
    rewrites: list[list[str]],
    models: Models,
    verifier: Verifier,
    allowance: Allowance,
) -> Iterator[list[Change]]:
    screened = [_screen(*both, models, allowance) for both in zip(parts, rewrites, strict=True)]
    sources = [part.tokens.text for part in parts]
    versions = [
        [Version(apply_edits(source, proposal.edits), proposal.by_model) for proposal in blurs]
        for source, (blurs, _) in zip(sources, screened, strict=True)
    ]
    judged = verifier.judge(sources, versions)
    for part, (blurs, refused), own in zip(parts, screened, judged, strict=True):
        verdicts = {p: verdict.blurred(blurs[p]) for p, verdict in zip(blurs, own, strict=True)}
        changes = [*_choose(part, verdicts, models, allowance), *refused]
        yield sorted(changes, key=lambda change: change.edits[0].span)


def _screen(
    part: Part, rewrites: list[str], models: Models, allowance: Allowance
) -> tuple[dict[Proposal, float], list[Change]]:
    """The proposals worth the verifier's time, with their blur, and the paraphraser's others."""
    tokens, blurs, refused = part.tokens, {}, []
    for proposal in propose_widely(tokens, rewrites, models.suggestions):
        blur = models.ratings.blur(tokens.text, proposal.edits)
        is_precise = blur < allowance.for_rewording(gain(tokens.text, proposal.edits))
        if not (is_precise or proposal.by_model):
            continue
        broken = damages(tokens, proposal, part.protected)
        broken = broken or breaks_a_rule(tokens, proposal, part.verbatim)
        if not (broken or proposal.known):
            broken = models.vocabulary.loses_a_word(tokens, proposal.edits)
        if is_precise and not broken:
            blurs[proposal] = blur
        elif proposal.by_model:
            reason = broken or MAY_BLUR
            refused.append(Change("paraphrase", proposal.edits, reason, overruled=bool(broken)))
    return blurs, refused


def _choose(
    part: Part, verdicts: dict[Proposal, Verdict], models: Models, allowance: Allowance
) -> Iterator[Change]:
    """A house style's go first, and then the safest. Each must suit the ones before it."""
    source, accepted = part.tokens.text, list(part.made)
    spare = {
        proposal: allowance.for_rewording(gain(source, proposal.edits)) - verdict.risk
        for proposal, verdict in verdicts.items()
    }
    own = {proposal for proposal in verdicts if models.ratings.is_own(source, proposal.edits)}
    for proposal in sorted(verdicts, key=lambda p: (p not in own, -spare[p])):
        edits, verdict = proposal.edits, verdicts[proposal]
        change = Change("paraphrase", edits, risk=verdict.risk)
        if spare[proposal] < 0:
            yield replace(change, refused_because=TOO_RISKY)
        elif not (proposal in own or models.vocabulary.is_easier(source, edits)):
            yield replace(change, refused_because=NO_EASIER)
        elif any(collide(edit, other) for edit in edits for other in accepted):
            yield replace(change, refused_because=RIVAL)
        else:
            before, after = (apply_edits(source, e) for e in (accepted, [*accepted, *edits]))
            # Officialese can be half of a sentence, and a listed edit drops nothing else.
            fault = misshapes(source, accepted, edits, any_length=proposal.known)
            fault = fault or new_fault(before, after)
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
