from itertools import product

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.lexicon import read_lexicon
from ctrlsimp_cli.runtime.base_model import fetch_base
from ctrlsimp_cli.runtime.devices import open_session
from ctrlsimp_cli.runtime.model_folder import BART_BASE, RANKER, READER, ModelFolder
from ctrlsimp_cli.training.attested import attested_table
from ctrlsimp_cli.training.examples import copied_characters
from ctrlsimp_cli.training.pairs import Corpus, Pair
from ctrlsimp_cli.training.paraphraser import CHECKPOINT, read_checkpoint, train_paraphraser
from ctrlsimp_cli.training.ranker import Choice, ranker_graph, train_ranker
from ctrlsimp_cli.training.recipe import Recipe

PAIRS = [
    (
        f"The {place} will commence repairs in {month}, and the staff will be away.",
        f"The {place} will start repairs in {month}. The staff will be away.",
    )
    for place, month in product(["school", "clinic", "bank", "hotel"], ["May", "June", "July"])
]


def test_controls_are_smooth_and_auto_is_its_own_place():
    near, nearer, far = (Controls(copy).encode()[0] for copy in (0.6, 0.62, 0.9))
    assert near @ nearer > 0.4 > 0.01 > near @ far
    assert Controls(0.6).encode()[:, -1].tolist() == [0, 1, 1]


def test_copy_labels_mark_the_words_that_reappear():
    source = "the cat and the dog"
    kept = copied_characters(source, "a cat and the pup")
    assert "".join(c if k else "_" for c, k in zip(source, kept, strict=True)) == (
        "____cat_and_the____"
    )


def test_only_frequent_substitutions_are_attested():
    rare = ("We utilise it.", "We use it.")
    seldom_made = [("We can.", "We may.")] * 4 + [("We can.", "We can.")] * 100
    assert attested_table([*PAIRS, rare, *seldom_made]) == "commence\t12\tstart\n"


def test_attested_substitutions_add_to_those_of_an_earlier_model():
    table = attested_table(PAIRS, "commence\t4\tstart\nutilise\t9\tuse\n")
    assert table == "commence\t12\tstart\nutilise\t9\tuse\n"


def test_the_ranker_learns_an_order_and_its_graph_agrees(tmp_path):
    rows = torch.rand(100, 3, 8, generator=torch.Generator().manual_seed(0))
    network = train_ranker([Choice(features, features[:, 0]) for features in rows[:80]])
    (tmp_path / "ranker.onnx").write_bytes(ranker_graph(network))
    unseen = rows[80:].flatten(0, 1)
    (scores,) = open_session(tmp_path / "ranker.onnx").run(None, {"features": unseen.numpy()})
    assert np.allclose(scores, network(unseen).detach(), atol=1e-4)
    assert np.corrcoef(scores[:, 0], unseen[:, 0])[0, 1] > 0.8


@pytest.mark.slow
def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path):
    base = fetch_base(BART_BASE)
    recipe = Recipe(epochs=2, batch_size=4, rank=4, warmup_steps=1, checkpoint_steps=2)
    unbroken, broken = tmp_path / "unbroken", tmp_path / "broken"
    unbroken.mkdir()
    broken.mkdir()

    def interrupt(step):
        if step.done == 3:
            raise KeyboardInterrupt

    whole, rest = [], []
    train_paraphraser(PAIRS, base, unbroken, recipe, whole.append)
    with pytest.raises(KeyboardInterrupt):
        train_paraphraser(PAIRS, base, broken, recipe, interrupt)
    train_paraphraser(PAIRS, base, broken, recipe, rest.append)

    assert whole[-1].loss < whole[0].loss
    assert [step.done for step in rest] == [3, 4, 5, 6]
    adapters = (read_checkpoint(run / CHECKPOINT)["adapter"] for run in (unbroken, broken))
    torch.testing.assert_close(*adapters, atol=1e-3, rtol=0)


@pytest.mark.slow
def test_train_export_and_use_a_model_of_your_own(command, tmp_path):
    (tmp_path / "pairs.tsv").write_text("".join(f"{old}\t{new}\n" for old, new in PAIRS))

    def run(name, arguments, **more):
        return command(name, *arguments.split(), cwd=tmp_path, **more)

    train = "train pairs.tsv --run run --epochs 1 --batch-size 4 --rank 4 --steps 3"
    trained = run("ctrlsimp-model", train)
    assert b"ranker: trained on 12 sentences" in trained.stderr
    assert b"pairs from rule candidates" in trained.stderr
    assert b"step 3 of 3" in trained.stderr
    assert b"started with other seed" in run("ctrlsimp-model", f"{train} --seed 1").stderr
    assert run("ctrlsimp-model", "export run -o mine").returncode == 0

    used = run("ctrlsimp", "--model mine -v", stdin=b"We shall wait.", CTRLSIMP_CACHE=str(tmp_path))
    assert used.returncode == 0
    assert ModelFolder.open(tmp_path / "mine").fingerprint.encode() in used.stderr


@pytest.mark.slow
def test_the_checkpoint_is_chosen_on_dev_data(tmp_path):
    """The pairs teach what the dev pair goes against, so its loss is lowest at the start."""
    corpus = Corpus(
        [Pair("It is red.", "Blue blue blue.")] * 6, dev=[Pair("It is red.", "It is red.")]
    )
    recipe = Recipe(epochs=1, batch_size=2, warmup_steps=1, checkpoint_steps=1)
    steps = []
    train_paraphraser(
        corpus, fetch_base(BART_BASE), tmp_path, recipe, steps.append, ModelFolder.open()
    )
    state = read_checkpoint(tmp_path / CHECKPOINT)
    assert state["best"]["step"] == min(steps, key=lambda step: step.held_out_loss).done < 3
    assert not torch.equal(state["best"]["adapter"]["controls"], state["adapter"]["controls"])


@pytest.mark.slow
def test_a_house_style_on_top_of_the_shipped_adapter(command, tmp_path):
    rows = (f"{old}\t{old.replace('commence', 'launch')}\n" for old, _ in PAIRS)
    (tmp_path / "pairs.tsv").write_text("".join(rows))

    def run(name, arguments, **more):
        result = command(name, *arguments.split(), cwd=tmp_path, CTRLSIMP_CACHE=cache, **more)
        assert result.returncode == 0, result.stderr
        return result.stdout.decode()

    cache = str(tmp_path / "cache")
    run("ctrlsimp-model", "train pairs.tsv --start shipped --epochs 8 --batch-size 4 --rank 40")
    run("ctrlsimp-model", "export runs/default -o mine")
    text = b"The library will commence repairs in August."
    output = run("ctrlsimp", "--model mine", stdin=text)
    assert output == "The library will launch repairs in August."
    mine, shipped = ModelFolder.open(tmp_path / "mine"), ModelFolder.open()
    assert mine.sha256[RANKER] == shipped.sha256[RANKER]
    assert read_lexicon(mine) == read_lexicon(shipped) | {(("commence",), ("launch",))}


@pytest.mark.slow
def test_the_verifier_can_be_trained(command, tmp_path):
    verdicts = {"start": "good", "stop": "wrong", "begin of": "awkward"}
    rows = (
        f"{s}\t{s.replace('commence', w)}\t{v}\n" for s, _ in PAIRS for w, v in verdicts.items()
    )
    (tmp_path / "cases.tsv").write_text("".join(rows))
    arguments = "train-verifier cases.tsv --run run --epochs 2"
    assert command("ctrlsimp-model", *arguments.split(), cwd=tmp_path).returncode == 0
    trained, shipped = (
        load_file(tmp_path / "run" / READER),
        load_file(ModelFolder.open().file(READER)),
    )
    assert trained.keys() == shipped.keys()
    assert trained["encoder.layers.0.fc1.up"].abs().max() > 0

    (tmp_path / "cases.tsv").write_text("A sentence.\tAnother.\tfine\n")
    refused = command("ctrlsimp-model", *arguments.split(), cwd=tmp_path)
    assert (refused.returncode, b"cases.tsv:1: expected" in refused.stderr) == (3, True)
