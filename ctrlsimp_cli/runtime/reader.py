"""The verifier's network, loaded on a device. guards/reading.py lays out what it reads."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ctrlsimp_cli.runtime.assembled import assembled_entry
from ctrlsimp_cli.runtime.devices import Device, open_session
from ctrlsimp_cli.runtime.model_folder import READER, TOKENIZER, ModelFolder, Precision, graph_file
from ctrlsimp_cli.runtime.packing import packing
from ctrlsimp_cli.runtime.tokens import load_tokenizer
from ctrlsimp_cli.runtime.weights import assemble_reader


def reader_folder(model: ModelFolder, precision: Precision, *, offline: bool) -> Path:
    graphs = [graph_file("verifier", precision)]
    return assembled_entry("verifier", model, READER, graphs, assemble_reader, precision, offline)


class Reader:
    """Safe to call from several threads."""

    def __init__(self, model: ModelFolder, device: Device, *, offline: bool = False) -> None:
        self.device = device
        folder = reader_folder(model, device.precision, offline=offline)
        self.tokenizer = load_tokenizer(folder / TOKENIZER)
        self._session = open_session(folder / graph_file("verifier", device.precision), device.kind)

    def read(self, rows: Mapping[str, NDArray[np.int64]]) -> NDArray[np.float32]:
        """Logits [B, E, 3]."""
        lengths = rows["views"].any(axis=1).sum(axis=1)
        binding = self._session.io_binding()
        for name, array in {**rows, **packing(lengths)}.items():
            binding.bind_cpu_input(name, array)
        binding.bind_output("logits", "cpu")
        self._session.run_with_iobinding(binding)
        return np.array(binding.copy_outputs_to_cpu()[0], np.float32)
