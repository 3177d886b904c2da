"""Model folders of earlier formats hold graphs of their own, which take one token at a time."""

import json
import shutil
from pathlib import Path

import pytest

from ctrlsimp_cli import Simplifier
from ctrlsimp_cli.files import sha256_of
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.paraphraser import Paraphraser
from ctrlsimp_cli.runtime.devices import Device
from ctrlsimp_cli.runtime.model_folder import MANIFEST, ModelFolder, shipped_folder
from ctrlsimp_cli.runtime.network import Network

SENTENCES = [
    "Tenants shall utilise the rear entrance prior to noon on each day of the repairs.",
    "Payment is required in advance of the visit.",
    "The physician subsequently prescribed an alternative medication.",
]


def with_graphs_of(version, folder):
    """Today's weights under the graphs that a release exported."""
    shutil.copytree(shipped_folder(), folder)
    manifest = json.loads((folder / MANIFEST).read_text()) | {"format_version": version}
    for graph in (Path(__file__).parent / "data" / f"graphs-format-{version}").iterdir():
        manifest["sha256"][graph.name] = sha256_of(Path(shutil.copy(graph, folder)))
    (folder / MANIFEST).write_text(json.dumps(manifest))
    return folder


def exact(model):
    """In int8, another order of the same sums can tip a close choice."""
    return Paraphraser(Network(model, Device("cpu", "fp32")), threads=1)


@pytest.fixture(scope="module")
def today():
    return exact(ModelFolder.open())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("version", "boldness"), [(2, 0), (3, 2)], ids=["formats 1 and 2", "format 3"]
)
def test_old_graphs_write_what_todays_do(today, tmp_path, version, boldness):
    old = exact(ModelFolder.open(with_graphs_of(version, tmp_path / "model")))
    controls = Controls(0.7, 0.95, 0, boldness=boldness)
    for beam in (1, 2):
        expected = today.rewrite(SENTENCES, controls, beam=beam)
        assert all(expected) and expected != SENTENCES
        assert old.rewrite(SENTENCES, controls, beam=beam) == expected


def test_a_folder_of_format_3_still_simplifies(tmp_path):
    simplifier = Simplifier(device="cpu", model=with_graphs_of(3, tmp_path / "model"))
    assert "must use" in simplifier.simplify(SENTENCES[0]).text
