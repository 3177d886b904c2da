"""The verifier, the fixed checks around it, and the dial."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from made_results import edit, sentence
from safetensors.torch import load_file

from ctrlsimp_cli import Options, Simplifier
from ctrlsimp_cli.guards.checks import breaks_a_rule
from ctrlsimp_cli.guards.force import shifts_force
from ctrlsimp_cli.guards.grammar import new_fault
from ctrlsimp_cli.guards.reading import lay_out
from ctrlsimp_cli.guards.splits import changes_more_than_the_joint
from ctrlsimp_cli.guards.verifier import Version, read
from ctrlsimp_cli.paraphrasing.proposals import Proposal
from ctrlsimp_cli.pipeline.allowance import Allowance
from ctrlsimp_cli.pipeline.consistency import harmonise
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.results import RIVAL, TOO_RISKY
from ctrlsimp_cli.runtime.base_model import fetch_base
from ctrlsimp_cli.runtime.devices import Device
from ctrlsimp_cli.runtime.model_folder import ADAPTER, MANIFEST, READER, shipped_folder
from ctrlsimp_cli.runtime.reader import Reader
from ctrlsimp_cli.training.verifier import reader as in_torch

SOURCES = ["The tenant shall furnish the keys prior to noon.", "It rained, but we left."]
VERSIONS = [
    [Version(SOURCES[0].replace("prior to", new)) for new in ("before", "after", "before of")],
    [Version("It rained. But we left.", is_split=True)],
]


@pytest.fixture(scope="module")
def models():
    return Models(device="cpu")


@pytest.mark.parametrize(
    ("source", "old", "new", "force"),
    [
        ("You shall pay.", "shall", "must", None),
        ("You are obliged to pay.", "are obliged to", "have to", None),
        ("You must pay.", "must", "should", "a duty"),
        ("You are asked to pay.", "are asked to", "must", "a duty"),
        ("You should rest.", "should", "will", "advice"),
        ("It may hurt.", "may hurt", "hurts", "a permission or a hedge"),
        ("You are permitted to go.", "are permitted to", "can", None),
        ("It is likely to fail.", "is likely to", "will", "a hedge"),
        ("It usually works.", "usually", "always", "how often"),
        ("Pay within 30 days.", "within", "in", "an upper limit"),
        ("Stay within the grounds.", "within", "inside", None),
        ("Give at least ten.", "at least", "about", "a lower limit"),
        ("Give no fewer than ten.", "no fewer", "fewer", "a negation"),
        ("It is insufficient.", "insufficient", "not enough", None),
        ("It is sufficient.", "sufficient", "not enough", "a negation"),
        ("It is unsafe.", "unsafe", "safe", "a negation"),
        ("He fails to pay.", "fails to pay", "pays", "a denial"),
        ("He fails to pay.", "fails to", "does not", None),
        ("It includes tax.", "includes", "does not have", "a negation"),
        ("Pay within a calendar month.", "within", "in", "an upper limit"),
        ("Call in the event that it leaks.", "in the event that", "if", None),
        ("Stay provided that you pay.", "provided that", "and", "a condition"),
        ("Stay unless it leaks.", "unless", "while", "an exception"),
        ("It is solely for staff.", "solely", "meant", "a limit"),
        ("The proof is therefore weak.", "is therefore", "is", "an inference"),
        ("Consequently, we left.", "Consequently,", "So", None),
        ("He allegedly stole it.", "allegedly stole", "stole", "who says it"),
    ],
)
def test_words_may_change_but_not_their_force(source, old, new, force):
    assert shifts_force(source, [edit(source, old, new)]) == (force and f"it changes {force}")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("Ask whether the office is open.", None),
        ("The fee is due, whether you own or rent.", "it changes a condition"),
        ("Whether you own or rent, the fee is due.", "it changes a condition"),
    ],
)
def test_whether_becomes_if_only_in_a_question(parse, source, reason):
    old = "whether" if "whether" in source else "Whether"
    assert breaks_a_rule(parse(source), Proposal((edit(source, old, "if"),), True), ()) == reason


@pytest.mark.parametrize(
    ("source", "old", "new", "reason"),
    [
        ("It causes severe pain.", "severe pain", "pain", "it drops a word"),
        ("She has hypothyroidism.", "hypothyroidism", "low sugar", "it rewords a technical term"),
        ("We made a decision.", "made a decision", "decided", None),
    ],
)
def test_no_word_vanishes_or_blurs(models, parse, source, old, new, reason):
    assert models.vocabulary.loses_a_word(parse(source), [edit(source, old, new)]) == reason


@pytest.mark.parametrize(
    ("old", "new", "is_easier"),
    [("purchase", "buy", True), ("buy", "purchase", False), ("cease", "stop", True)],
)
def test_new_words_must_be_shorter_or_more_common(models, old, new, is_easier):
    assert models.vocabulary.is_easier(old, [edit(old, old, new)]) == is_easier


@pytest.mark.parametrize(
    ("split", "is_refused"),
    [
        ("Rents rose by 5%. This led some tenants not to renew.", False),
        ("Rents rose by 5%. This led tenants not to renew.", True),
        ("Rents rose by 5%. This led some tenants to renew.", True),
        ("Rents rose by 6%. This led some tenants not to renew.", True),
        ("Rents rose by 5%. This led some angry tenants not to renew.", True),
    ],
)
def test_a_neural_split_may_change_only_its_joint(split, is_refused):
    source = "Rents rose by 5%, leading some tenants not to renew."
    assert changes_more_than_the_joint(source, split) == is_refused


@pytest.fixture(scope="module")
def torch_logits(models):
    network = in_torch.Reader(fetch_base(models.folder.base)).eval()
    network.load_state_dict(load_file(models.folder.file(READER)), strict=False)
    encode = models.reader.tokenizer.encode
    rows = [
        row
        for source, own in zip(SOURCES, VERSIONS, strict=True)
        for row in lay_out(encode(source).ids, [encode(version.text).ids for version in own])
    ]
    with torch.no_grad():
        return network.read(rows).flatten(1).numpy()


@pytest.mark.parametrize(
    ("kind", "precision", "tolerance"),
    [
        ("cpu", "fp32", 1e-3),
        ("cpu", "fp16", 0.1),
        ("cpu", "int8", 1.0),
        pytest.param("cuda", "fp16", 0.2, marks=pytest.mark.cuda),
    ],
)
def test_onnx_gives_the_logits_of_torch(request, models, torch_logits, kind, precision, tolerance):
    device = request.getfixturevalue("cuda") if kind == "cuda" else Device(kind, precision)
    logits = read(Reader(models.folder, device), SOURCES, VERSIONS, threads=1)
    assert np.abs(logits - torch_logits).max() < tolerance


def test_each_edit_has_a_verdict_of_its_own(models):
    (good, wrong, clumsy), _ = models.verifier.judge(SOURCES, VERSIONS)
    assert good.risk < 0.1 < min(wrong.risk, clumsy.risk)
    assert wrong.wrong > wrong.awkward and clumsy.awkward > wrong.awkward
    ((alone,),) = models.verifier.judge(SOURCES[:1], [VERSIONS[0][:1]])
    assert alone.risk == pytest.approx(good.risk, abs=0.01)


def test_a_sentence_that_the_verifier_cannot_read_is_not_vouched_for(models):
    source = f"See {'x7q' * 900}, but wait."
    ((verdict,),) = models.verifier.judge([source], [[Version(source.replace(", b", ". B"))]])
    assert verdict.risk == 1


def test_officialese_goes_where_it_has_that_sense(simplifier):
    hard = "In the event that you leave prior to May, the owner is obligated to furnish a receipt."
    result = simplifier(split=False, lines=True).simplify(f"{hard}\nWe will furnish the flat.")
    plain, flat = result.text.split("\n")
    assert plain.startswith("If you leave before May, the owner must ")
    assert "furnish" not in plain
    assert flat == "We will furnish the flat."
    assert all(0 < change.risk < 0.3 for change in result.sentences[0].changes if change.applied)


@pytest.mark.parametrize(
    ("source", "old", "new", "least", "most"),
    [
        ("Pay prior to noon.", "prior to", "before", 0, 0.01),
        ("Act in accordance with it.", "in accordance with", "in line with", 0, 0.03),
        ("The lessee pays.", "lessee", "renter", 0.1, 1),
        ("The zorble pays.", "zorble", "man", 0.1, 0.2),
    ],
)
def test_a_term_is_not_blurred_however_well_it_reads(models, source, old, new, least, most):
    assert least <= models.ratings.blur(source, (edit(source, old, new),)) <= most


@pytest.mark.parametrize(
    ("before", "after", "is_fault"),
    [
        ("the majority of adults", "most of adults", True),
        ("the majority of the adults", "most of the adults", False),
        ("uses, such as to pay", "uses, like to pay", True),
        ("the reports described it", "the reports reported it", True),
        ("It went more poorly.", "It went more badly.", True),
        ("Use the appropriate form.", "Use the suitable form.", True),
        ("Where appropriate, call us.", "Where suitable, call us.", True),
        ("Wear appropriate shoes.", "Wear suitable shoes.", False),
        ("Incorporate fees into the rent.", "Include fees into the rent.", True),
    ],
)
def test_edits_must_fit_their_neighbours(before, after, is_fault):
    assert bool(new_fault(before, after)) == is_fault


def test_each_setting_admits_more_than_the_last_up_to_a_ceiling():
    settings = [Options(copy=1), *map(Options.preset, ("light", "balanced", "max"))]
    allowed = [Allowance.of(options).rewording for options in settings]
    assert allowed == sorted(set(allowed))
    assert Allowance.of(Options(copy=0.1)) == Allowance.of(Options(copy=0.6))


def test_a_verifier_that_was_fitted_to_another_paraphraser_is_not_used(tmp_path):
    folder = shutil.copytree(shipped_folder(), tmp_path / "model")
    manifest = json.loads((folder / MANIFEST).read_text())
    manifest["sha256"][ADAPTER] = "another"
    (folder / MANIFEST).write_text(json.dumps(manifest))
    simplifier = Simplifier(Options(paraphrase=False, focus="split"), model=folder)
    result = simplifier.simplify("The council shut the old bridge in May, but the ferry still ran.")
    assert [change.risk for change in result.sentences[0].changes] == [None]
    (notice,) = simplifier.notices
    assert "no verifier was fitted" in notice


def test_a_term_gets_one_wording_unless_its_sense_differs():
    def use(chosen, other, why):
        refused = {"risk": 0.05, "refused_because": why}
        return sentence(
            "We retain it.", ("retain", chosen, {"risk": 0.01}), ("retain", other, refused)
        )

    uses = [use("keep", "hold", RIVAL), use("hold", "keep", RIVAL), use("keep", "hold", TOO_RISKY)]
    uses += [use("hire", "keep", TOO_RISKY), replace(uses[1], changes=uses[1].changes[:1])]
    (block,) = harmonise([uses])
    assert [one.output.split()[1] for one in block] == ["keep", "keep", "keep", "hire", "retain"]
