"""The substitutions that are known to be good."""

from pathlib import Path

from ctrlsimp_cli.paraphrasing.alignment import Phrase, phrase_of
from ctrlsimp_cli.runtime.model_folder import ATTESTED, LEXICON, UNSAFE, ModelFolder

Lexicon = set[tuple[Phrase, Phrase]]  # each phrase with one of its replacements


def read_lexicon(model: ModelFolder) -> Lexicon:
    """Those that are listed or often attested, less those that were judged to go wrong."""
    listed, attested, unsafe = (_read(model.file(name)) for name in (LEXICON, ATTESTED, UNSAFE))
    return (listed | attested) - unsafe


def _read(path: Path) -> Lexicon:
    """Rows are `phrase TAB a class, count or verdict TAB replacement | replacement`."""
    rows = (row.split("\t") for row in path.read_text(encoding="utf-8").splitlines())
    return {(phrase_of(old), phrase_of(new)) for old, _, news in rows for new in news.split("|")}
