"""The levers on the paraphraser: the copy control, the gate and the limits on a rewrite."""

import json
import shutil
from statistics import fmean

import numpy as np
import pytest

from ctrlsimp_cli import Block, Edit, Options, Simplifier, Span
from ctrlsimp_cli.documents.corpus import read_rows
from ctrlsimp_cli.guards.shape import misshapes
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.steering import Steering
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.runtime.model_folder import CALIBRATION, MANIFEST, shipped_folder
from ctrlsimp_cli.runtime.tokens import END
from ctrlsimp_cli.words import added_sentences, copy_ratio

HARD = [
    "Residents must obtain sufficient insurance prior to the commencement of the works.",
    "The physician subsequently prescribed an additional medication for the infection.",
    "Employees are required to notify their supervisor of any modifications to the schedule.",
    "The committee demonstrated considerable reluctance to purchase the adjacent land.",
]


@pytest.fixture(scope="module")
def models():
    return Models(device="cpu")


@pytest.mark.parametrize("copy", [0.6, 0.75, 0.9])
def test_the_share_of_words_kept_is_the_one_asked_for(simplifier, shared, copy):
    sources = [row[0] for row in read_rows(shared("data/eval/turk-dev.tsv"))[::25]]
    unguarded = simplifier(copy=copy, split=False, guards=False, lines=True)
    outputs = unguarded.simplify("\n".join(sources)).text.split("\n")
    assert fmean(map(copy_ratio, sources, outputs)) == pytest.approx(copy, abs=0.07)
    assert max(map(added_sentences, sources, outputs)) <= 0


@pytest.mark.parametrize("beam", [1, 2])
def test_a_lower_copy_ratio_changes_more(simplifier, beam):
    def kept(copy):
        result = simplifier(copy=copy, split=False, guards=False, beam=beam).simplify(text)
        return copy_ratio(text, result.text)

    text = "\n\n".join(HARD)
    assert kept(0.75) < kept(0.95) < kept(1.0)


def test_the_gate_keeps_a_word_and_lets_the_others_change(models):
    controls = models.calibration.controls_for(None)
    words = ["sufficient", "subsequently", "modifications", "purchase"]
    starts = map(str.index, HARD, words)
    keeps = [[Span(start, start + len(word))] for start, word in zip(starts, words, strict=True)]
    free = models.paraphraser.rewrite(HARD, controls)
    gated = models.paraphraser.rewrite(HARD, controls, keeps=keeps)
    assert not any(map(str.__contains__, free, words))
    assert all(map(str.__contains__, gated, words))
    assert not set(gated) & set(HARD)


def test_the_pipeline_sets_the_gate_on_protected_text(simplifier):
    block = Block(HARD[1], (Span(14, 26),))
    ((sentence,),) = simplifier(copy=None, guards=False).simplify_blocks([block])
    assert "subsequently" in sentence.output
    assert sentence.edits
    assert all(change.applied for change in sentence.changes)


@pytest.mark.parametrize(
    ("boldness", "expected"), [(2, [0, -2, 0, 0, 0, 0]), (-2, [2, 2, 2, 2, 2, 2])]
)
def test_boldness_spares_names_numbers_marks_and_the_gate(models, boldness, expected):
    tokenizer = models.paraphraser._network.tokenizer
    source = tokenizer.encode("We paid Ann 40 pounds.").ids
    gate = np.zeros((1, len(source)), np.float32)
    gate[0, 5] = 1
    steering = Steering([source], gate, boldness, tokenizer)
    last, rows = np.array([END, *source[1:-2]]), np.zeros(6, np.int64)
    bias = steering.bias(rows, last, np.array([[token, 9000] for token in source[1:-1]]))
    assert bias.T.tolist() == [expected, [0] * 6]


def edit(source, old, new, start=0):
    start = source.index(old, start)
    return Edit(Span(start, start + len(old)), (new,))


def test_an_edit_may_repeat_a_phrase_only_where_the_source_repeats_itself():
    source = "Hypertension is common, and hypertension can cause strokes."
    first = edit(source, "Hypertension", "High blood pressure")
    assert misshapes(source, [first], [edit(source, "hypertension", "high blood pressure")]) is None
    other = edit(source, "strokes", "high blood pressure")
    assert misshapes(source, [], [other]) is None
    assert misshapes(source, [first], [other]) == "it repeats a phrase"


def test_the_length_stays_near_that_of_the_candidate():
    source = "In the event that it rains, we will move the fair from the green to the hall."
    assert misshapes(source, [], [edit(source, "In the event that", "If")]) is None
    cut = edit(source, " from the green to the hall", "")
    assert misshapes(source, [], [cut]) == "it changes the length too much"


def test_light_is_surer_and_max_is_bolder(models, simplifier):
    assert models.lexicon_for("least") < models.lexicon < models.lexicon_for("most")
    text = "\n\n".join(HARD)
    light, most = (
        copy_ratio(text, simplifier(**vars(Options.preset(name))).simplify(text).text)
        for name in ("light", "max")
    )
    assert most < light < 1


def test_light_splits_only_long_sentences(simplifier):
    short = "The clinic will open its new wing in May, but the car park will stay shut until June."
    long = short.replace("in May", "for children and their families early in the month of May")

    def added(text, **options):
        splitter = simplifier(paraphrase=False, focus="split", **options)
        return added_sentences(text, splitter.simplify(text).text)

    assert [added(short), added(short, risk="least"), added(long, risk="least")] == [1, 0, 1]


def test_a_model_without_a_calibration_gets_the_copy_ratio_as_it_is(tmp_path):
    folder = shutil.copytree(shipped_folder(), tmp_path / "model")
    manifest = json.loads((folder / MANIFEST).read_text())
    del manifest["sha256"][CALIBRATION]
    (folder / MANIFEST).write_text(json.dumps(manifest | {"format_version": 2}))
    assert Models(model=folder).calibration.controls_for(0.6) == Controls(0.6, 0.95, 0)
    assert "before" in Simplifier(model=folder, device="cpu").simplify(HARD[0]).text
