"""A network's entry in the cache: its graphs, their merged weights and the tokenizer."""

import shutil
from collections.abc import Callable
from pathlib import Path

from safetensors.numpy import load_file

from ctrlsimp_cli.runtime.base_model import fetch_base
from ctrlsimp_cli.runtime.cache import cached_folder
from ctrlsimp_cli.runtime.model_folder import TOKENIZER, ModelFolder, Precision
from ctrlsimp_cli.runtime.weights import Array, weight_file


def assembled_entry(
    name: str,
    model: ModelFolder,
    adapter: str,
    graphs: list[str],
    assemble: Callable[[Path, dict[str, Array], Precision], dict[str, Array]],
    precision: Precision,
    offline: bool,
) -> Path:
    """`adapter` and `graphs` are files of `model`."""

    def build(folder: Path) -> None:
        weights = load_file(model.file(adapter))
        base = fetch_base(model.base, offline=offline)
        for path in (base / TOKENIZER, *map(model.file, graphs)):
            shutil.copyfile(path, folder / path.name)
        for key, array in assemble(base / "model.safetensors", weights, precision).items():
            (folder / weight_file(key)).write_bytes(array.data)

    return cached_folder(f"{name}-{model.digest([adapter, *graphs])}-{precision}", build)
