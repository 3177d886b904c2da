"""Results made by hand, so that views of them can be tested with any risks and rivals."""

from ctrlsimp_cli import Change, Edit, Options, SentenceResult, Span
from ctrlsimp_cli.documents.text import TextDocument
from ctrlsimp_cli.reports.records import FileRecord, RunRecord, Settings

SETTINGS = Settings("0123456789ab", "cpu", "int8", Options())


def edit(source, old, new):
    start = source.index(old)
    return Edit(Span(start, start + len(old)), (new,) if new else ())


def sentence(source, *changes, start=0, kept_because=None):
    """Each change is the old words, the new words and, if any, other fields of `Change`."""
    made = tuple(
        Change(**{"operation": "paraphrase", "edits": (edit(source, old, new),)} | dict(*fields))
        for old, new, *fields in changes
    )
    return SentenceResult(Span(0, len(source)).shifted(start), source, made, kept_because)


def file_of(path, *sentences):
    """A text file with a paragraph for each sentence."""
    document = TextDocument("\n\n".join(one.source for one in sentences))
    return FileRecord.of(path, document, [[one] for one in sentences])


def run_of(*files, failures=(), settings=SETTINGS):
    return RunRecord(settings, files, failures)
