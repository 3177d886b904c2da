"""Turn hard English into plain English. The names in `__all__` are the Python API."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from ctrlsimp_cli.edits import Block, Edit, Span
from ctrlsimp_cli.errors import CtrlsimpError, FileError, ModelError, UsageError
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import Change, Result, SentenceResult

if TYPE_CHECKING:
    from ctrlsimp_cli.pipeline.file_job import simplify_file
    from ctrlsimp_cli.pipeline.simplifier import Simplifier

__all__ = [
    "Block",
    "Change",
    "CtrlsimpError",
    "Edit",
    "FileError",
    "ModelError",
    "Options",
    "Result",
    "SentenceResult",
    "Simplifier",
    "Span",
    "UsageError",
    "simplify_file",
]

# ONNX Runtime's builds report usage to their maker unless this is set before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# These import spaCy and ONNX Runtime, which `ctrlsimp --help` should not wait for.
_ON_FIRST_USE = {"Simplifier": "simplifier", "simplify_file": "file_job"}


def __getattr__(name: str) -> object:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.pipeline.{_ON_FIRST_USE[name]}"), name)
