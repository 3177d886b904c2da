"""The splitting rules, a module for each family. docs/splitting.md has an example of each."""

from collections.abc import Callable, Iterator

from ctrlsimp_cli.splitting.clause import Clause
from ctrlsimp_cli.splitting.cut import Cut
from ctrlsimp_cli.splitting.rules import (
    adverbial,
    apposition,
    attribution,
    brackets,
    circumstances,
    complements,
    conditions,
    coordination,
    examples,
    gerunds,
    lists,
    participial,
    phrases,
    prepositions,
    purpose,
    relative,
    restrictive,
    verb_phrases,
)

# The widest cuts come first, since only a few are tried. A trained ranker knows them by name.
RULES: dict[str, Callable[[Clause], Iterator[Cut]]] = {
    rule.__name__: rule
    for rule in (
        coordination.semicolon,
        coordination.conjunction,
        adverbial.opening_clause,
        adverbial.closing_clause,
        attribution.reported_clauses,
        verb_phrases.shared_subject,
        complements.shared_copula,
        relative.subject_relative,
        relative.final_relative,
        relative.oblique_relative,
        participial.opening_participle,
        participial.medial_participle,
        participial.closing_participle,
        gerunds.opening_gerund,
        gerunds.sequence,
        purpose.closing_purpose,
        purpose.opening_purpose,
        apposition.apposition,
        apposition.leading_noun_phrase,
        examples.examples,
        brackets.parenthesis,
        brackets.dash,
        phrases.closing_phrase,
        complements.as_well_as,
        gerunds.means,
        restrictive.restrictive_relative,
        restrictive.restrictive_participle,
        complements.shared_verb,
        lists.long_list,
        attribution.quotation,
        apposition.close_apposition,
        phrases.opening_phrase,
        prepositions.closing_preposition,
        conditions.condition,
        circumstances.circumstance,
    )
}
