"""Turn a training run into a model folder."""

from pathlib import Path
from typing import get_args

from safetensors.numpy import save

from ctrlsimp_cli.files import replacing
from ctrlsimp_cli.runtime.base_model import fetch_base
from ctrlsimp_cli.runtime.model_folder import (
    ADAPTER,
    ATTESTED,
    BART_BASE,
    LEXICON,
    RANKER,
    UNSAFE,
    Precision,
    graph_file,
    shipped_folder,
    write_manifest,
)
from ctrlsimp_cli.runtime.weights import assemble
from ctrlsimp_cli.training.graphs import build_graphs
from ctrlsimp_cli.training.paraphraser import CHECKPOINT, read_checkpoint


def export(run: Path, folder: Path) -> int:
    """Returns the number of training steps behind the checkpoint."""
    state = read_checkpoint(run / CHECKPOINT)
    adapter = {name: tensor.detach().half().numpy() for name, tensor in state["adapter"].items()}
    files = {
        ADAPTER: save(adapter),
        RANKER: (run / RANKER).read_bytes(),
        ATTESTED: (run / ATTESTED).read_bytes(),
        LEXICON: (shipped_folder() / LEXICON).read_bytes(),
        UNSAFE: (shipped_folder() / UNSAFE).read_bytes(),
    }
    checkpoint = fetch_base(BART_BASE) / "model.safetensors"
    for precision in get_args(Precision):
        graphs = build_graphs(assemble(checkpoint, adapter, precision), precision)
        files |= {graph_file(name, precision): graph for name, graph in graphs.items()}

    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        with replacing(folder / name) as temporary:
            temporary.write_bytes(data)
    write_manifest(folder, BART_BASE, list(files), state["settings"] | {"steps": state["step"]})
    return int(state["step"])
