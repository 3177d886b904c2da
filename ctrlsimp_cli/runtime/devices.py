"""Choose the device, and open ONNX Runtime sessions on it."""

import ctypes
import io
import os
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Literal

import numpy as np
import onnxruntime as ort

from ctrlsimp_cli.errors import ModelError
from ctrlsimp_cli.runtime.model_folder import Precision

_CUDA = "CUDAExecutionProvider"
_CPU = "CPUExecutionProvider"
_MOST_DEFAULT_THREADS = 8  # each holds a batch of its own, and so adds to the memory
_FATAL_ONLY = 4  # failures reach us as exceptions; the log would only repeat them


@dataclass(frozen=True)
class Device:
    kind: Literal["cpu", "cuda"]
    precision: Precision
    why_not_cuda: str | None = None


def choose_device(wanted: str, probe: Path) -> Device:
    """Resolve "auto", "cuda" or "cpu". `probe` is the fp16 select graph, to try CUDA with."""
    if wanted == "cpu":
        return Device("cpu", "int8")
    problem = _cuda_problem(probe)
    if problem is None:
        return Device("cuda", "fp16")
    if wanted == "cuda":
        raise ModelError(f"--device cuda: {problem}, or use --device cpu.")
    return Device("cpu", "int8", problem)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def default_threads() -> int:
    return min(usable_cores(), _MOST_DEFAULT_THREADS)


def open_session(graph: Path, kind: str = "cpu") -> ort.InferenceSession:
    """A single-threaded session."""
    ort.set_default_logger_severity(_FATAL_ONLY)
    options = ort.SessionOptions()
    options.log_severity_level = _FATAL_ONLY
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # shapes change at every step, so no plan is ever reused
    if kind == "cpu":
        _share_one_arena()
        options.add_session_config_entry("session.use_env_allocators", "1")
    providers = [_CUDA, _CPU] if kind == "cuda" else [_CPU]
    slower = ["SkipLayerNormFusion"] if kind == "cpu" else []  # than the two nodes it replaces
    try:
        # With fallback on, ONNX Runtime would print to standard output and carry on on the CPU.
        return ort.InferenceSession(
            graph, options, providers, enable_fallback=False, disabled_optimizers=slower
        )
    except Exception as error:  # its errors share no base class
        cause = str(error).strip().splitlines()[0]
        raise ModelError(
            f"{graph}: ONNX Runtime cannot load this graph ({cause}). "
            "Upgrade ONNX Runtime, or try --device cpu."
        ) from error


@cache
def _share_one_arena() -> None:
    """With an arena each, one session could not use the memory that another has freed."""
    memory = ort.OrtMemoryInfo(
        "Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT
    )
    ort.create_and_register_allocator(memory, ort.OrtArenaCfg({}))


def _cuda_problem(probe: Path) -> str | None:
    """Why CUDA cannot be used and what would mend that, or None if it loads."""
    if _is_installed("onnxruntime") and _is_installed("onnxruntime-gpu"):
        return (
            "onnxruntime and onnxruntime-gpu overwrite each other, and both are installed. "
            "Uninstall both and install onnxruntime-gpu again"
        )
    if _CUDA not in ort.get_available_providers():
        return "this ONNX Runtime has no CUDA. Install onnxruntime-gpu (Linux or Windows, x86-64)"
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return 'no NVIDIA driver was found. Install one, and the extra: pip install ".[cuda]"'
    try:
        with redirect_stdout(io.StringIO()):  # it prints its failures
            ort.preload_dlls()
        session = open_session(probe, "cuda")
        # A provider that fails to load is dropped in silence: only the session can tell.
        if _CUDA in session.get_providers():
            # A GPU that is too old for the wheel loads, and fails at its first kernel.
            tensor, indices = session.get_inputs()
            feed = {
                tensor.name: np.zeros([1] * len(tensor.shape), np.float16),
                indices.name: np.zeros([1] * len(indices.shape), np.int64),
            }
            session.run(None, feed)
            return None
        cause = "its libraries did not load"
    except Exception as error:  # ONNX Runtime's errors share no base class
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
    return (
        f"CUDA failed ({cause}). Check that `nvidia-smi` shows CUDA 13 or later, and install the "
        'extra: pip install ".[cuda]"'
    )


def _is_installed(distribution: str) -> bool:
    return any(True for _ in metadata.distributions(name=distribution))
