"""Carry a substitution over to a word's other forms: "obtain → get" gives "obtains → gets"."""

from collections.abc import Iterator

# A verb leads its phrase ("carry out"), and a noun ends it ("side effect").
_HEADS = {"VERB": (0, ("VB", "VBZ", "VBD", "VBN", "VBG")), "NOUN": (-1, ("NN", "NNS"))}


def other_forms(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Every reading that the dictionary allows, so "lease → rent" counts as noun and as verb."""
    for word_class, (head, tags) in _HEADS.items():
        olds, news = (_forms(phrase.split(), head, word_class, tags) for phrase in (old, new))
        if any(olds[tag] == old and news[tag] == new for tag in olds.keys() & news.keys()):
            pairs = ((olds[tag], news[tag]) for tag in tags if tag in olds and tag in news)
            yield from (pair for pair in pairs if pair[0] != old)


def plural_of(phrase: str) -> str:
    """The phrase itself if its last word is known to be no singular noun."""
    from lemminflect import getAllLemmas, getInflection

    *rest, last = phrase.split()
    lemmas = getAllLemmas(last)
    if not last.isalpha() or (lemmas and last not in lemmas.get("NOUN", ())):
        return phrase
    return " ".join([*rest, f"{last}s" if last.isupper() else getInflection(last, "NNS")[0]])


def _forms(words: list[str], head: int, word_class: str, tags: tuple[str, ...]) -> dict[str, str]:
    from lemminflect import getAllLemmas, getInflection  # its tables take half a second to load

    lemmas = getAllLemmas(words[head], word_class).get(word_class) if words else None
    if not lemmas or lemmas[0] == "be":
        return {}
    found = {}
    for tag in tags:
        if forms := getInflection(lemmas[0], tag, inflect_oov=False):
            phrase = list(words)
            phrase[head] = words[head] if words[head] in forms else forms[0]
            found[tag] = " ".join(phrase)
    return found
