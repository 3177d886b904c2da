"""--grade, and --check as a gate."""

import json

import pytest
from made_results import sentence

from ctrlsimp_cli import Block, Options
from ctrlsimp_cli.pipeline.grade import aim, paragraph_grade

EASY = "We commence work soon. It will not take long. You can stay at home. Call us if you need to."
HARD = (
    "The municipality will commence the comprehensive rehabilitation of the residential "
    "infrastructure as soon as the necessary authorisation is obtained from the ministry."
)
LADDER = [Options.preset(name) for name in ("light", "balanced", "max")]


@pytest.mark.parametrize(("target", "rung"), [(20, None), (9, 0), (4, 1), (0, 1)])
def test_a_paragraph_takes_the_lightest_setting_that_reaches_the_grade(target, rung):
    source = "The doctor will definitely come eventually."
    rewrites = ["surely come finally", "come", "arrive"]
    rungs = [sentence(source, ("definitely come eventually", new)) for new in rewrites]

    def attempt(options, wanted):
        return [[rungs[LADDER.index(options)] if options in LADDER else sentence(source)]]

    assert aim([Block(source)], target, LADDER, attempt) == [
        [sentence(source) if rung is None else rungs[rung]]
    ]


def test_easy_paragraphs_stay_and_those_out_of_reach_are_named(command, tmp_path):
    (tmp_path / "a.md").write_text(f"{EASY}\n\n{HARD}\n")
    result = command("ctrlsimp", "a.md", "--grade", "6", "--report", "r.json", cwd=tmp_path)
    easy, hard = result.stdout.decode().split("\n\n")
    assert easy == EASY
    assert "commence" not in hard
    assert f"a.md:3: grade {paragraph_grade(HARD)} -> ".encode() in result.stderr
    (file,) = json.loads((tmp_path / "r.json").read_bytes())["files"]
    assert [paragraph["above_grade"] for paragraph in file["paragraphs"]] == [False, True]


def test_the_gate_lists_hard_paragraphs_and_loads_no_model(command, tmp_path):
    (tmp_path / "a.md").write_text(f"# Rehabilitation\n\n{EASY}\n\nUnquestionably so.\n\n{HARD}\n")
    arguments = ("ctrlsimp", ".", "--check", "--grade")
    result = command(*arguments, "9", cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    assert (result.returncode, result.stdout) == (
        1,
        b"a.md:7: grade %.1f\n" % paragraph_grade(HARD),
    )
    assert b" spacy\n" not in result.stderr
    assert b" onnxruntime\n" not in result.stderr
    assert command(*arguments, "30", cwd=tmp_path).returncode == 0


def test_markup_and_list_items_do_not_move_the_grade(command, tmp_path):
    marked = HARD.replace("municipality", "[**municipality**](https://example.org/a.b.c)")
    (tmp_path / "a.md").write_text(f"## Packing\n\n- warm socks\n- a torch\n\n{marked}\n")
    result = command("ctrlsimp", "a.md", "--check", "--grade", "9", cwd=tmp_path)
    assert result.stdout == b"a.md:6: grade %.1f\n" % paragraph_grade(HARD)


def test_a_baseline_gates_only_new_text(command, tmp_path):
    (tmp_path / "ctrlsimp.toml").write_text('grade = 9\nbaseline = "known.json"\n')
    page = tmp_path / "a.md"
    page.write_text(HARD)
    assert command("ctrlsimp", page, "--check").returncode == 3
    assert command("ctrlsimp", page, "--check", "--update-baseline").returncode == 0
    moved = HARD.replace(" as soon", "\nas soon")
    page.write_text(f"{EASY}\n\n{moved}\n")
    assert command("ctrlsimp", page, "--check").returncode == 0
    page.write_text(f"{moved}\n\n{HARD.replace('ministry', 'authorities')}\n")
    result = command("ctrlsimp", "a.md", "--check", cwd=tmp_path)
    assert (result.returncode, result.stdout[:7], result.stdout.count(b"\n")) == (1, b"a.md:4:", 1)
