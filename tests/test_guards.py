"""From a rewrite to the edits that are applied. The rewrites are fixed; the parser is real."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ctrlsimp_cli.edits import Span, apply_edits
from ctrlsimp_cli.guards.checks import damages, may_change_meaning
from ctrlsimp_cli.guards.verbatim import DefinedTerms, quotations
from ctrlsimp_cli.paraphrasing.alignment import Alignment, phrase_of
from ctrlsimp_cli.paraphrasing.lexicon import read_lexicon
from ctrlsimp_cli.paraphrasing.proposals import propose
from ctrlsimp_cli.runtime.model_folder import ModelFolder


def lexicon_of(*pairs):
    return {tuple(map(phrase_of, pair.split(">"))) for pair in pairs}


KNOWN = lexicon_of(
    "commence>start",
    "shall>must",
    "furnish>give",
    "erroneous>wrong",
    "notify>tell",
    "allow>let",
    "in order to>to",
    "in accordance with>in line with",
    "subsequently>later",
    "alter>change",
    "modify>change",
    "are required to>must",
)


@pytest.mark.parametrize(
    ("source", "rewrite", "expected"),
    [
        ("Work will commence soon.", "Work may start soon.", "Work will start soon."),
        ("You shall furnish keys.", "You must give keys.", "You must give keys."),
        ("It was an erroneous bill.", "It was a wrong bill.", "It was a wrong bill."),
        ("Knock in order to enter.", "Knock to enter.", "Knock to enter."),
        ("Act in accordance with it.", "Act in line with it.", "Act in line with it."),
        ("Subsequently, we left.", "Later, we went.", "Later, we left."),
        ("We  commence  at noon.", "We start at noon.", "We  start  at noon."),
        ("We\xa0commence\xa0at noon.", "We start at noon.", "We\xa0start\xa0at noon."),
        ("It’s time to commence.", "It's time to start.", "It’s time to start."),
        # An edit that only works with another is not applied alone.
        ("We allow tenants to smoke.", "We let tenants smoke.", "We allow tenants to smoke."),
        ("Please notify us of leaks.", "Please tell us about leaks.", "Please notify us of leaks."),
        ("We furnish the keys.", "We give you the keys.", "We furnish the keys."),
        ("Do not alter or change it.", "Do not change or amend it.", "Do not alter or change it."),
        ("Never alter or modify it.", "Never change or change it.", "Never change or modify it."),
        ("It was an erroneous bill.", "It was the wrong bill.", "It was an erroneous bill."),
        (
            "You are required to pay and to go.",
            "You must pay and go.",
            "You are required to pay and to go.",
        ),
    ],
)
def test_only_known_edits_are_applied(parse, source, rewrite, expected):
    sentence = parse(source)
    proposals = propose(sentence, rewrite, KNOWN)
    accepted = []
    for proposal in proposals:
        if not may_change_meaning(sentence, proposal, [], accepted):
            accepted += proposal.edits
    assert apply_edits(source, accepted) == expected


@pytest.mark.parametrize(
    ("source", "old", "new", "reason"),
    [
        ("Pay within a fortnight.", "a fortnight", "two weeks", "number"),
        ("Take 20 mg daily.", "20", "30", "number"),
        ("The funds are insufficient.", "insufficient", "not there and not used", "negation"),
        ("You can’t park here.", "can’t", "can", "negation"),
        ("Write to the Purchase Office.", "Purchase", "Buy", "name"),
        ("The lease shall end in May.", "shall", "must", "duty"),
        ("The scheme shall be known by its old name.", "shall", "must", "duty"),
        ("I shall visit on Monday.", "shall", "must", "duty"),
        ("WE SHALL PAY.", "SHALL", "MUST", "name"),
        ("See example.org/commence today.", "commence", "start", "address"),
        ("Write to assist@example.org today.", "assist", "help", "address"),
        ("Call the commence() function.", "commence", "start", "address"),
        ("Sign as [the purchaser here] today.", "purchaser", "buyer", "quotation"),
        ("Pass the --terminate flag.", "terminate", "end", "address"),
        ('He wrote "we commence at noon" on it.', "commence", "start", "quotation"),
        ("He wrote ‘we’ll commence at noon’ on it.", "commence", "start", "quotation"),
    ],
)
def test_no_lexicon_entry_overrides_a_fixed_check(parse, source, old, new, reason):
    sentence = parse(source)
    (proposal,) = propose(sentence, source.replace(old, new), lexicon_of(f"{old}>{new}"))
    assert proposal.known
    assert reason in may_change_meaning(sentence, proposal, quotations(source))


@pytest.mark.parametrize(
    ("rewrite", "protected", "reason"),
    [
        ("We begin at noon, and end at two.", [Span(3, 8)], "protected"),
        ("We start at noon. We end at two.", [], "adds a sentence"),
        ("We start at n\ufffdon, and end at two.", [], "special character"),
    ],
)
def test_checks_that_hold_without_guards(parse, rewrite, protected, reason):
    sentence = parse("We start at noon, and end at two.")
    (proposal,) = propose(sentence, rewrite, KNOWN)
    assert reason in damages(sentence, proposal, protected)


def test_the_shipped_lexicon_leaves_out_what_was_judged_unsafe():
    shipped = read_lexicon(ModelFolder.open())
    assert lexicon_of("commence>start", "prior to>before") <= shipped
    assert not lexicon_of("within>in", "shall>will", "remove>take", "positive>good") & shipped


def test_defined_terms_are_found_across_a_document():
    terms = DefinedTerms(['"Dwelling" shall mean a home (the "initial term").', 'Say "commence".'])
    text = "All dwellings commence their initial term today."
    assert [span.of(text) for span in terms.uses(text)] == ["dwellings", "initial term"]


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        ('Ann Lee (hereinafter referred to as the "purchaser") agrees.', "purchaser's"),
        ('"Entities" has the meaning given below.', "entity"),
        ("Residence means the flat.", "residences"),
        ("We pay each Employee monthly.", "Employees"),
    ],
)
def test_ways_to_define_a_term(definition, use):
    assert list(DefinedTerms([definition]).uses(f"{use} rights")) == [Span(0, len(use))]


def test_apostrophes_and_inches_open_no_quotation():
    assert quotations("The tenants' 6\" pipe isn't the owners' job.") == []


phrases = st.lists(
    st.sampled_from([" rent", " fee", " is", " due", " the", " The", " a", " an", ",", " (now)"]),
    min_size=1,
    max_size=8,
).map(lambda parts: "We" + "".join(parts) + ".")


@given(phrases, phrases)
@example("We is the fee is.", "We, The, is.")
def test_all_edits_together_give_the_rewrite(source, rewrite):
    alignment = Alignment(source, rewrite)
    output = apply_edits(source, alignment.edits(alignment.hunks()))
    # A change of case or of article is no edit by itself.
    assert output.lower().replace(" an", " a") == rewrite.lower().replace(" an", " a")


@given(phrases, phrases)
def test_one_edit_alone_leaves_no_double_space(source, rewrite):
    alignment = Alignment(source, rewrite)
    for edit in alignment.edits(alignment.hunks()):
        assert "  " not in apply_edits(source, [edit])
