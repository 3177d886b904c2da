import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctrlsimp_cli.edits import Edit, Span
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.splitting.dissim import Selection
from ctrlsimp_cli.splitting.dissim.candidates import dissim_candidates
from ctrlsimp_cli.splitting.draft import SENTENCE_BREAK
from ctrlsimp_cli.splitting.neural import neural_candidates
from ctrlsimp_cli.splitting.outside import draft_of
from ctrlsimp_cli.words import words


def span(source, text):
    return Span(source.index(text), source.index(text) + len(text))


def sentences_of(text):
    return re.split(r"(?<=\.) ", text)


@pytest.mark.parametrize(
    ("source", "sentences", "expected"),
    [
        ("It rained, but we left.", ["It rained.", "But we left."], None),
        ("We  said “no”, and we left.", ['We said "no".', "We left."], "We  said “no”. We left."),
        (
            "It’s 5\xa0km, so we drove.",
            ["It's 5 km.", "So we drove."],
            "It’s 5\xa0km. So we drove.",
        ),
        ("Dr. Lee ran and hid.", ["Dr. Lee ran.", "Dr. Lee hid."], None),
        ("The fee, which rose, is due.", ["The fee is due.", "The fee rose."], None),
        ("The fee (£5) is due.", ["The fee is due."], None),
        ("In May, we left.", ["We left."], None),
    ],
)
def test_a_draft_has_the_sentences_in_the_sources_spelling(source, sentences, expected):
    draft = draft_of(source, sentences, ())
    assert draft.text == (expected or " ".join(sentences))
    found = [place.of(draft.text) for place in draft.sentences()]
    assert found == (sentences_of(expected) if expected else sentences)


def test_the_edits_are_minimal_and_a_repeated_name_is_a_span():
    source = "Ann Lee sang and danced."
    draft = draft_of(source, ["Ann Lee sang.", "Ann Lee danced."], ())
    assert draft.edits == (Edit(span(source, " and"), (SENTENCE_BREAK, span(source, "Ann Lee"))),)


SENTENCE = st.lists(st.sampled_from(["a", "fee", "The", ",", "(b)", "U.S."]), min_size=1).map(
    lambda tokens: " ".join(tokens) + " end."
)


@given(SENTENCE, st.lists(SENTENCE, min_size=1, max_size=3))
def test_any_sentences_can_be_read_back(source, sentences):
    draft = draft_of(source, sentences, ())
    assert [words(s.of(draft.text)) for s in draft.sentences()] == list(map(words, sentences))


@pytest.mark.parametrize(
    ("kept", "sentences"),
    [
        ("“rain and snow”", ["Ann saw “rain.", "Snow” and left."]),
        ("“rain and snow”", ["Ann saw “rain and hail” and left."]),
        ("“rain and snow”", ["Ann left."]),
        ("Ann", ["Ann saw “rain and snow”.", "Ann left."]),
        ("Ann", ["Ann saw “rain and snow” and left → home."]),
        ("Ann", ["Ann saw “rain and snow”", "She left."]),
        ("Ann", []),
    ],
    ids=["cut", "touched", "dropped", "repeated", "special", "no stop", "nothing"],
)
def test_what_gives_no_draft(kept, sentences):
    source = "Ann saw “rain and snow” and left."
    assert draft_of(source, sentences, [span(source, kept)]) is None


class Says:
    """Stands for a paraphraser that gives the same output whatever it is asked."""

    def __init__(self, output):
        self.output, self.beams = output, []

    def alternatives(self, sentences, controls, beam):
        self.beams.append(beam)
        return [[self.output] for _ in sentences]


@pytest.fixture
def offer(parse, parser):
    def candidates(source, output, keep=(), **options):
        options = {"split": False, "delete": False, "beam": 1, "guards": True} | options
        spans = [span(source, text) for text in keep]
        model = Says(output) if isinstance(output, str) else output
        (found,) = neural_candidates([parse(source)], [spans], model, parser, **options)
        return found

    return candidates


def both(marked):
    """ "a{b|c}" stands for the source "ab" and the output "ac"."""
    return (re.sub(r"\{([^|}]*)\|?([^}]*)\}", side, marked) for side in (r"\1", r"\2"))


@pytest.mark.parametrize(
    "marked",
    [
        "The mayor opened the bridge{, and the|. The} band played a march.",
        "The shop shut in May{, but|. But} the cafe stayed open.",
        "The river had flooded the road{, so|. So} we stayed at home.",
        "The road was closed{; we|. We} took the train.",
        "The bank opened in early May{ and|. It} hired ten people.",
        "We charge a small fee{, which|. This} covers the heating.",
    ],
)
def test_splits_that_pass(offer, marked):
    source, output = both(marked)
    (candidate,) = offer(source, output, split=True)
    assert candidate.draft.text == output
    assert (candidate.rules, candidate.deletes) == (("neural_split",), False)


@pytest.mark.parametrize(
    "marked",
    [
        "{If you|You} pay the fee late{, we|. We} close the account.",
        "We close the account{ unless you|. You} pay the fee.",
        "If you pay late, we close the account{ and we|. We} keep the deposit.",
        "We close the account{ and|. We} keep the deposit if you pay late.",
        "Critics claim that the plan failed{ and the|. The} money vanished.",
        "The plan failed badly{ and the|. The} money vanished, critics said.",
        "You must pay the fee{ or|. You must} leave the club.",
        "We refuse all passengers{ who|. They} have no visa.",
        "You may bring a dog{ that|. It} is on a lead.",
        "You may bring a dog{, which|. It} is on a lead.",
        "The firm did not sell the mill{ and|. It did} close the shop.",
        "We did not sell the house{|. This is} because the roof leaked.",
        "No member paid the fee{ and|. They} kept a receipt.",
        "Members must be adults{ in order|. This is} to vote in the election.",
        "In winter, the pool closes early{ and the|. The} gym opens late.",
        "The shop sells saws, drills{, and|. It sells} hammers for the home.",
        "The old stone bridge{, which|. It} opened in May, is closed.",
        "The old town grew very fast{, making|. It made} it a rich port.",
        "The test found three genes{, including|. These include} A and B, that raise the risk.",
        "The response takes many days{—much|. Much} longer than we hoped; yet it is stronger.",
        "The seas could rise by a metre{, and that: levels|. Levels} will vary by region.",
        "We treat an injury that is acute{ and|. It} poses a risk to life.",
        "Ann dreamed the dam broke{ and the|. The} river flooded the town.",
        "The files can be copied to a disk{, and|. They} played in any car.",
    ],
)
def test_splits_that_are_refused(offer, marked):
    assert offer(*both(marked), split=True) == []


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        (
            "The council purchased the mill, but the roof subsequently collapsed.",
            "The council bought the mill. The roof later fell in.",
            "The council purchased the mill. But the roof subsequently collapsed.",
        ),
        (
            "The shop shut in May, but we deliver your order if you pay online.",
            "The shop shut in May. But we deliver your order. You pay online.",
            "The shop shut in May. But we deliver your order if you pay online.",
        ),
        (
            "The banks opened new branches and lent money to farms.",
            "The banks opened new branches. It lent money to farms.",
            "The banks opened new branches. The banks lent money to farms.",
        ),
    ],
    ids=["rewording", "a second cut", "a pronoun"],
)
def test_only_the_safe_part_of_a_split_is_taken(offer, source, output, expected):
    assert [c.draft.text for c in offer(source, output, split=True)] == [expected]


@pytest.mark.parametrize(
    "marked",
    [
        "{In 1890, the|The} town built a stone bridge over the river.",
        "{Unlike other ferries, the|The} old boat carries cars across the river.",
        "The town built a stone bridge{ in 1890} and paved the road to the coast.",
        "The clerk checks the names on the list{ by calling the school}.",
    ],
)
def test_deletions_that_pass(offer, marked):
    source, output = both(marked)
    (candidate,) = offer(source, output, delete=True)
    assert candidate.draft.text == output
    assert (candidate.rules, candidate.deletes) == (("neural_delete",), True)


@pytest.mark.parametrize(
    "marked",
    [
        "We will close the account at the end of the year{ unless you pay}.",
        "We will close the account at the end of the year{ (if it is empty)}.",
        "The bank does{ not} close the account at the end of the year.",
        "The new drug{ probably} lowers the risk of a second stroke.",
        "All passengers{ who lack a visa} will be refused at the border.",
        "The plan wasted most of the money{, according to critics}.",
        "{In winter, the|The} pool is free for all of our members.",
        "You must return the signed form to the office{ within ten days}.",
        "Members of the club must be over eighteen{ to vote}.",
        "You must pay the yearly fee at the desk{ or leave the club}.",
        "The trial found no side effects{ (rash or fever)} in the first group.",
        "Send the forms in parts (ii) through{ (viii)} of this section to us.",
        "A member means any person in the town{, who has paid the fee}.",
        "{As a member, a|A} driver parks for free at the back of the hall.",
        "The clerk must check the names on the list{ by calling the school}.",
        "The report goes to the World Health Organization{ (WHO)} every year.",
    ],
)
def test_deletions_that_are_refused(offer, marked):
    assert offer(*both(marked), delete=True) == []


def test_a_sentence_need_not_start_its_paragraph(parser):
    source = "After the flood, the town closed the old bridge, but the ferry still runs."
    doc = parser(f"It rained all week. {source}")
    sentence = doc.char_span(doc.text.index(source), len(doc.text))
    model = Says("The town closed the old bridge. But the ferry still runs.")
    options = {"split": True, "delete": True, "beam": 1, "guards": True}
    (found,) = neural_candidates([sentence], [()], model, parser, **options)
    assert [candidate.draft.text for candidate in found] == [
        source.replace(", but", ". But"),
        source.replace("After the flood, the", "The"),
    ]


def test_only_the_safe_deletions_are_taken(offer):
    source = "Unlike other local firms, the bank terminated the accounts that were empty."
    (candidate,) = offer(source, "The bank closed the accounts.", delete=True)
    assert candidate.draft.text == "The bank terminated the accounts that were empty."
    assert offer(source, "The bank closed the accounts.", ["local"], delete=True) == []


@pytest.mark.parametrize("guards", [True, False])
def test_the_options_hold_whatever_the_model_says(offer, guards):
    source = "The mayor opened the new stone bridge, and the band played a march for the crowd."
    both_at_once = "The mayor opened the new stone bridge. The band played a march."
    assert all(
        len(candidate.draft.sentences()) == 1 and ". " not in candidate.draft.text
        for candidate in offer(source, both_at_once, delete=True, guards=guards)
    )
    assert all(
        "crowd" in candidate.draft.text
        for candidate in offer(source, both_at_once, split=True, guards=guards)
    )


def test_without_guards_the_output_is_taken_if_it_is_close(offer):
    source, output = both("We close the account{ unless you|. This is unless you} pay the fee.")
    assert offer(source, output, split=True, guards=False)[0].draft.text == output
    assert offer(source, "It shuts. So settle what is owed.", split=True, guards=False) == []


@pytest.mark.parametrize(
    ("options", "beams"),
    [({}, []), ({"split": True}, [1]), ({"split": True, "delete": True, "beam": 2}, [10, 10])],
)
def test_what_the_model_is_asked(offer, options, beams):
    model = Says("It rained.")
    offer("It rained.", model, **options)
    assert model.beams == beams


@pytest.mark.parametrize("beam", [1, 4])
def test_the_real_model(offer, beam):
    source = (
        "The council bought the old mill (a large brick building near the station) in 1990, "
        "but the roof collapsed before the work could start."
    )
    model = Models(device="cpu", threads=1).paraphraser
    found = offer(source, model, split=True, delete=True, beam=beam)
    texts = {candidate.draft.text for candidate in found}
    assert source.replace(", but", ". But") in texts


def dissim(parse, parser, source, output, deletes=False, guards=True):
    selection = Selection(tuple(sentences_of(output)), ("list",), deletes)
    return dissim_candidates(parse(source), [selection], (), guards=guards, parser=parser)


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        (
            "The mayor spoke first, and the band played.",
            "The mayor spoke first. The band played.",
            None,
        ),
        (
            "It rained hard, but we left home.",
            "It rained hard. We left home.",
            "It rained hard. But we left home.",
        ),
        (
            "We left the garden party because the heavy rain began.",
            "We left the garden party. The heavy rain began.",
            "We left the garden party. This was because the heavy rain began.",
        ),
        (
            "The fee, which rose in May, is due now.",
            "The fee is due now. The fee rose in May.",
            "The fee rose in May. It is due now.",
        ),
    ],
)
def test_dissim_splits_that_pass(parse, parser, source, output, expected):
    (candidate,) = dissim(parse, parser, source, output)
    assert (candidate.rules, candidate.draft.text) == (("dissim",), expected or output)


@pytest.mark.parametrize(
    ("source", "output", "deletes"),
    [
        ("Unless you pay, we close the account.", "You pay. We close the account.", False),
        (
            "You must pay the fee or leave the club.",
            "You must pay the fee. You must leave the club.",
            False,
        ),
        ("We close the pool when it freezes.", "We close the pool. It freezes.", False),
        (
            "Critics claim that the plan failed.",
            "This is what critics claim. The plan failed.",
            False,
        ),
        (
            "Guests who have no visa will be refused.",
            "Guests will be refused. Guests have no visa.",
            False,
        ),
        ("Guests who have no visa will be refused.", "Guests will be refused.", True),
    ],
)
def test_dissim_selections_that_only_the_guards_refuse(parse, parser, source, output, deletes):
    assert dissim(parse, parser, source, output, deletes) == []
    (candidate,) = dissim(parse, parser, source, output, deletes, guards=False)
    assert (candidate.draft.text, candidate.deletes) == (output, deletes)


def test_dissim_may_drop_a_clause_between_commas(parse, parser):
    source = "The yearly fee, which rose in May, is due on Monday."
    (candidate,) = dissim(parse, parser, source, "The yearly fee is due on Monday.", deletes=True)
    assert candidate.deletes
