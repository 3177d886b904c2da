import pytest

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.splitting.candidates import find_candidates

MUST_SPLIT = [
    (
        "The library opens at nine, and the museum opens at ten.",
        "The library opens at nine. The museum opens at ten.",
    ),
    (
        "Tenants must pay by Monday, but the office is shut on Fridays.",
        "Tenants must pay by Monday. But the office is shut on Fridays.",
    ),
    (
        "The road was flooded, so the school closed early.",
        "The road was flooded. So the school closed early.",
    ),
    (
        "The town has a pool; but it is closed in winter.",
        "The town has a pool. But it is closed in winter.",
    ),
    (
        "The first dose is given at birth; the second is given a month later.",
        "The first dose is given at birth. The second is given a month later.",
    ),
    (
        "The levy, which rose in April, is payable monthly.",
        "The levy rose in April. The levy is payable monthly.",
    ),
    (
        "We charge a small fee, which covers the heating.",
        "We charge a small fee. This covers the heating.",
    ),
    (
        "The kit contains two filters, which are replaced every year.",
        "The kit contains two filters. These are replaced every year.",
    ),
    (
        "The form was signed by Maria Lopez, who manages the building.",
        "The form was signed by Maria Lopez. Maria Lopez manages the building.",
    ),
]

MUST_LEAVE = [
    "Passengers who have no visa will be refused.",
    "Visitors are not permitted to commence work, which requires a badge.",
    "If the rent is late, we charge a fee, and the lease ends.",
    "You may leave if the work is done, and the door is locked.",
    "We charge a fee, and the lease ends, unless you pay by Friday.",
    "Critics claim that the tax is unfair, and it hurts the poor.",
    "The tax is unfair, and it hurts the poor, the mayor said.",
    "In winter, the pool is shut, and the gym is open.",
    "You must pay the fine, or you will go to court.",
    "Not only is the rent high, but the roof leaks.",
    "Press the button, and the door will open.",
    "We ring first, so you can open the door.",
    "Is the pool open, and is the gym shut?",
    "Three things can happen: the rent rises, and the tenant leaves.",
    "The rule is old (it dates from 1950, and it was never changed).",
    "We sell bread, cheese, and wine.",
    "A fee, which rose in April, is payable monthly.",
    "We will refuse any parcels, which are damaged.",
    "She wrote to the aunt of Maria Lopez, who lives in Leeds.",
    "She wrote to the lawyer for Maria Lopez, who lives in Leeds.",
    "The penalty, which applies only if you pay late, will be added to your bill.",
    "You must pay the rent, and you must keep the garden tidy, or the lease will end.",
    "We will charge a fee, and the lease will end, should you fail to pay.",
    "You may keep a small dog, which is kept on a lead.",
    "The office opens at 9 a.m., and the garage opens at noon.",
    "The program reads two files, and config.ini is read first.",
    "you have not paid the rent, and we have sent you two warnings.",
    "the pool is open, and the gym is shut",
]


@pytest.mark.parametrize(("source", "expected"), MUST_SPLIT)
def test_splits(parse, source, expected):
    assert [c.draft.text for c in find_candidates(parse(source))] == [source, expected]


@pytest.mark.parametrize("source", MUST_LEAVE)
def test_leaves(parse, source):
    assert [c.draft.text for c in find_candidates(parse(source))] == [source]


def test_cuts_combine(parse):
    source = "The roof is old, and we charge a fee, which covers the repairs."
    texts = [candidate.draft.text for candidate in find_candidates(parse(source))]
    assert len(texts) == 4
    assert texts[-1] == "The roof is old. We charge a fee. This covers the repairs."


@pytest.mark.parametrize("kept", [Span(4, 8), Span(29, 30)])
def test_kept_text_is_neither_cut_nor_repeated(parse, kept):
    sentence = parse("The levy, which rose in April, is payable monthly.")
    assert len(find_candidates(sentence, [kept])) == 1
