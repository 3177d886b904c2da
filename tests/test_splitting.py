import random
import re
from pathlib import Path

import pytest
from split_cases import MUST_LEAVE, MUST_SPLIT

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.pipeline.sentences import parse_each
from ctrlsimp_cli.splitting.candidates import (
    MOST_CANDIDATES,
    RULES,
    find_candidates,
    rule_candidates,
)
from ctrlsimp_cli.splitting.tree import Wanted
from ctrlsimp_cli.words import is_negation, length_ratio, words

SPLITS = [(rule, *case) for rule, cases in MUST_SPLIT.items() for case in cases]
EVERY_SPLIT = Wanted(last_resorts=True)
DELETIONS = Wanted(split=False, delete=True)


@pytest.fixture(scope="module")
def candidates(parser, parse):
    def find(source, wanted=EVERY_SPLIT, keep=()):
        return rule_candidates([parse(source)], [keep], parser, wanted)[0]

    return find


def texts(candidates):
    return [candidate.draft.text for candidate in candidates]


@pytest.mark.parametrize(("rule", "source", "expected"), SPLITS)
def test_splits(candidates, rule, source, expected):
    found = {candidate.draft.text: candidate for candidate in candidates(source)}
    assert expected in found
    assert found[expected].rules == (rule,)
    assert len(found[expected].draft.sentences()) == 2


@pytest.mark.parametrize("source", MUST_LEAVE)
def test_leaves(candidates, source):
    assert texts(candidates(source)) == [source]


def test_the_manual_shows_a_tested_example_of_each_rule():
    manual = (Path(__file__).parents[1] / "docs" / "splitting.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)`\*? \| (.+) \| (.+) \|$", manual, re.MULTILINE)
    assert set(rows) <= {*SPLITS, *(("circumstance", *case) for case in MUST_SHORTEN)}
    assert {rule for rule, _, _ in rows} == set(RULES)


def test_rules_apply_to_their_own_results(parse):
    source = "The roof is very old, but we charge a small fee, which covers the repairs."
    last = find_candidates(parse(source))[-1]
    assert last.draft.text == (
        "The roof is very old. But we charge a small fee. This covers the repairs."
    )
    assert sorted(last.relations) == ["contrast", "elaboration"]


def test_a_last_resort_is_offered_only_when_asked_for(candidates):
    source, _ = MUST_SPLIT["condition"][0]
    assert texts(candidates(source, Wanted())) == [source]


def test_nothing_comes_between_a_pronoun_and_its_noun(candidates):
    source = "The bridge carries the road to Chicago, which is busy, and was widened in 1911."
    assert len(found := texts(candidates(source))) > 1
    assert not any("is busy. It was widened" in text for text in found)


def test_the_sources_spacing_stays(candidates):
    source = "The fee is 20\N{NO-BREAK SPACE}€  a month, but the first week is free."
    assert texts(candidates(source))[1] == source.replace(", but", ". But")


@pytest.mark.parametrize("kept", [Span(0, 11), Span(36, 39)])
def test_kept_text_is_neither_cut_nor_repeated(candidates, kept):
    source = "Maria Lopez, who manages the building, lives on the top floor."
    assert len(candidates(source)) == 2
    assert texts(candidates(source, keep=[kept])) == [source]


MUST_SHORTEN = [
    (
        "The levy, which rose in April, is payable on the first of the month.",
        "The levy is payable on the first of the month.",
    ),
    (
        "We sell many kinds of garden tools, such as spades and rakes.",
        "We sell many kinds of garden tools.",
    ),
    (
        "The fee covers heating (gas boilers) and lighting (new lamps) in the hall.",
        "The fee covers heating and lighting in the hall.",
    ),
    (
        "The council sold the old town hall at a public auction.",
        "The council sold the old town hall.",
    ),
]

MUST_STAY_WHOLE = [
    "Passengers who have no visa will be refused at the border.",
    "We send a bill every month, which you must pay.",
    "The room is free on Sundays (but not in August) for local clubs.",
    "The road is open to cars again, according to the police.",
    "The syrup is suitable for babies and young children (over the age of one).",
    "Although most pupils walk to the school, some come by bus from the coast.",
    "The letter went to the head office, which belongs to the Housing Support Office (HSO).",
    "The medicine is safe for children in very small doses.",
    "We will refund the deposit in full if you leave the flat clean.",
    "The drug eases the pain in the joints, but it harms the liver.",
    "You must tell the Housing Support Office (HSO) about the leak.",
]


@pytest.mark.parametrize(("source", "expected"), MUST_SHORTEN)
def test_deletes(candidates, source, expected):
    found = candidates(source, DELETIONS)
    assert expected in texts(found)
    assert all(c.deletes and not c.splits for c in found[1:])


@pytest.mark.parametrize("source", MUST_STAY_WHOLE)
def test_deletes_nothing_that_limits_the_rest(candidates, source):
    assert texts(candidates(source, DELETIONS)) == [source]


def test_any_chain_of_clauses_gives_few_candidates_that_keep_its_facts(candidates):
    rng = random.Random(0)
    clauses = [source[0].lower() + source[1:-1] for _, source, _ in SPLITS if source[:3] == "The"]
    clauses += ["you must not smoke in the hall", "we cannot refund the fee"]
    for _ in range(25):
        chosen = rng.sample(clauses, rng.randint(2, 5))
        source = "It is late" + "".join(rng.choice([", and ", "; "]) + c for c in chosen) + "."
        found = candidates(source, Wanted(delete=True, last_resorts=True))
        assert len(set(texts(found))) == len(found) <= MOST_CANDIDATES
        for candidate in found:
            text = candidate.draft.text
            assert 0.5 <= length_ratio(source, text) <= 1.5
            assert sum(map(is_negation, words(text))) == sum(map(is_negation, words(source)))
            assert not re.search(r",[,.]|\.\.| [,.]|  |\. [a-z]", text)
            if not candidate.deletes:
                assert set(re.findall(r"\d+", source)) <= set(words(text))


def test_mangled_sentences_break_no_rule(parser):
    rng = random.Random(0)
    sources = []
    for source in [*(case[1] for case in SPLITS), *MUST_LEAVE] * 4:
        parts = re.findall(r"\w+ ?|\W ?", source)
        start = rng.randrange(len(parts) - 1)
        parts[start : start + rng.randint(1, 4)] = rng.choice(["", "", ", ", "( ", "— ", "\t"])
        sources.append("".join(parts).rstrip(". \t") + ".")
    parses = list(parse_each(parser, sources))
    wanted = Wanted(delete=True, last_resorts=True)
    found = rule_candidates(parses, [()] * len(parses), parser, wanted)
    assert [candidates[0].draft.text for candidates in found] == sources
    assert sum(len(candidates) > 1 for candidates in found) > len(sources) / 10
