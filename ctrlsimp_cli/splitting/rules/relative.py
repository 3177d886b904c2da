"""Non-restrictive relative clauses: those that a comma sets apart."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import Aside, asides
from ctrlsimp_cli.splitting.clause import TENSED, Clause, auxiliaries, child, opens_with
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Relation, Words, followed_by
from ctrlsimp_cli.splitting.describing import describe, follows_subject, is_asserted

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
    verb = pronoun.head
    tensed = [*auxiliaries(verb), verb][0]
    subjects = [word for word in verb.lefts if word.dep_.startswith("nsubj")]
    if len(subjects) > 1 or tensed.tag_ not in TENSED or _has_second_relative(predicate):
        return
    if predicate[0].pos_ not in ("VERB", "AUX", "ADV", "PRON", "DET") or _has_second_verb(
        verb, predicate
    ):
        return
    plural = {"VBZ": False, "VBP": True}.get(
        tensed.tag_, {"was": False, "were": True}.get(tensed.text)
    )
    is_comment = pronoun.text == "which" and verb.lemma_ in _COMMENTING and not plural
    if aside.noun.like_num and not is_comment:
        return
    if is_comment and not len(aside.after):
        if is_asserted(clause, aside):
            yield followed_by(aside.rest, ["this", predicate], "cause", Anchor.LAST_WORDS)
        return
    yield from describe(
        clause,
        aside,
        lambda noun, _: [*noun, predicate],
        plural=plural,
        person=pronoun.text == "who",
    )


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
    # "Where" and "when" also set conditions: "We pay costs, where they are fair."
    is_place = aside.noun.dep_ == "pobj" and aside.noun.head.lower_ in ("in", "to", "at", "into")
    is_place = (is_place and aside.noun.tag_ != "NNS") or aside.noun.ent_type_ in (
        "GPE",
        "LOC",
        "FAC",
        "ORG",
    )
    is_place = is_place and aside.before[-1] == aside.noun
    is_time = aside.noun.ent_type_ in ("DATE", "TIME", "EVENT") or aside.noun.like_num
    is_fact = {"where": is_place and not clause.modal, "when": sub.is_past and is_time}.get(
        opener, True
    )
    if is_fact and is_asserted(clause, aside) and not scope.is_negated(aside.before):
        adverb = "at that place," if opens_with(rest, "there") else _ADVERBS[opener]
        relation: Relation = "elaboration" if opener.startswith("where") else "time"
        yield followed_by(aside.rest, [adverb, rest], relation, Anchor.LAST_WORDS)


def _with_pronoun_inside(clause: Clause, aside: Aside, index: int) -> Iterator[Cut]:
    """ "whose son", "some of which", "in which", and "which" or "whom" as an object."""
    body = aside.body
    lead, pronoun, rest = body[:index], body[index], body[index + 1 :]
    person = pronoun.text == "whom"
    if pronoun.text == "whose" and not index:
        yield from describe(
            clause, aside, lambda noun, many: [*_owner(noun, many), rest], person=True
        )
    elif index >= 2 and lead[-1].text == "of" and lead[0].pos_ in ("PRON", "NUM", "DET", "ADJ"):
        if (
            not len(aside.after)
            and is_asserted(clause, aside)
            and aside.noun.tag_ != "NN"
            and "others" not in rest.text
        ):
            context = [lead, "them" if person else "these", rest]
            yield followed_by(aside.rest, context, points_at=Anchor.LAST_WORDS)
    elif index == 1 and lead[0].pos_ == "ADP" and lead.text != "of" and Clause.of(rest):
        if lead.text in ("in", "under", "through", "within"):
            yield from describe(
                clause, aside, lambda noun, _: [lead, *_this(noun), ",", rest], by_name=True
            )
        elif not any(word.text == "," or word.pos_ in ("SCONJ", "CCONJ") for word in rest):
            yield from describe(
                clause,
                aside,
                lambda noun, _: [rest, lead, *_this(noun)],
                person=person,
                by_name=True,
            )
    elif not index and pronoun.dep_ == "dobj" and (sub := Clause.of(rest)):
        verb = pronoun.head
        if verb == sub.verb and not child(verb, "xcomp", "ccomp", "conj") and verb.lemma_ != "have":
            upto, after = rest.doc[rest.start : verb.i + 1], sub.after(verb)
            yield from describe(
                clause,
                aside,
                lambda noun, _: [upto, *_this(noun), after],
                person=person,
                by_name=True,
            )


def _this(noun: Words) -> Words:
    """The noun as an object: pointed at, and never "he" or "they"."""
    objects = {"the": "this", "he": "him", "she": "her", "they": "them", "we": "us", "I": "me"}
    return [objects.get(noun[0], noun[0]) if isinstance(noun[0], str) else noun[0], *noun[1:]]


def _owner(noun: Words, plural: bool) -> Words:
    pronouns = {"he": "his", "she": "her", "it": "its", "they": "their"}
    if isinstance(noun[-1], str):
        return [pronouns.get(noun[-1], "their" if plural else "its")]
    last = noun[-1].text
    apostrophe = "’" if "’" in noun[-1].doc.text else "'"
    return ["their"] if plural else [*noun[:-1], f"{last}{apostrophe}s"]
