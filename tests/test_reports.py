"""The diffs and the JSON report, as views of results that are made by hand."""

import json
import shutil
import subprocess
from dataclasses import replace
from io import BytesIO

import pytest
from docx_builder import build, p
from hypothesis import given
from hypothesis import strategies as st
from made_results import SETTINGS, edit, file_of, run_of, sentence

from ctrlsimp_cli import Edit, Result, Span
from ctrlsimp_cli.differences import differences, word_edits
from ctrlsimp_cli.documents.formats import load_stream, open_document
from ctrlsimp_cli.documents.text_file import decode
from ctrlsimp_cli.edits import apply_edits
from ctrlsimp_cli.reports.diff import marked, patch_bytes, placed_word_diff, unified_diff
from ctrlsimp_cli.reports.json_report import json_report
from ctrlsimp_cli.reports.marks import segments

needs_patch = pytest.mark.skipif(not shutil.which("patch"), reason="patch is not installed")
texts = st.text("ab .,’-", max_size=30)


def opened(data, kind, target=None):
    return open_document(load_stream(BytesIO(data), "name", kind), target or kind)


@pytest.mark.parametrize(
    ("kind", "text", "lines"),
    [
        ("txt", "Title\n\nPay it now.\n\n\n  * Keep it.\n  * Sign it.", [3, 6, 7]),
        ("txt", "\ufeffPay it now.\r\n\r\nKeep it.\r\rSign it.", [1, 3, 5]),
        ("md", "---\na: b\n---\n# Title\n\nPay it\nnow.\n\n```\nx\n```\n> Keep it.\n", [6, 12]),
        ("md", "| a | b |\r\n| - | - |\r\n| Pay it. | Keep it. |\r\n\r\n- Sign it.", [3, 3, 5]),
        ("html", "<h1>A</h1>\n<p>\n\n  Pay it.</p><div><!--\n\n-->\n<b>Keep</b> it.</div>", [4, 7]),
    ],
)
def test_each_block_knows_its_line(kind, text, lines):
    assert opened(text.encode(), kind).line_numbers() == lines
    assert opened(text.encode(), kind, "txt").line_numbers() == lines


def test_a_word_file_has_no_lines():
    assert opened(build(p("Pay it now.")), "docx").line_numbers() is None


@pytest.mark.parametrize(
    ("changes", "shown"),
    [
        ([("ran", "went")], "Ann [-ran-]{+went+}, and the dog hid."),
        ([(", and t", ". T")], "Ann ran[-, and the-]{+. The+} dog hid."),
        ([(", and ", ". "), ("t", "T")], "Ann ran[-, and the-]{+. The+} dog hid."),
        ([("dog", "old dog")], "Ann ran, and the {+old +}dog hid."),
        ([(" and", "")], "Ann ran,[- and-] the dog hid."),
    ],
)
def test_marks_hold_whole_words(changes, shown):
    source = "Ann ran, and the dog hid."
    assert marked(segments(source, [edit(source, *change) for change in changes])).plain == shown


@given(texts, st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), texts), max_size=5))
def test_segments_add_up_to_the_source_and_the_output(source, steps):
    edits, end = [], 0
    for gap, length, new in steps:
        if (end := end + gap + length) <= len(source):
            edits.append(Edit(Span(end - length, end), (new,)))
    parts = segments(source, edits)
    assert "".join(part.old for part in parts) == source
    assert "".join(part.new for part in parts) == apply_edits(source, edits)


@given(texts, texts, st.integers(1, 20))
def test_word_edits_turn_one_text_into_the_other(old, new, times):
    assert apply_edits(old * times, word_edits(old * times, new * times)) == new * times


def test_the_lines_of_a_long_text_stay_matched_as_it_shrinks():
    old = [line for n in range(2000) for line in (f"hard {n}", f"text {n}", "", f"same {n}", "")]
    new = [line.replace("hard", "easy") for line in old if not line.startswith("text")]
    assert [(a.length, b.length) for a, b in differences(old, new)] == [(2, 1)] * 2000


def test_the_word_diff_says_where_each_change_is():
    file = file_of("a\x1b.txt", sentence("It stays."), sentence("We commence.", ("commence", "go")))
    shown = [text.plain for text in placed_word_diff(file)]
    assert shown == ["a\\x1b.txt:3\nWe [-commence-]{+go+}."]


def test_a_unified_diff_has_three_lines_of_context():
    old = "".join(f"{n}\n" for n in range(1, 21))
    diff = unified_diff(Result(old, old.replace("\n2\n", "\nx\ny\n").replace("15", "z"), ()), "a")
    assert [line for line in diff.splitlines() if "@" in line] == [
        "@@ -1,5 +1,6 @@",
        "@@ -12,7 +13,7 @@",
    ]
    assert unified_diff(Result(old, old, ()), "a") == ""


@needs_patch
@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", b"We commence."),
        ("my notes/a b.md", b"\xef\xbb\xbfWe commence.\r\n\r\nSame.\r\n"),
        ("café.txt", "Same.\nWe commence at the café for £3.\n".encode("cp1252")),
        ("mac.txt", b"Same.\rWe commence.\r"),
        ('odd\t"name"\\\n.txt ', b"-- a\n++ b\n@@ c\n\\ We commence.\n\x0c\n"),
        ("long.txt", b"".join(b"%d commence\n" % n + b"\n" * (n % 9) for n in range(300))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_patch_applies_the_diff(tmp_path, monkeypatch, name, data):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    source = decode(data, name)
    result = Result(source.text, source.text.replace("commence", "start\nnow"), ())
    diff = patch_bytes(result, source, str(path))
    subprocess.run(["patch", "-p0", "--batch", "--fuzz=0"], input=diff, check=True)
    assert path.read_bytes() == data.replace(b"commence", b"start\nnow")


def test_the_json_report_of_version_1():
    rival = {"risk": 0.5, "refused_because": "it lost"}
    changed = sentence(
        "We commence.", ("commence", "go", {"risk": 0.02}), ("commence", "do", rival)
    )
    report = json.loads(json_report(run_of(file_of("a.txt", changed), failures=[("b", "b: bad")])))
    assert report.pop("settings").items() >= {"model": SETTINGS.model, "device": "cpu"}.items()
    shared = {"old": "commence", "operation": "paraphrase", "start": 3, "end": 11}
    made = {"new": "go", "risk": 0.02, "applied": True, "refused_because": None, "group": 1}
    ungraded = {"grade_before": None, "grade_after": None, "above_grade": False}
    assert report == {
        "version": 1,
        "failures": [{"path": "b", "error": "b: bad"}],
        "files": [
            {
                "path": "a.txt",
                "before": {"words": 2, "sentences": 1, "grade": 2.9},
                "after": {"words": 2, "sentences": 1, "grade": -3.0},
                "paragraphs": [{"number": 1, "line": 1} | ungraded],
                "sentences": [
                    {
                        "paragraph": 1,
                        "source": "We commence.",
                        "output": "We go.",
                        "operations": ["paraphrase"],
                        "edits": [
                            shared | made,
                            shared | rival | {"new": "do", "applied": False, "group": 2},
                        ],
                        "kept_because": None,
                    }
                ],
            }
        ],
    }


def test_every_sentence_that_is_left_alone_has_a_reason():
    hard = "Municipalities necessitate documentation."
    file = file_of(
        "a.txt",
        sentence(hard, kept_because="it is odd"),
        sentence(hard, ("necessitate", "need", {"refused_because": "it is risky"})),
        sentence(hard),
        sentence("We go."),
    )
    report = json.loads(json_report(run_of(file, settings=replace(SETTINGS, grade=8))))
    assert [one["kept_because"] for one in report["files"][0]["sentences"]] == [
        "it is odd",
        "every proposed change was refused",
        "no change was proposed",
        "its paragraph already meets the grade",
    ]
