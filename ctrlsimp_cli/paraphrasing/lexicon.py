"""The substitutions that are known to be good."""

from pathlib import Path

from ctrlsimp_cli.paraphrasing.alignment import Phrase, phrase_of
from ctrlsimp_cli.runtime.model_folder import ATTESTED, LEXICON, UNSAFE, ModelFolder

Lexicon = set[tuple[Phrase, Phrase]]  # each phrase with one of its replacements


def read_lexicon(model: ModelFolder, risk: str = "normal") -> Lexicon:
    """Those that are listed or often attested, less those that were judged to go wrong.

    The least risk admits class A alone. The most also admits those that were only awkward.
    """
    unsafe = read_pairs(model.file(UNSAFE), "wrong" if risk == "most" else None)
    if risk == "least":
        return read_pairs(model.file(LEXICON), "A") - unsafe
    return (read_pairs(model.file(LEXICON)) | read_pairs(model.file(ATTESTED))) - unsafe


def read_pairs(path: Path, only: str | None = None) -> Lexicon:
    """Rows are `phrase TAB a class, count or verdict TAB replacement | replacement`."""
    rows = (row.split("\t") for row in path.read_text(encoding="utf-8").splitlines())
    return {
        (phrase_of(old), phrase_of(new))
        for old, label, news in rows
        if only in (None, label)
        for new in news.split("|")
    }
