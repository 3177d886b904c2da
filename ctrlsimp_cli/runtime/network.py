"""The paraphraser's graphs, loaded on a device, with the key/value cache kept there."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np
import onnxruntime as ort
from numpy.typing import NDArray
from safetensors.numpy import load_file

from ctrlsimp_cli.runtime.base_model import fetch_base
from ctrlsimp_cli.runtime.cache import cached_folder
from ctrlsimp_cli.runtime.devices import Device, open_session
from ctrlsimp_cli.runtime.model_folder import ADAPTER, Graph, ModelFolder, Precision, graph_file
from ctrlsimp_cli.runtime.tokens import load_tokenizer
from ctrlsimp_cli.runtime.weights import HEAD_WIDTH, HEADS, LAYERS, Array, assemble, weight_file

_TOKENIZER = "tokenizer.json"

PAST = [f"past.{layer}.{part}" for layer in range(LAYERS) for part in ("key", "value")]
PRESENT = [name.replace("past", "present") for name in PAST]
MEMORY = ["mask", *(name.replace("past", "memory") for name in PAST)]


@dataclass
class Cache:
    """What the decoder remembers of a batch. Every tensor has one row for each sentence."""

    tensors: dict[str, ort.OrtValue]
    position: int = 0


def assembled_folder(model: ModelFolder, precision: Precision, *, offline: bool) -> Path:
    """The cache entry with the graphs, their merged weights and the tokenizer."""
    graphs = [graph_file(graph, precision) for graph in get_args(Graph)]

    def build(folder: Path) -> None:
        adapter = load_file(model.file(ADAPTER))
        base = fetch_base(model.base, offline=offline)
        for path in (base / _TOKENIZER, *map(model.file, graphs)):
            shutil.copyfile(path, folder / path.name)
        for name, array in assemble(base / "model.safetensors", adapter, precision).items():
            (folder / weight_file(name)).write_bytes(array.data)

    return cached_folder(f"paraphraser-{model.digest([ADAPTER, *graphs])}-{precision}", build)


class Network:
    """Safe to call from several threads, each with its own `Cache`."""

    def __init__(self, model: ModelFolder, device: Device, *, offline: bool = False) -> None:
        self.device = device
        folder = assembled_folder(model, device.precision, offline=offline)
        self.tokenizer = load_tokenizer(folder / _TOKENIZER)
        self._encoder, self._decoder, self._select = (
            open_session(folder / graph_file(graph, device.precision), device.kind)
            for graph in get_args(Graph)
        )
        self._has_gate = any(tensor.name == "gate" for tensor in self._encoder.get_inputs())

    def encode(
        self,
        source: NDArray[np.int64],
        controls: NDArray[np.float32],
        gate: NDArray[np.float32] | None = None,
    ) -> Cache:
        """Read padded tokens [B, S], their controls [B, 3, 11] and which to keep [B, S]."""
        inputs: dict[str, Array] = {"source": source, "controls": controls}
        if self._has_gate:  # since format 3
            inputs["gate"] = np.zeros(source.shape, np.float32) if gate is None else gate
        memory = self._run(self._encoder, inputs, MEMORY)
        dtype = np.float16 if self.device.precision == "fp16" else np.float32
        empty = np.zeros((len(source), HEADS, 0, HEAD_WIDTH), dtype)
        past = dict.fromkeys(PAST, ort.OrtValue.ortvalue_from_numpy(empty))
        return Cache(dict(zip(MEMORY, memory, strict=True)) | past)

    def step(self, tokens: NDArray[np.int64], cache: Cache, output: str = "best") -> Array:
        """Feed one token [B] and get the "best" next one [B] or the "logits" [B, vocabulary]."""
        return self._step(tokens, cache, [output])[0]

    def likeliest(self, tokens: NDArray[np.int64], cache: Cache) -> list[Array]:
        """A step that gives the few likeliest next tokens and their logits. Since format 3."""
        return self._step(tokens, cache, ["top", "top_logits"])

    def _step(self, tokens: NDArray[np.int64], cache: Cache, outputs: list[str]) -> list[Array]:
        inputs = {"tokens": tokens, "position": np.array([cache.position], np.int64)}
        results = self._run(self._decoder, inputs | cache.tensors, PRESENT, outputs)
        cache.tensors.update(zip(PAST, results[: len(PAST)], strict=True))
        cache.position += 1
        return [np.array(result.numpy()) for result in results[len(PAST) :]]

    def keep_rows(self, cache: Cache, rows: NDArray[np.int64]) -> None:
        for name, tensor in cache.tensors.items():
            inputs = {"tensor": tensor, "rows": rows}
            (cache.tensors[name],) = self._run(self._select, inputs, ["selected"])

    def _run(
        self,
        session: ort.InferenceSession,
        inputs: Mapping[str, Array | ort.OrtValue],
        on_device: list[str],
        on_host: Sequence[str] = (),
    ) -> list[ort.OrtValue]:
        binding = session.io_binding()
        for name, value in inputs.items():
            if isinstance(value, np.ndarray):
                binding.bind_cpu_input(name, value)
            else:
                binding.bind_ortvalue_input(name, value)
        for name in on_device:
            binding.bind_output(name, self.device.kind)
        for name in on_host:
            binding.bind_output(name, "cpu")
        session.run_with_iobinding(binding)
        binding.clear_binding_inputs()  # the outputs keep the binding alive, and it the old cache
        return list(binding.get_outputs())
