"""Presets and flags, what they load, and how a deletion is reported."""

import re

import pytest

from ctrlsimp_cli import Change, Edit, Options, Result, SentenceResult, Simplifier, Span, UsageError
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import WIDEST_BEAM
from ctrlsimp_cli.reports.diff import unified_diff, word_diff
from ctrlsimp_cli.reports.summary import summary


@pytest.mark.parametrize(
    ("name", "split", "delete", "focus"),
    [
        ("balanced", True, False, None),
        ("split", True, False, "split"),
        ("delete", False, True, "delete"),
        ("paraphrase", False, False, None),
    ],
)
def test_presets(name, split, delete, focus):
    assert Options.preset(name) == Options(split=split, delete=delete, focus=focus)


def test_an_override_beats_the_preset_and_does_not_change_it():
    assert Options.preset("delete", split=True, copy=None) == Options(
        delete=True, focus="delete", copy=None
    )
    assert not Options.preset("delete").split


@pytest.mark.parametrize(
    "fields",
    [
        {"beam": 0},
        {"beam": WIDEST_BEAM + 1},
        {"beam": 2.0},
        {"splitter": ""},
        {"focus": "copy"},
        {"risk": "all"},
    ],
)
def test_a_wrong_value_is_named(fields):
    ((name, value),) = fields.items()
    with pytest.raises(UsageError, match=f"{name} must be .*, not {re.escape(repr(value))}"):
        Options(**fields)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--no-paraphrase", Options(paraphrase=False, lines=True)),
        ("--preset delete", Options.preset("delete", lines=True)),
        (
            "--split --no-delete --preset delete --copy auto --beam 2",
            Options(focus="delete", copy=None, beam=2, lines=True),
        ),
        (
            "--preset split --no-split --delete --no-guards",
            Options(focus="split", split=False, delete=True, guards=False, lines=True),
        ),
    ],
)
def test_flags_beat_the_preset_in_any_order(command, tmp_path, flags, expected):
    (tmp_path / "rows.tsv").write_text("Work will commence.\tWork will start.\n")
    result = command("ctrlsimp-model", "eval", tmp_path / "rows.tsv", *flags.split())
    assert str(expected) in result.stdout.decode()


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        ("--preset most", 2, "--preset must be balanced, light, max, split, delete or paraphrase"),
        ("--beam 0", 2, f"--beam must be a whole number from 1 to {WIDEST_BEAM}"),
        ("--splitter neural", 2, "--splitter must be rules or dissim"),
        ("--dissim-jar a.jar", 2, "--dissim-jar is only for --splitter dissim"),
        ("--splitter dissim", 2, "needs DisSim's jar"),
        ("--splitter dissim --dissim-jar a.jar", 3, "a.jar: No such file"),
    ],
)
@pytest.mark.parametrize("program", ["ctrlsimp", "ctrlsimp-model eval"])
def test_a_wrong_flag_gets_one_line(command, tmp_path, program, flags, code, message):
    (tmp_path / "rows.txt").write_text("Work will commence.\tWork will start.\n")
    arguments = f"{program} rows.txt {flags}".split()
    result = command(*arguments, cwd=tmp_path, CTRLSIMP_DISSIM_JAR="")
    (line,) = result.stderr.decode().splitlines()
    assert message in line
    assert (result.returncode, result.stdout) == (code, b"")


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, "parser"),
        ({"paraphrase": True}, "parser paraphraser"),
        ({"focus": "split"}, "parser paraphraser"),
        ({"beam": 2}, "parser paraphraser"),
        ({"splitter": "dissim", "paraphrase": True}, "dissim parser paraphraser"),
    ],
)
def test_load_takes_what_the_options_need(monkeypatch, fields, expected):
    loaded = []
    for name in ("dissim", "parser", "paraphraser"):
        monkeypatch.setattr(Models, name, property(lambda _, name=name: loaded.append(name)))
    Simplifier(Options(**{"paraphrase": False} | fields), device="cpu").load()
    assert loaded == expected.split()


SOURCE = "Ann, a vet, ran, but Bo hid."
DROP = Edit(Span(3, 11), ())
CUT = Edit(Span(15, 20), (". But",))
REWORD = Edit(Span(24, 27), ("left",))


def sentence(*changes):
    return SentenceResult(Span(0, len(SOURCE)), SOURCE, changes)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([Change("split", (CUT,))], "1 split; rewordings: 0 made, 0 refused"),
        ([Change("delete", (DROP,))], "0 split, 1 shortened; rewordings: 0 made, 0 refused"),
        ([Change("delete", (DROP, CUT))], "1 split, 1 shortened; rewordings: 0 made, 0 refused"),
        (
            [Change("delete", (DROP,), "a reason"), Change("paraphrase", (REWORD,))],
            "0 split; rewordings: 1 made, 0 refused",
        ),
        ([Change("paraphrase", (REWORD,), "a reason")], "0 split; rewordings: 0 made, 1 refused"),
    ],
)
def test_the_summary_counts_each_operation_apart(changes, expected):
    assert expected in summary([sentence(*changes)])


def test_both_diffs_show_a_deletion():
    shortened = sentence(Change("delete", (DROP,)))
    result = Result(SOURCE, shortened.output, (shortened,))
    assert [text.plain for text in word_diff(result)] == ["Ann[-, a vet,-] ran, but Bo hid."]
    assert "\n+Ann ran, but Bo hid.\n" in unified_diff(result, "a.txt")
