"""Turn a training run into a model folder."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import get_args

import numpy as np
from safetensors.numpy import load, save

from ctrlsimp_cli.files import replacing
from ctrlsimp_cli.guards.priors import Pair, pair_between
from ctrlsimp_cli.guards.ratings import OWN
from ctrlsimp_cli.paraphrasing.lexicon import read_pairs
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.runtime.base_model import fetch_base
from ctrlsimp_cli.runtime.model_folder import (
    ADAPTER,
    ATTESTED,
    BART_BASE,
    CALIBRATION,
    FITTING,
    LEXICON,
    PRIORS,
    RANKER,
    RATINGS,
    READER,
    SUGGESTIONS,
    UNSAFE,
    VERDICTS,
    ModelFolder,
    Precision,
    graph_file,
    write_manifest,
)
from ctrlsimp_cli.runtime.weights import assemble, assemble_reader
from ctrlsimp_cli.training.calibrate import calibrate
from ctrlsimp_cli.training.graphs import build_graphs
from ctrlsimp_cli.training.paraphraser import CHECKPOINT, read_checkpoint
from ctrlsimp_cli.training.verifier.cases import read_cases
from ctrlsimp_cli.training.verifier.fitting import fit_verifier
from ctrlsimp_cli.training.verifier.graph import build_reader_graph

_LISTS = (LEXICON, UNSAFE, SUGGESTIONS, PRIORS, RATINGS, VERDICTS)  # from the shipped folder
_VOUCHED = {PRIORS: "-5\t-5", RATINGS: str(OWN)}  # the odds are those of the safest pairs


def export(run: Path, folder: Path) -> int:
    """Write the best checkpoint, and return the number of training steps behind it."""
    state = read_checkpoint(run / CHECKPOINT)
    best = state.get("best", state)  # a run of version 0.2 has only its latest weights
    adapter = {name: tensor.detach().half().numpy() for name, tensor in best["adapter"].items()}
    adapter.setdefault("copy_mark", np.zeros_like(adapter["copy_vector"]))
    shipped = ModelFolder.open()
    files = {
        ADAPTER: save(adapter),
        RANKER: (run / RANKER).read_bytes(),
        ATTESTED: (run / ATTESTED).read_bytes(),
        READER: (run / READER if (run / READER).exists() else shipped.file(READER)).read_bytes(),
    }
    files |= {name: shipped.file(name).read_bytes() for name in _LISTS}
    known = _pairs(shipped.file(ATTESTED)) | _pairs(shipped.file(UNSAFE))
    own = sorted(_pairs(run / ATTESTED) - known)
    for name, cells in _VOUCHED.items():  # of two rows for a pair, the later holds
        files[name] += "".join(f"{old}\t{new}\t{cells}\n" for old, new in own).encode()
    checkpoint, reader = fetch_base(BART_BASE) / "model.safetensors", load(files[READER])
    for precision in get_args(Precision):
        graphs = build_graphs(assemble(checkpoint, adapter, precision), precision)
        files |= {graph_file(name, precision): graph for name, graph in graphs.items()}
        weights = assemble_reader(checkpoint, reader, precision)
        files[graph_file("verifier", precision)] = build_reader_graph(weights, precision)

    # Each measurement needs a folder that holds all that came before it.
    training = state["settings"] | {"steps": best["step"]}
    _write(folder, files, training)
    unseen, local = state.get("unseen", []), bool(training.get("edits"))
    files[CALIBRATION] = calibrate(Models(model=folder), unseen, local=local).to_json().encode()
    _write(folder, files, training)
    fitting = fit_verifier(Models(model=folder), read_cases(folder / VERDICTS))
    _write(folder, files | {FITTING: f"{json.dumps(asdict(fitting))}\n".encode()}, training)
    return int(best["step"])


def _pairs(path: Path) -> set[Pair]:
    return {pair_between(old, new) for old, new in read_pairs(path)}


def _write(folder: Path, files: dict[str, bytes], training: dict[str, object]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        with replacing(folder / name) as temporary:
            temporary.write_bytes(data)
    write_manifest(folder, BART_BASE, list(files), training)
