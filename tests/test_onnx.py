"""The shipped graphs against the torch network that was trained, on a padded batch."""

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.decoding import decode
from ctrlsimp_cli.runtime.base_model import fetch_base
from ctrlsimp_cli.runtime.devices import Device
from ctrlsimp_cli.runtime.model_folder import ADAPTER, ModelFolder
from ctrlsimp_cli.runtime.network import Network
from ctrlsimp_cli.runtime.tokens import END, load_tokenizer, pad_rows
from ctrlsimp_cli.training.network import ParaphraserNetwork
from ctrlsimp_cli.training.recipe import Recipe

SENTENCES = [
    "Tenants shall utilise the rear entrance prior to noon on each day of the repairs.",
    "Payment is required in advance of the visit.",
    "The physician subsequently prescribed an alternative medication.",
]
CONTROLS = [Controls(0.6, 1.0, 0), Controls(None, None, 0, local=True), Controls(0.9, 0.7, 1)]
STEPS = 8


@pytest.fixture(scope="module")
def reference():
    """The inputs, and torch's logits [sentence, step, token] when fed the sources' own words."""
    model = ModelFolder.open()
    base = fetch_base(model.base)
    tokenizer = load_tokenizer(base / "tokenizer.json")
    source = pad_rows([tokenizer.encode(sentence).ids for sentence in SENTENCES])
    controls = np.stack([control.encode() for control in CONTROLS])
    gate = np.zeros(source.shape, np.float32)
    gate[0, 3:6] = 1
    target = source[:, :STEPS].copy()
    target[:, 0] = END
    network = ParaphraserNetwork(base, Recipe.rank).eval()
    network.load_adapter(load_file(model.file(ADAPTER)))
    with torch.no_grad():
        states, _ = network(*map(torch.from_numpy, (source, controls, target, gate)))
        return source, controls, target, gate, (states @ network.embeddings.T).numpy()


def onnx_logits(device, source, controls, target, gate):
    network = Network(ModelFolder.open(), device)
    cache = network.encode(source, controls, gate)
    steps = [network.step(np.ascontiguousarray(tokens), cache, "logits") for tokens in target.T]
    return np.stack(steps, axis=1).astype(np.float32)


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-3), ("fp16", 0.15)])
def test_onnx_gives_the_logits_of_torch(reference, precision, tolerance):
    *inputs, expected = reference
    logits = onnx_logits(Device("cpu", precision), *inputs)
    assert np.abs(logits - expected).max() < tolerance


def test_int8_stays_close_to_torch(reference):
    *inputs, expected = reference
    logits = onnx_logits(Device("cpu", "int8"), *inputs)
    assert np.abs(logits - expected).mean() < 0.3
    assert (logits.argmax(-1) == expected.argmax(-1)).mean() > 0.85


@pytest.mark.cuda
def test_cuda_gives_the_logits_of_torch(reference, cuda):
    *inputs, expected = reference
    assert np.abs(onnx_logits(cuda, *inputs) - expected).max() < 0.3


@pytest.mark.parametrize("kind", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_dropping_finished_rows_changes_no_output(request, kind):
    device = request.getfixturevalue("cuda") if kind == "cuda" else Device("cpu", "int8")
    network = Network(ModelFolder.open(), device)
    sources = [network.tokenizer.encode(sentence).ids for sentence in SENTENCES]
    alone = [decode(network, [source], CONTROLS[0], threads=1)[0] for source in sources]
    assert len(set(map(len, alone))) > 1
    assert decode(network, sources, CONTROLS[0], threads=1) == alone
