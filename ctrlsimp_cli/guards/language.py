"""Notice text that is not English, where a word such as "commence" would be replaced in error."""

from ctrlsimp_cli.words import words

_ENGLISH = frozenset(
    "and are be by for from have it must not of or shall that the this to we will with you".split()
)
# The commonest words of the languages that share most words with English.
_FOREIGN = frozenset(
    "aux avec che con dans das de del della der des die doit du een el est et het il ist la las "
    "le les los mit nicht nous não para pas por pour que sont sur um una und une von vous".split()
)


def is_foreign(sentence: str) -> bool:
    """Capitalised words do not count, so that "Los Angeles" and "La Paz" stay English."""
    english = sum(word in _ENGLISH for word in words(sentence))
    foreign = sum(word in _FOREIGN for word in sentence.split())
    return foreign > max(english, 1)
