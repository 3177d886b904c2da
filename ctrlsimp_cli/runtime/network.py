"""The paraphraser's graphs, loaded on a device, with the key/value cache kept there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from pathlib import Path
from typing import get_args

import numpy as np
import onnxruntime as ort
from numpy.typing import NDArray

from ctrlsimp_cli.runtime.assembled import assembled_entry
from ctrlsimp_cli.runtime.devices import Device, open_session
from ctrlsimp_cli.runtime.model_folder import (
    ADAPTER,
    TOKENIZER,
    Graph,
    ModelFolder,
    Precision,
    graph_file,
)
from ctrlsimp_cli.runtime.packing import packing
from ctrlsimp_cli.runtime.tokens import PAD, load_tokenizer
from ctrlsimp_cli.runtime.weights import HEAD_WIDTH, HEADS, LAYERS, Array, assemble

_SPARE_PLACES = 4  # attention reads the whole cache, so it starts little longer than the source

Integers = NDArray[np.int64]

PAST = [f"past.{layer}.{part}" for layer in range(LAYERS) for part in ("key", "value")]
PRESENT = [name.replace("past", "present") for name in PAST]
MEMORY = ["mask", *(name.replace("past", "memory") for name in PAST)]


@dataclass
class Cache:
    """What the decoder remembers of a batch. Every tensor has one row for each sentence."""

    tensors: dict[str, ort.OrtValue]
    position: int = 0  # of every row, for as long as they move in step
    copied: Array | None = None  # [B, S]: the copy network's probability for each source token


def assembled_folder(model: ModelFolder, precision: Precision, *, offline: bool) -> Path:
    """The cache entry with the graphs, their merged weights and the tokenizer."""
    graphs = [graph_file(graph, precision) for graph in get_args(Graph)]
    return assembled_entry("paraphraser", model, ADAPTER, graphs, assemble, precision, offline)


class Network:
    """Safe to call from several threads, each with its own `Cache`."""

    def __init__(self, model: ModelFolder, device: Device, *, offline: bool = False) -> None:
        self.device = device
        folder = assembled_folder(model, device.precision, offline=offline)
        self.tokenizer = load_tokenizer(folder / TOKENIZER)
        self._encoder, self._decoder, self._select = (
            open_session(folder / graph_file(graph, device.precision), device.kind)
            for graph in get_args(Graph)
        )
        self._inputs = {
            session: {tensor.name for tensor in session.get_inputs()}
            for session in (self._encoder, self._decoder, self._select)
        }
        # Up to format 3, the decoder takes one token a row, and appends it to a copy of the cache.
        self.takes_drafts = "starts" in self._inputs[self._decoder]
        self._real = np.float16 if device.precision == "fp16" else np.float32

    def encode(
        self,
        source: NDArray[np.int64],
        controls: NDArray[np.float32],
        gate: NDArray[np.float32] | None = None,
    ) -> Cache:
        """Read padded tokens [B, S], their controls [B, 3, 11] and which to keep [B, S]."""
        gate = np.zeros(source.shape, np.float32) if gate is None else gate
        inputs: dict[str, Array] = {"source": source, "controls": controls, "gate": gate}
        if not self.takes_drafts:
            empty = np.zeros((len(source), HEADS, 0, HEAD_WIDTH), self._real)
            past = dict.fromkeys(PAST, ort.OrtValue.ortvalue_from_numpy(empty))
            return Cache(self._run(self._encoder, inputs, MEMORY) | past)

        added = controls.shape[1]
        inputs |= packing((source != PAD).sum(axis=1) + added)
        tensors = self._run(self._encoder, inputs, MEMORY, ["copied"])
        copied = tensors.pop("copied").numpy()[:, added:, 0].astype(np.float32)
        zero = np.zeros((1, 1, 1, HEAD_WIDTH), self._real)  # a masked NaN would still spread
        cells = np.zeros((len(source), HEADS, source.shape[1] + _SPARE_PLACES), np.int64)
        for name in PAST:
            tensors[name] = self._selected(zero, cells=cells)
        return Cache(tensors, copied=copied)

    def step(self, tokens: NDArray[np.int64], cache: Cache, output: str = "best") -> Array:
        """Feed one token [B] and get the "best" next one [B] or the "logits" [B, vocabulary]."""
        if output == "best" and self.takes_drafts:
            return self.likeliest(tokens, cache)[0][:, 0]
        return self._step(tokens, cache, [output])[0]

    def likeliest(self, tokens: NDArray[np.int64], cache: Cache) -> list[Array]:
        """A step that gives the few likeliest next tokens and their logits. Since format 3."""
        return self._step(tokens, cache, ["top", "top_logits"])

    def verify(
        self,
        tokens: Integers,
        starts: Integers,
        lengths: Integers,
        cache: Cache,
        expected: Integers,
        margins: Array,
    ) -> tuple[Integers, Array]:
        """Feed each row `lengths` [B] of the `tokens` [N], from its place in `starts` [B].

        Gives the few likeliest tokens after each, and their logits [N, K]. Where the `expected`
        token [N] leads the common ones by its margin [N], the graph may name it alone, K times.
        Needs `takes_drafts`.
        """
        outputs = ["top", "top_logits"]
        if "expected" not in self._inputs[self._decoder]:
            top, logits = self._feed(tokens, starts, lengths, cache, outputs, {})
            return top, logits
        hints = {"expected": expected, "margins": margins.astype(self._real)}
        found, scores, doubtful = self._feed(
            tokens, starts, lengths, cache, [*outputs, "doubtful"], hints
        )
        top = np.repeat(expected[:, None], found.shape[1], axis=1)
        logits = np.zeros(top.shape, scores.dtype)
        top[doubtful], logits[doubtful] = found, scores
        return top, logits

    def keep_rows(self, cache: Cache, rows: NDArray[np.int64]) -> None:
        for name, tensor in cache.tensors.items():
            cells = _cells(tensor)[rows]
            cache.tensors[name] = self._selected(tensor, rows=rows, cells=cells)

    def _step(self, tokens: Integers, cache: Cache, outputs: list[str]) -> list[Array]:
        starts = np.full_like(tokens, cache.position)
        cache.position += 1
        if self.takes_drafts:
            no_hints = {"expected": tokens, "margins": np.full(len(tokens), np.inf, self._real)}
            return self._feed(tokens, starts, np.ones_like(tokens), cache, outputs, no_hints)
        inputs = {"tokens": tokens, "position": starts[:1]}
        results = self._run(self._decoder, inputs | cache.tensors, PRESENT, outputs)
        cache.tensors.update(zip(PAST, map(results.get, PRESENT), strict=True))
        return [np.array(results[name].numpy()) for name in outputs]

    def _feed(
        self,
        tokens: Integers,
        starts: Integers,
        lengths: Integers,
        cache: Cache,
        outputs: list[str],
        hints: Mapping[str, Array],
    ) -> list[Array]:
        inputs = packing(lengths)
        rows = inputs["rows"]
        positions = starts[rows] + inputs["columns"]
        cells = np.broadcast_arrays(rows[:, None], np.arange(HEADS), positions[:, None])
        inputs |= {
            "tokens": tokens,
            "starts": starts,
            "places": np.arange(self._make_room(cache, positions.max() + 1)),
            "cells": np.stack(cells, axis=2),
        }
        in_place = dict(zip(PRESENT, map(cache.tensors.get, PAST), strict=True))
        results = self._run(
            self._decoder, {**inputs, **hints, **cache.tensors}, (), outputs, in_place
        )
        return [np.array(results[name].numpy()) for name in outputs]

    def _make_room(self, cache: Cache, needed: int) -> int:
        """The number of places in the cache, once it has those needed."""
        places: int = cache.tensors[PAST[0]].shape()[2]
        if needed > places:
            places = needed + 2 * _SPARE_PLACES
            cells = _cells(cache.tensors[PAST[0]]).take(np.arange(places), axis=2, mode="clip")
            for name in PAST:
                cache.tensors[name] = self._selected(cache.tensors[name], cells=cells)
        return places

    def _selected(self, tensor: Array | ort.OrtValue, **indices: Integers) -> ort.OrtValue:
        return self._run(self._select, {"tensor": tensor, **indices}, ["selected"])["selected"]

    def _run(
        self,
        session: ort.InferenceSession,
        inputs: Mapping[str, Array | ort.OrtValue],
        on_device: Sequence[str],
        on_host: Sequence[str] = (),
        in_place: Mapping[str, ort.OrtValue] | None = None,
    ) -> dict[str, ort.OrtValue]:
        """Gives the graph those of the `inputs` that it takes."""
        binding = session.io_binding()
        for name in self._inputs[session]:
            if isinstance(value := inputs[name], np.ndarray):
                binding.bind_cpu_input(name, value)
            else:
                binding.bind_ortvalue_input(name, value)
        for name in on_device:
            binding.bind_output(name, self.device.kind)
        for name in on_host:
            binding.bind_output(name, "cpu")
        for name, value in (in_place or {}).items():
            binding.bind_ortvalue_output(name, value)
        session.run_with_iobinding(binding)
        binding.clear_binding_inputs()  # the outputs keep the binding alive, and it the old cache
        return dict(zip([*on_device, *on_host], binding.get_outputs(), strict=False))


def _cells(tensor: ort.OrtValue) -> Integers:
    """The number of each vector along a tensor's last axis, as the select graph counts them."""
    shape = tensor.shape()[:-1]
    return np.arange(prod(shape)).reshape(shape)
