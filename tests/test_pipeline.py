"""The Python API with the real models."""

import json
import shutil
from pathlib import Path

import pytest

import ctrlsimp_cli
from ctrlsimp_cli import Block, Options, Simplifier, Span, UsageError, simplify_file
from ctrlsimp_cli.files import sha256_of
from ctrlsimp_cli.pipeline.results import NOT_ENGLISH, TOO_LONG
from ctrlsimp_cli.runtime.model_folder import MANIFEST, RANKER, shipped_folder
from ctrlsimp_cli.words import added_sentences, copy_ratio, words

NOTICE = (Path(__file__).parents[1] / "examples/notice.txt").read_text(encoding="utf-8")
HARD = "The repairs will commence on 3 March and will take approximately two weeks."
LONG = (
    "The heating system in the east wing of the building is more than forty years old, and the "
    "council has agreed to replace all of the pipes and radiators before the end of the year."
)


def test_every_public_name_exists():
    assert all(hasattr(ctrlsimp_cli, name) for name in ctrlsimp_cli.__all__)


def test_hard_words_go_and_facts_stay(simplifier):
    text = simplifier(copy=0.6, split=False).simplify(NOTICE).text
    assert not {"approximately", "prior", "purchase"} & set(text.split())
    flat = " ".join(text.split())
    assert all(fact in flat for fact in ("3 March", "two weeks", "must not", "up to £40"))
    assert text.count("\n\n") == NOTICE.count("\n\n")
    assert text.startswith("Notice to residents\n")


def test_the_ranker_splits_a_long_sentence_and_leaves_a_short_one(simplifier):
    simplify = simplifier(paraphrase=False).simplify
    assert simplify(LONG).text == LONG.replace(", and the", ". The")
    assert simplify("It is old, and it leaks.").text == "It is old, and it leaks."


BURDENED = (
    "The old bridge, which was built by the county in 1820 from local stone, carries the main road "
    "into the town, but the council has closed it to heavy lorries."
)


def test_the_split_preset_takes_cuts_that_the_default_leaves(simplifier):
    source = "If you pay the rent after the fifth day of the month, we add a fee to your next bill."
    assert simplifier(paraphrase=False).simplify(source).text == source
    split = simplifier(paraphrase=False, focus="split").simplify(source).text
    assert split.endswith("month. In that case, we add a fee to your next bill.")


def test_the_delete_preset_shortens_and_does_not_split(simplifier):
    simplify = simplifier(paraphrase=False, split=False, delete=True, focus="delete").simplify
    (sentence,) = simplify(BURDENED).sentences
    assert sentence.output == "The old bridge " + BURDENED.partition("stone, ")[2]
    assert [change.operation for change in sentence.changes] == ["delete"]


@pytest.mark.parametrize("options", [{}, {"focus": "split"}, {"beam": 2, "guards": False}])
def test_no_fact_is_dropped_or_reworded_unless_asked_for(simplifier, options):
    text = simplifier(paraphrase=False, **options).simplify(BURDENED).text
    assert added_sentences(BURDENED, text) > 0
    assert set(words(BURDENED)) - set(words(text)) <= {"which"}


def test_a_moved_clause_is_reworded_too(simplifier):
    source = "In order to assist approximately forty residents, the council repaired the lift."
    text = simplifier(copy=0.6, focus="split").simplify(source).text
    assert text.startswith("The council") and "about forty" in text.partition(". ")[2]


def test_a_model_folder_of_format_1_still_works(tmp_path):
    folder = shutil.copytree(shipped_folder(), tmp_path / "model")
    shutil.copyfile(Path(__file__).parent / "data" / "ranker-format-1.onnx", folder / RANKER)
    manifest = json.loads((folder / MANIFEST).read_text())
    manifest["format_version"], manifest["sha256"][RANKER] = 1, sha256_of(folder / RANKER)
    (folder / MANIFEST).write_text(json.dumps(manifest))
    old = Simplifier(Options(paraphrase=False), device="cpu", model=folder)
    assert old.simplify(LONG).text == LONG.replace(", and the", ". The")


def test_a_condition_listed_under_its_stem_is_not_split(simplifier):
    text = f"We will act if:\n\n- {LONG}"
    assert simplifier(paraphrase=False).simplify(text).text == text


@pytest.mark.parametrize("guards", [True, False])
def test_no_split_adds_no_sentence(simplifier, guards):
    text = NOTICE + "\n" + LONG
    result = simplifier(copy=0.5, split=False, guards=guards).simplify(text)
    assert result.text != text
    assert all(added_sentences(s.source, s.output) <= 0 for s in result.sentences)


def test_a_split_sentence_is_reworded_too(simplifier):
    source = LONG.replace("the council has", "approximately ten owners have")
    (sentence,) = simplifier(copy=0.6).simplify(source).sentences
    assert "years old. About ten owners" in sentence.output


def test_a_lower_copy_keeps_fewer_words(simplifier):
    low, high = (simplifier(copy=c, guards=False).simplify(NOTICE).text for c in (0.5, 1))
    assert copy_ratio(NOTICE, low) < copy_ratio(NOTICE, high) - 0.1


def test_with_everything_off_nothing_changes(simplifier):
    assert simplifier(split=False, paraphrase=False).simplify(NOTICE).text == NOTICE


def test_wrapping_does_not_change_the_wording(simplifier):
    simplify = simplifier().simplify
    wrapped = HARD.replace(" and will", " and\r\nwill")
    assert simplify(wrapped).text.split() == simplify(HARD).text.split() != HARD.split()


def test_a_sentence_does_not_depend_on_its_batch_mates(simplifier):
    simplify = simplifier(guards=False, lines=True).simplify
    together = simplify("\n".join([LONG, HARD, "Retain this notice."] * 2)).text.splitlines()
    assert together[1] == simplify(HARD).text


@pytest.mark.parametrize("count", [100, 3000])
def test_a_sentence_too_long_is_kept_whole_and_reported(simplifier, count):
    streets = ", ".join(f"Mill Lane {number}" for number in range(count))
    long = f"We shall commence work in {streets}."
    first, second = simplifier().simplify(f"{long} {HARD}").sentences
    assert (first.output, first.kept_because) == (long, TOO_LONG)
    assert second.output != HARD


def test_protected_spans_survive_without_guards(simplifier):
    start = HARD.index("commence")
    block = Block(HARD, (Span(start, start + len("commence")),))
    ((sentence,),) = simplifier(copy=0.6, guards=False).simplify_blocks([block])
    assert "commence" in sentence.output
    assert "approximately" not in sentence.output


def test_a_quotation_of_two_sentences_is_left_alone(simplifier):
    quoted = f'The warden wrote, "The gate is shut. {HARD}"'
    assert simplifier(copy=0.6).simplify(quoted).text.endswith(f'"The gate is shut. {HARD}"')


def test_french_is_left_alone_and_reported(simplifier):
    french = "Le chantier commence le 3 mars et nous demandons votre assistance pour les travaux."
    first, second = simplifier().simplify(f"{french}\n\n{HARD}").sentences
    assert (first.output, first.kept_because) == (french, NOT_ENGLISH)
    assert second.kept_because is None


def test_special_tokens_are_text(simplifier):
    text = "Type <s> or </s> and then <mask> to commence the program."
    assert "<s> or </s> and then <mask>" in simplifier().simplify(text).text


def test_abbreviations_end_no_sentence(simplifier):
    text = "Marsh et al. [2011] sent the forms to the Dept. of Agric. & Fish. before the audit."
    assert len(simplifier(paraphrase=False).simplify(text).sentences) == 1


def test_progress_rises_to_one(simplifier):
    shares = []
    simplifier().simplify(NOTICE, shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_simplify_file_keeps_the_encoding_and_the_input(simplifier, tmp_path):
    source, output = tmp_path / "in.txt", tmp_path / "out.txt"
    source.write_text(NOTICE, encoding="utf-16")
    result = simplify_file(source, output, simplifier=simplifier())
    assert output.read_text(encoding="utf-16") == result.text != NOTICE
    with pytest.raises(UsageError, match="overwrite"):
        simplify_file(source, source, simplifier=simplifier())


@pytest.mark.parametrize("copy", [0, -1, 1.5, float("nan")])
def test_a_bad_copy_is_refused(copy):
    with pytest.raises(UsageError):
        Options(copy=copy)
