"""The cuts that only the verifier vouches for: at link words, and the network's."""

import re

import pytest

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.splitting.joints import is_sound
from ctrlsimp_cli.splitting.links import link_candidates
from ctrlsimp_cli.splitting.outside import draft_of


def both(marked):
    """ "a{b|c}" stands for the source "ab" and the output "ac"."""
    return (re.sub(r"\{([^|}]*)\|([^}]*)\}", side, marked) for side in (r"\1", r"\2"))


@pytest.mark.parametrize(
    "marked",
    [
        "You may not park in the yard{, but|. But} visitors can use the street at night.",
        "We may shut the pool in June{ because|. This is because} the roof needs a lot of work.",
        "You must pay all the costs{, including|. These include} the fees of our lawyers.",
        "We will publish the new rules{ so that|. This is so that} every member can read them.",
        "The tenants must clean the flat{ and|. They} must return the keys to us.",
    ],
)
def test_a_link_word_gives_a_cut(parse, parser, marked):
    source, output = both(marked)
    assert [c.draft.text for c in link_candidates(parse(source), (), parser)] == [output]
    assert link_candidates(parse(source), [Span(0, len(source))], parser) == []


@pytest.mark.parametrize(
    "source",
    [
        "If you pay the rent late, we close the account and we keep the whole deposit.",
        "Critics claim that the new plan failed and the money vanished from the fund.",
        "We did not sell the old house because the roof leaked in the winter.",
        "We shut the pool in June partly because the roof needs a lot of work.",
        "The old bridge in the town, which opened in May last year, is now closed.",
        "The hall is open to all (the pool is shut, but the gym is open) in June.",
    ],
)
def test_no_cut_leaves_a_condition_a_speaker_or_a_denial_behind(parse, parser, source):
    assert link_candidates(parse(source), (), parser) == []


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Rents rose sharply last year{, forcing|. This forced} many families to leave.", True),
        ("Walking to the shops in the rain{|. This} is a good way to catch cold.", False),
        ("We refuse all the passengers{ who|. They} have no visa.", False),
        ("You must pay the yearly fee{ or|. Or you must} leave the club.", False),
        ("We close your account{ when you|. You} fail to pay the fee.", False),
        ("The mayor opened the bridge{, and the|. The} band playing a march.", False),
    ],
)
def test_the_network_must_cut_at_a_joint(parse, parser, marked, expected):
    source, output = both(marked)
    draft = draft_of(source, re.split(r"(?<=\.) ", output), ())
    assert is_sound(parse(source), draft, parser) == expected
