"""The report for the person who signs the text off: one page, with no script and no request."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from jinja2 import Environment, PackageLoader, StrictUndefined

from ctrlsimp_cli.pipeline.results import Change, SentenceResult
from ctrlsimp_cli.reports.diff import visible
from ctrlsimp_cli.reports.marks import Segment, in_brief, percent, segments
from ctrlsimp_cli.reports.records import (
    FileRecord,
    Measures,
    ParagraphRecord,
    RunRecord,
    measure,
    operations,
)

DOUBT = 0.1  # a change with this risk or more is flagged
_MOST_LISTED = 10  # of the least certain changes
_MOST_CHARTED = 8  # of the hardest paragraphs or files
_HIGHEST_CHARTED = 30  # a grade; one endless sentence would squeeze all the others


@dataclass(frozen=True)
class _Change:
    change: Change
    words: Segment

    @property
    def is_doubtful(self) -> bool:
        return self.change.operation == "delete" or (self.change.risk or 0) >= DOUBT


@dataclass(frozen=True)
class _Row:
    anchor: str
    place: str
    segments: list[Segment]
    operations: list[str]
    kept_because: str | None
    applied: list[_Change]
    refused: list[_Change]

    @property
    def doubts(self) -> list[_Change]:
        return [change for change in self.applied if change.is_doubtful]

    @property
    def risk(self) -> float | None:
        risks = (made.change.risk for made in self.applied)
        return max((risk for risk in risks if risk is not None), default=None)


@dataclass(frozen=True)
class _File:
    anchor: str
    record: FileRecord
    before: Measures
    after: Measures
    paragraphs: list[tuple[ParagraphRecord, list[_Row]]]

    @property
    def rows(self) -> list[_Row]:
        return [row for _, rows in self.paragraphs for row in rows]


@dataclass(frozen=True)
class _Bar:
    label: str
    anchor: str | None
    before: float
    after: float


def html_report(run: RunRecord) -> str:
    target, is_folder = run.settings.grade, len(run.files) + len(run.failures) > 1
    files = [_file(f"f{n}", record, target, is_folder) for n, record in enumerate(run.files, 1)]
    before, after = measure([sentence for file in run.files for sentence in file.sentences])
    rows = [row for file in files for row in file.rows]
    hardest = sorted(_bars(files, is_folder), key=lambda bar: -bar.after)[:_MOST_CHARTED]
    bars = [_Bar("All the text", None, before.grade, after.grade), *hardest]
    highest = max(target or 0, *(max(bar.before, bar.after) for bar in bars))
    page = _environment().get_template("report.html")
    return page.render(
        run=run,
        target=target,
        is_folder=is_folder,
        files=files,
        before=before,
        after=after,
        rows=rows,
        least_certain=_least_certain(rows),
        missed=sum(p.misses(target) for file in run.files for p in file.paragraphs),
        bars=bars,
        top=min(max(ceil(highest / 5), 2) * 5, _HIGHEST_CHARTED),
        doubt=DOUBT,
    )


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("ctrlsimp_cli.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"visible": visible, "percent": percent, "number": "{:,}".format}
    return environment


def _file(anchor: str, record: FileRecord, target: float | None, is_folder: bool) -> _File:
    paragraphs = []
    for paragraph in record.paragraphs:
        place = f"{record.path}, {paragraph.place}" if is_folder else paragraph.place.capitalize()
        rows = [
            _row(f"{anchor}-{paragraph.number}-{n}", place, s, paragraph.why_kept(s, target))
            for n, s in enumerate(paragraph.sentences, 1)
        ]
        paragraphs.append((paragraph, rows))
    return _File(anchor, record, *measure(record.sentences), paragraphs)


def _row(anchor: str, place: str, sentence: SentenceResult, kept_because: str | None) -> _Row:
    changes = [_Change(c, in_brief(sentence.source, c.edits)) for c in sentence.changes]
    return _Row(
        anchor,
        place,
        segments(sentence.source, sentence.edits),
        operations(sentence),
        kept_because,
        applied=[made for made in changes if made.change.applied],
        refused=[made for made in changes if not made.change.applied],
    )


def _least_certain(rows: Sequence[_Row]) -> list[tuple[_Row, _Change]]:
    """A deletion that has no score comes first, since it loses facts by design."""
    scored = [
        (1.0 if made.change.risk is None else made.change.risk, row, made)
        for row in rows
        for made in row.applied
        if made.change.risk is not None or made.is_doubtful
    ]
    scored.sort(key=lambda entry: -entry[0])
    return [(row, made) for _, row, made in scored[:_MOST_LISTED]]


def _bars(files: Sequence[_File], is_folder: bool) -> Iterator[_Bar]:
    for file in files:
        if is_folder:
            if file.before.words:
                yield _Bar(file.record.path, file.anchor, file.before.grade, file.after.grade)
            continue
        for paragraph, rows in file.paragraphs:
            if paragraph.is_gradable and rows:
                grades = paragraph.grade_before, paragraph.grade_after
                yield _Bar(rows[0].place, f"{file.anchor}-{paragraph.number}", *grades)
