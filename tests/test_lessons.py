"""What the paraphraser is shown in training."""

import random

import pytest

from ctrlsimp_cli import Edit, FileError, Span
from ctrlsimp_cli.runtime.base_model import fetch_base
from ctrlsimp_cli.runtime.model_folder import BART_BASE
from ctrlsimp_cli.runtime.tokens import load_tokenizer
from ctrlsimp_cli.training.augmentation import augment
from ctrlsimp_cli.training.examples import IGNORED, make_examples
from ctrlsimp_cli.training.lessons import divide_lessons, make_lessons
from ctrlsimp_cli.training.pairs import Corpus, Judged, Pair, read_corpus, read_judged

SOURCE = "Staff subsequently reported the fault."
LATER, CAUSED = Edit(Span(6, 18), ("later",)), Edit(Span(19, 27), ("caused",))


@pytest.fixture(scope="module")
def lessons():
    return make_lessons([], [Judged(SOURCE, (LATER,), (CAUSED,))] * 200, random.Random(0))


def test_judged_edits_are_gathered_by_sentence(tmp_path):
    rows = [
        f"{SOURCE}\t6\t18\tlater\tgood",
        "It is fine.\t0\t0\t\tgood",
        "",
        f"{SOURCE}\t6\t18\tthen\tgood",
        f"{SOURCE}\t19\t27\tcaused\twrong",
    ]
    (tmp_path / "edits.tsv").write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    assert read_judged(tmp_path / "edits.tsv") == [
        Judged(SOURCE, (LATER,), (CAUSED,)),
        Judged("It is fine.", ()),
    ]


@pytest.mark.parametrize(
    "row", ["Hi.\t0\t9\tx\tgood", "Hi.\t0\t1\tx\tfine", "Hi.\ta\t1\tx\tgood", "Hi."]
)
def test_a_bad_row_of_edits_is_named(tmp_path, row):
    (tmp_path / "edits.tsv").write_text(f"Hi.\t0\t2\tHello\tgood\n{row}\n")
    with pytest.raises(FileError, match=r"edits\.tsv:2: expected"):
        read_judged(tmp_path / "edits.tsv")


def test_the_bleu_filter_drops_copies_and_strangers(tmp_path):
    source = "The tenant must pay the rent prior to the first day of the month."
    rewrite = source.replace("prior to", "before")
    rows = (f"{source}\t{other}\n" for other in (source, rewrite, "Owls hunt at night."))
    (tmp_path / "pairs.tsv").write_text("".join(rows))
    corpus = read_corpus(tmp_path / "pairs.tsv", None, None, bleu_filter=True)
    assert corpus.pairs == [(source, rewrite)]


def test_a_bad_edit_is_marked_where_it_leaves_the_rewrite(lessons):
    tokenizer = load_tokenizer(fetch_base(BART_BASE) / "tokenizer.json")
    (example,) = make_examples([next(one for one in lessons if "later" in one.rewrite)], tokenizer)
    turnings = zip(example.target, example.unlikely, strict=True)
    spelt = [tokenizer.decode(list(pair)) for pair in turnings if pair[1] != IGNORED]
    assert spelt == [" reported caused"]


def test_words_under_the_gate_are_kept(lessons):
    gated = [lesson for lesson in lessons if lesson.keep]
    assert gated
    for lesson in gated:
        assert "subsequently" in lesson.keep.of(SOURCE)
        assert lesson.rewrite == SOURCE
        assert "Staff later reported the fault." in lesson.mistakes


def test_a_made_up_word_is_kept(lessons):
    made_up = [lesson for lesson in lessons if lesson.source != SOURCE]
    assert made_up
    assert all(lesson.rewrite == lesson.source for lesson in made_up)


def test_no_held_out_rewrite_is_trained_on():
    pairs = [Pair(f"Source {n}.", f"Rewrite {n}.") for n in range(50)]
    augmented = [Pair("Candidate.", pair.rewrite) for pair in pairs]
    lessons, aside = divide_lessons(Corpus(pairs, augmented=augmented), 320, random.Random(0))
    assert (len(lessons), len(aside)) == (90, 5)
    assert not {lesson.rewrite for lesson in lessons} & {lesson.rewrite for lesson in aside}


@pytest.mark.slow
def test_augmentation_takes_candidates_of_the_shape_of_the_rewrite(parser):
    source = "The clinic will commence repairs in May, and the staff will be away."
    rewrite = "The clinic will start repairs in May. The staff will be away."
    others = ["Work starts. Staff leave.", rewrite.replace("in May.", "soon. That is in May.")]
    pairs = [Pair(source, text) for text in (rewrite, *others)]
    assert augment(pairs, parser, lambda share: None) == [
        ("The clinic will commence repairs in May. The staff will be away.", rewrite)
    ]
