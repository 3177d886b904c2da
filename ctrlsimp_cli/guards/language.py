"""Notice text that is not English, where a word such as "commence" would be replaced in error."""

import re

from ctrlsimp_cli.words import WORD, words

_ENGLISH = frozenset(
    "and are be by for from have it must not of or shall that the this to we will with you".split()
)
# The commonest words of the languages that share most words with English.
_FOREIGN = frozenset(
    "aux avec che con dans das de del della der des die doit du een el est et het il ist la las "
    "le les los mit nicht nous não para pas por pour que sont sur um una und une von vous".split()
)
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3000-\u9fff]{10}")  # Thai, Japanese and Chinese


def is_foreign(sentence: str) -> bool:
    """Capitalised words do not count, so that "Los Angeles" and "La Paz" stay English."""
    english = sum(word in _ENGLISH for word in words(sentence))
    foreign = sum(word in _FOREIGN for word in sentence.split())
    # Other scripts, and the accents of the languages that are not listed.
    plain = [word for word in WORD.findall(sentence) if word.isalpha() and word == word.lower()]
    accented = sum(not word.isascii() for word in plain)
    if not english and (accented > max(len(plain) / 5, 2) or _UNSPACED.search(sentence)):
        return True
    return foreign > max(english, 1)
