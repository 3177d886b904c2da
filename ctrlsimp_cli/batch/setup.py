"""Which models run, and where: all that decides a result besides the text and the options."""

import hashlib
import os
from dataclasses import dataclass, replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.runtime.model_folder import ModelFolder, graph_file

if TYPE_CHECKING:
    from ctrlsimp_cli.pipeline.simplifier import Simplifier

_LIBRARIES = "ctrlsimp lemminflect onnxruntime onnxruntime-gpu spacy tokenizers".split()


@dataclass(frozen=True, kw_only=True)
class Setup:
    """The arguments of `Simplifier`."""

    device: str = "auto"
    threads: int | None = None
    model: Path | None = None
    spacy_model: str | None = None
    offline: bool = False
    dissim_jar: Path | None = None

    def __post_init__(self) -> None:
        """A run that the cache answers builds no `Simplifier`, which would refuse these."""
        if self.device not in ("auto", "cuda", "cpu"):
            raise UsageError(f"--device must be auto, cuda or cpu, not {self.device!r}.")
        if self.threads is not None and self.threads < 1:
            raise UsageError(f"--threads must be 1 or more, not {self.threads}.")

    def simplifier(self, options: Options) -> "Simplifier":
        from ctrlsimp_cli.pipeline.simplifier import Simplifier

        return Simplifier(options, **vars(self))

    def folder(self) -> ModelFolder:
        return ModelFolder.open(self.model)

    def resolved(self) -> Self:
        """With the device and the threads that a run would choose."""
        from ctrlsimp_cli.runtime.devices import choose_device, default_threads

        device = choose_device(self.device, self.folder().file(graph_file("select", "fp16")))
        return replace(self, device=device.kind, threads=self.threads or default_threads())

    def installation(self) -> tuple[object, ...]:
        """Changes with our code, its libraries, the parser or DisSim, and loads none of them."""
        parser = self.spacy_model or "en_core_web_sm"
        jar = self.dissim_jar or os.environ.get("CTRLSIMP_DISSIM_JAR")
        return (
            code_digest(),
            [_version(library) for library in _LIBRARIES],
            (parser, _version(parser), self.spacy_model and _stamps(self.spacy_model)),
            jar and _stamps(jar),
        )


@cache
def code_digest() -> str:
    """The version alone would not do: a checkout changes without it."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except (metadata.PackageNotFoundError, ValueError):
        return None


def _stamps(name: str | Path) -> list[tuple[str, int, int]]:
    """The size and time of a file, or of each file of a spaCy model's folder."""
    path = Path(os.path.expanduser(name)).absolute()  # noqa: PTH111 (pathlib raises on "~nobody")
    try:
        files = sorted(path.rglob("*")) if (path / "config.cfg").exists() else [path]
        return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    except OSError:  # loading it will say what is wrong
        return []
