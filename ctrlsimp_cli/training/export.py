"""Turn a training run into a model folder."""

from pathlib import Path
from typing import get_args

import numpy as np
from safetensors.numpy import save

from ctrlsimp_cli.files import replacing
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.runtime.base_model import fetch_base
from ctrlsimp_cli.runtime.model_folder import (
    ADAPTER,
    ATTESTED,
    BART_BASE,
    CALIBRATION,
    LEXICON,
    RANKER,
    UNSAFE,
    Precision,
    graph_file,
    shipped_folder,
    write_manifest,
)
from ctrlsimp_cli.runtime.weights import assemble
from ctrlsimp_cli.training.calibrate import calibrate
from ctrlsimp_cli.training.graphs import build_graphs
from ctrlsimp_cli.training.paraphraser import CHECKPOINT, read_checkpoint


def export(run: Path, folder: Path) -> int:
    """Write the best checkpoint, and return the number of training steps behind it."""
    state = read_checkpoint(run / CHECKPOINT)
    best = state.get("best", state)  # a run of version 0.2 has only its latest weights
    adapter = {name: tensor.detach().half().numpy() for name, tensor in best["adapter"].items()}
    adapter.setdefault("copy_mark", np.zeros_like(adapter["copy_vector"]))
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

    training = state["settings"] | {"steps": best["step"]}
    _write(folder, files, training)
    unseen, local = state.get("unseen", []), bool(training.get("edits"))
    calibration = calibrate(Models(model=folder), unseen, local=local)
    _write(folder, files | {CALIBRATION: calibration.to_json().encode()}, training)
    return int(best["step"])


def _write(folder: Path, files: dict[str, bytes], training: dict[str, object]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        with replacing(folder / name) as temporary:
            temporary.write_bytes(data)
    write_manifest(folder, BART_BASE, list(files), training)
