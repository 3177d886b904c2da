"""Non-restrictive relative clauses: those that a comma sets apart."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import Aside, asides
from ctrlsimp_cli.splitting.clause import (
    TENSED,
    Clause,
    child,
    first_of_group,
    opens_with,
)
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Relation, Words, followed_by
from ctrlsimp_cli.splitting.describing import Description, describe, follows_subject, is_asserted
from ctrlsimp_cli.splitting.reference import may_be_person, possible_antecedents

_ADVERBS = {
    "where": "there,",
    "when": "at that time,",
    "after which": "after that,",
    "at which point": "at that point,",
    "at which time": "at that time,",
    "during which time": "during that time,",
    "during which": "during that time,",
    "in which case": "in that case,",
    "whereby": "in this way,",
}
# With these, "which" stands for the whole clause before it.
_COMMENTING = frozenset(
    "allow cause create enable explain help lead make mean result suggest".split()
)
_ARRIVING = ("attend", "enter", "reach", "visit")
_PLACES = ("GPE", "LOC", "FAC", "ORG")


def subject_relative(clause: Clause) -> Iterator[Cut]:
    """The fee, which rose in May, is due. → The fee rose in May. It is due."""
    for aside in asides(clause):
        if follows_subject(clause, aside):
            yield from _with_subject_pronoun(clause, aside)


def final_relative(clause: Clause) -> Iterator[Cut]:
    """We charge a fee, which covers heating. → We charge a fee. This covers heating."""
    for aside in asides(clause):
        if not follows_subject(clause, aside):
            yield from _with_subject_pronoun(clause, aside)


def _with_subject_pronoun(clause: Clause, aside: Aside) -> Iterator[Cut]:
    pronoun, predicate = aside.body[0], aside.body[1:]
    if pronoun.text not in ("which", "who") or pronoun.dep_ not in ("nsubj", "nsubjpass"):
        return
    verb, person = pronoun.head, pronoun.text == "who"
    tensed = first_of_group(verb)
    if tensed.tag_ not in TENSED or not _is_one_predicate(verb, predicate):
        return
    plural = _shows_plural(tensed)
    is_comment = not person and verb.lemma_ in _COMMENTING and not plural
    if is_comment and not len(aside.after):
        if is_asserted(clause, aside):
            yield followed_by(aside.rest, ["this", predicate], "cause", Anchor.LAST_WORDS)
    elif is_comment or not aside.noun.like_num:
        yield from describe(
            clause, aside, lambda noun, _: [*noun, predicate], plural=plural, person=person
        )
    elif not (person or plural or len(aside.after)) and _is_dated_fact(clause, aside):
        context: Words = ["this", predicate]
        yield followed_by(aside.rest, context, points_at=Anchor.LAST_WORDS, last_resort=True)


def _is_dated_fact(clause: Clause, aside: Aside) -> bool:
    """In "a song in 1990, which sold well", "this" reaches past the year as "which" does."""
    return aside.noun.ent_type_ == "DATE" and is_asserted(clause, aside)


def _shows_plural(tensed: Token) -> bool | None:
    """None for a form such as "rose", which is the same for one and for many."""
    if tensed.tag_ in ("VBZ", "VBP"):
        return tensed.tag_ == "VBP"
    return {"was": False, "were": True}.get(tensed.text)


def _is_one_predicate(verb: Token, predicate: Tokens) -> bool:
    subjects = [word for word in verb.lefts if word.dep_.startswith("nsubj")]
    if len(subjects) > 1 or not len(predicate) or _has_second_relative(predicate):
        return False
    opens_well = predicate[0].pos_ in ("VERB", "AUX", "ADV", "PRON", "DET")
    opens_well = opens_well or opens_with(predicate, "in turn", "in fact")
    return opens_well and not _has_second_verb(verb, predicate)


def _has_second_verb(verb: Token, predicate: Tokens) -> bool:
    """Whether the main clause goes on with no comma to say so."""
    return any(
        word.tag_ in TENSED and word.dep_ in ("ROOT", "auxpass") and not verb.is_ancestor(word)
        for word in predicate
    )


def _has_second_relative(tokens: Tokens) -> bool:
    return any(
        opens_with(tokens[n:], "and which", "and who", "but which", "but who")
        for n in range(len(tokens))
    )


def oblique_relative(clause: Clause) -> Iterator[Cut]:
    """She moved to Leeds, where she taught. → She moved to Leeds. There, she taught."""
    for aside in asides(clause):
        body = aside.body
        pronoun = next((w for w in body[:4] if w.lower_ in ("which", "whom", "whose")), None)
        if _has_second_relative(body):
            continue
        if opener := next((words for words in _ADVERBS if opens_with(body, words)), None):
            yield from _with_adverb(clause, aside, opener)
        elif pronoun is not None and any(word.tag_ in TENSED for word in body):
            yield from _with_pronoun_inside(clause, aside, pronoun.i - body.start)


def _with_adverb(clause: Clause, aside: Aside, opener: str) -> Iterator[Cut]:
    rest = aside.body[len(opener.split()) :]
    sub = Clause.of(rest)
    if not sub or not sub.noun or len(aside.after) or scope.is_reported(aside.before):
        return
    if opener == "in which case":
        yield Cut("condition", ([aside.before], [_ADVERBS[opener], rest]), None, Anchor.LAST_WORDS)
        return
    if not _states_fact(clause, aside, opener, sub):
        return
    if is_asserted(clause, aside) and not scope.is_negated(aside.before):
        adverb = "at that place," if opens_with(rest, "there") else _ADVERBS[opener]
        relation: Relation = "elaboration" if opener.startswith("where") else "time"
        yield followed_by(aside.rest, [adverb, rest], relation, Anchor.LAST_WORDS)


def _states_fact(clause: Clause, aside: Aside, opener: str, sub: Clause) -> bool:
    """Not in "We pay costs, where they are fair", which sets a condition."""
    noun = aside.noun
    if opener == "where":
        is_last = aside.before[-1] == noun or aside.before[-1].text == ")"
        is_place = _is_place(noun) or (sub.is_past and _is_reached(noun))
        return is_place and is_last and not clause.modal and not _may_be_proviso(noun, sub)
    if opener == "when":
        return sub.is_past and (noun.ent_type_ in ("DATE", "TIME", "EVENT") or noun.like_num)
    return True


def _is_place(noun: Token) -> bool:
    is_located = noun.dep_ == "pobj" and noun.head.lower_ in ("in", "to", "at", "into")
    return noun.ent_type_ in _PLACES or (is_located and noun.tag_ != "NNS")


def _is_reached(noun: Token) -> bool:
    return noun.dep_ == "dobj" and noun.head.lemma_ in _ARRIVING


def _may_be_proviso(noun: Token, sub: Clause) -> bool:
    """As in "We pay it into the account, where the claim is fair"."""
    is_verdict = sub.verb.lemma_ == "be" and sub.tokens[-1].dep_ == "acomp"
    return is_verdict and noun.ent_type_ not in ("GPE", "LOC", "FAC")


def _with_pronoun_inside(clause: Clause, aside: Aside, index: int) -> Iterator[Cut]:
    lead, pronoun, rest = aside.body[:index], aside.body[index], aside.body[index + 1 :]
    person = pronoun.text == "whom"
    if index == 0 and pronoun.text == "whose":
        is_thing = not any(map(may_be_person, possible_antecedents(aside.noun)))
        yield from describe(
            clause,
            aside,
            lambda noun, many: [*_owner(noun, many), rest],
            person=not is_thing,
            by_name=is_thing,
        )
    elif index == 0 and (description := _as_object(pronoun, rest)):
        yield from describe(clause, aside, description, person=person, by_name=True)
    elif index == 1 and lead[0].pos_ == "ADP" and lead.text != "of" and Clause.of(rest):
        yield from _after_preposition(clause, aside, lead, rest, person)
    elif pronoun.text == "whose" or "others" in rest.text:
        return  # "many of whose poems", "some of which … and others that"
    elif _is_share(lead) and _can_be_shared(clause, aside):
        context = [lead, "them" if person else "these", rest]
        yield followed_by(aside.rest, context, points_at=Anchor.LAST_WORDS)


def _as_object(pronoun: Token, rest: Tokens) -> Description | None:
    """…, which she sold in May. → She sold this house in May."""
    verb = pronoun.head
    sub = Clause.of(rest) if pronoun.dep_ == "dobj" else None
    if not sub or verb != sub.verb or child(verb, "xcomp", "ccomp", "conj"):
        return None
    upto, after = rest.doc[rest.start : verb.i + 1], sub.after(verb)
    return None if verb.lemma_ == "have" else lambda noun, _: [upto, *_this(noun), after]


def _after_preposition(
    clause: Clause, aside: Aside, lead: Tokens, rest: Tokens, person: bool
) -> Iterator[Cut]:
    """…, in which she plays a spy. → In this film, she plays a spy."""
    if lead.text in ("in", "under", "through", "within"):
        yield from describe(
            clause, aside, lambda noun, _: [lead, *_this(noun), ",", rest], by_name=True
        )
    elif not any(word.text == "," or word.pos_ in ("SCONJ", "CCONJ") for word in rest):
        yield from describe(
            clause, aside, lambda noun, _: [rest, lead, *_this(noun)], person=person, by_name=True
        )


def _is_share(lead: Tokens) -> bool:
    """As "some of" is, in "some of which"."""
    return len(lead) > 1 and lead[-1].text == "of" and lead[0].pos_ in ("PRON", "NUM", "DET", "ADJ")


def _can_be_shared(clause: Clause, aside: Aside) -> bool:
    return not len(aside.after) and is_asserted(clause, aside) and aside.noun.tag_ != "NN"


def _this(noun: Words) -> Words:
    """The noun as an object: pointed at, and never "he" or "they"."""
    objects = {"the": "this", "he": "him", "she": "her", "they": "them", "we": "us", "I": "me"}
    return [objects.get(noun[0], noun[0]) if isinstance(noun[0], str) else noun[0], *noun[1:]]


def _owner(noun: Words, plural: bool) -> Words:
    pronouns = {"he": "his", "she": "her", "it": "its", "they": "their"}
    if isinstance(noun[-1], str):
        return [pronouns.get(noun[-1], "their" if plural else "its")]
    apostrophe = "’" if "’" in noun[-1].doc.text else "'"
    return ["their"] if plural else [*noun[:-1], f"{noun[-1].text}{apostrophe}s"]
