"""Give a participle or a bare verb the tense of a clause."""

from spacy.tokens import Token


def tensed_form(verb: Token, *, past: bool, plural: bool) -> str | None:
    from lemminflect import getInflection  # its tables take half a second to load

    if verb.lemma_ == "be":
        return (("is", "are"), ("was", "were"))[past][plural]
    tag = "VBD" if past else "VBP" if plural else "VBZ"
    forms: tuple[str, ...] = getInflection(verb.lemma_.lower(), tag, inflect_oov=False)
    stem = verb.lower_.removesuffix("ing")  # "travelling" keeps the source's two l's
    return next((form for form in forms if form == f"{stem}ed"), forms[0] if forms else None)


def word_classes(word: Token) -> set[str]:
    """What the dictionary says that `word` can be, as a check on the tagger."""
    from lemminflect import getAllLemmas

    return set(getAllLemmas(word.lower_))
