import re

import pytest

from ctrlsimp_cli.documents.corpus import read_lines, read_rows
from ctrlsimp_cli.evaluation.sari import corpus_sari, paper_sari
from ctrlsimp_cli.evaluation.scores import paper_row, score
from ctrlsimp_cli.readability import syllables


@pytest.mark.parametrize(
    ("corpus", "system", "published"),
    [
        ("asset", None, "20.73"),
        ("turk", None, "26.29"),
        ("hsplit", None, "30.4"),
        ("asset", "access", "40.13"),
        ("turk", "access", "41.38"),
        ("asset", "muss", "44.90"),
        ("turk", "muss", "41.10"),
        ("asset", "gpt35", "47.82"),
        ("turk", "gpt35", "41.23"),
        ("hsplit", "dissim", "44.4"),
    ],
)
def test_sari_reproduces_the_figures_of_easse(shared, corpus, system, published):
    rows = read_rows(shared(f"data/eval/{corpus}-test.tsv"))
    outputs = read_lines(shared(f"data/peers/{system}.txt")) if system else [r[0] for r in rows]
    decimals = len(published.split(".")[1])
    assert f"{score(rows, outputs)['SARI']:.{decimals}f}" == published


def test_sari_worked_by_hand():
    # Only unigrams are kept. The output keeps "a" and "c", the reference "a": F1 = 2/3.
    # It deletes b, "a b", "b c" and "a b c"; the reference deletes c as well.
    sari = corpus_sari(["a b c"], ["a x c"], [["a x y"]])
    assert sari.keep == pytest.approx(100 * (2 / 3) / 4)
    assert sari.delete == pytest.approx(100 * (2 / 3 + 1 + 1) / 4)
    assert sari.add == pytest.approx(100 * (2 / 3 + 1 / 2) / 4)


@pytest.mark.parametrize(("corpus", "published"), [("turk", 25.9), ("asset", 20.5)])
def test_the_variant_gives_a_copy_the_score_that_the_paper_does(shared, corpus, published):
    rows = read_rows(shared(f"data/eval/{corpus}-test.tsv"))
    assert round(paper_row(rows, [row[0] for row in rows])["paper SARI"], 1) == published


def test_the_variant_takes_precision_and_sees_no_addition_in_a_gap():
    # All that the output deletes, the reference deletes too. There is no 4-gram.
    assert paper_sari(["a b c"], ["a c"], [["a"]]).delete == pytest.approx(75)
    assert paper_sari(["a b c"], ["a c"], [["a c"]]).add == 0
    assert corpus_sari(["a b c"], ["a c"], [["a c"]]).add == pytest.approx(25)


def test_the_statistics_worked_out():
    rows = [["We ran and we hid.", "-"], ["Go home now please.", "-"]]
    found = paper_row(rows, ["We ran. They hid.", "Go home now please."])
    expected = {"SLen": 8 / 3, "OLen": 4, "CR": 0.9, "%split": 50, "%new": 12.5, "%eq": 50}
    expected["FK"] = 0.39 * 8 / 3 + 11.8 - 15.59
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert 50 < found["self-BLEU"] < 75


def test_syllables():
    words = "the made asked while table places wanted being media nation actual information"
    assert list(map(syllables, words.split())) == [1, 1, 1, 1, 2, 2, 2, 2, 3, 2, 3, 4]


def test_eval_scores_us_above_a_copy(command, tmp_path):
    source = "The repairs will commence in approximately two weeks."
    (tmp_path / "rows.tsv").write_text(f"{source}\tThe repairs will start in about two weeks.\n")
    (tmp_path / "copy.txt").write_text(source + "\n")

    def sari(*flags):
        shown = command("ctrlsimp-model", "eval", "rows.tsv", *flags, cwd=tmp_path).stdout
        return float(re.search(rb"SARI +([\d.]+)", shown)[1])

    assert sari("--copy", "0.6") > sari("--outputs", "copy.txt") + 20


@pytest.mark.parametrize(
    ("rows", "message"), [("a\tb\nc\n", "rows.tsv:2: expected"), ("a\tb\nc\td\n", "1 lines for")]
)
def test_eval_names_a_bad_file(command, tmp_path, rows, message):
    (tmp_path / "rows.tsv").write_text(rows)
    (tmp_path / "out.txt").write_text("a\n")
    result = command("ctrlsimp-model", "eval", "rows.tsv", "--outputs", "out.txt", cwd=tmp_path)
    assert result.returncode == 3
    assert message in result.stderr.decode()
