"""The report for programs. docs/reports.md describes each field."""

import json
from dataclasses import asdict
from typing import Any

from ctrlsimp_cli.pipeline.results import SentenceResult
from ctrlsimp_cli.reports.records import FileRecord, ParagraphRecord, RunRecord, measure, operations

VERSION = 1  # goes up when a field is removed or changes its meaning, not when one is added


def json_report(run: RunRecord) -> str:
    report = {
        "version": VERSION,
        "settings": asdict(run.settings),
        "files": [_file(file, run.settings.grade) for file in run.files],
        "failures": [{"path": path, "error": error} for path, error in run.failures],
    }
    return json.dumps(report, ensure_ascii=False, indent=1) + "\n"


def _file(file: FileRecord, target: float | None) -> dict[str, Any]:
    before, after = measure(file.sentences)
    return {
        "path": file.path,
        "before": asdict(before),
        "after": asdict(after),
        "paragraphs": [_paragraph(paragraph, target) for paragraph in file.paragraphs],
        "sentences": [
            _sentence(sentence, paragraph, target)
            for paragraph in file.paragraphs
            for sentence in paragraph.sentences
        ],
    }


def _paragraph(paragraph: ParagraphRecord, target: float | None) -> dict[str, Any]:
    return {
        "number": paragraph.number,
        "line": paragraph.line,
        "grade_before": paragraph.grade_before if paragraph.is_gradable else None,
        "grade_after": paragraph.grade_after if paragraph.is_gradable else None,
        "above_grade": paragraph.misses(target),
    }


def _sentence(
    sentence: SentenceResult, paragraph: ParagraphRecord, target: float | None
) -> dict[str, Any]:
    return {
        "paragraph": paragraph.number,
        "source": sentence.source,
        "output": sentence.output,
        "operations": operations(sentence),
        "edits": [
            {
                "old": edit.span.of(sentence.source),
                "new": edit.new_text(sentence.source),
                "risk": None if change.risk is None else round(float(change.risk), 4),
                "applied": change.applied,
                "refused_because": change.refused_because,
                "operation": change.operation,
                "group": group,
                "start": edit.span.start,
                "end": edit.span.end,
            }
            for group, change in enumerate(sentence.changes, 1)
            for edit in change.edits
        ],
        "kept_because": paragraph.why_kept(sentence, target),
    }
