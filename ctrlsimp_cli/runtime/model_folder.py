"""A folder of exported models and its manifest. docs/training.md describes the format."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self

from ctrlsimp_cli.errors import ModelError
from ctrlsimp_cli.files import sha256_of

FORMAT_VERSION = 4
MANIFEST = "manifest.json"
ADAPTER = "adapter.safetensors"
RANKER = "ranker.onnx"
LEXICON = "substitutions.tsv"
ATTESTED = "attested.tsv"
UNSAFE = "unsafe.tsv"
CALIBRATION = "calibration.json"
READER = "verifier.safetensors"
FITTING = "verifier.json"
VERDICTS = "verdicts.tsv"
PRIORS = "priors.tsv"
RATINGS = "ratings.tsv"
SUGGESTIONS = "suggestions.tsv"
TOKENIZER = "tokenizer.json"  # of the base model

Precision = Literal["int8", "fp16", "fp32"]
Graph = Literal["encoder", "decoder", "select"]

_CURE = "Reinstall ctrlsimp or, for a model of your own, run `ctrlsimp-model export` again."


@dataclass(frozen=True)
class BaseModel:
    """A checkpoint on the Hugging Face Hub, pinned by revision and by checksum."""

    repository: str
    revision: str
    sha256: dict[str, str]


BART_BASE = BaseModel(
    "facebook/bart-base",
    "aadd2ab0ae0c8268c7c9693540e9904811f36177",
    {
        "config.json": "c4022c931216afcb778991477332e5312aca8be478027ee3a8bf34b7004c44e2",
        "model.safetensors": "1bd3ac8e5b3ac71c77cf18fbcd8b113e0bfceced94c5cfbbb9a2b4bb4781190b",
        "tokenizer.json": "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
    },
)


def graph_file(graph: Graph | Literal["verifier"], precision: Precision) -> str:
    return f"{graph}.{precision}.onnx"


def shipped_folder() -> Path:
    """Inside the package in a wheel; beside it in a checkout."""
    package = Path(__file__).parents[1]
    installed = package / "exported_models"
    return installed if installed.is_dir() else package.with_name("exported_models")


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    base: BaseModel
    sha256: dict[str, str]

    @classmethod
    def open(cls, path: Path | None = None) -> Self:
        """Read the manifest of `path`, or of the shipped models."""
        path = path or shipped_folder()
        try:
            manifest = json.loads((path / MANIFEST).read_bytes())
            if manifest["format_version"] > FORMAT_VERSION:
                raise ModelError(
                    f"{path}: this model has format {manifest['format_version']}, and this "
                    f"ctrlsimp reads up to {FORMAT_VERSION}. Upgrade ctrlsimp."
                )
            return cls(path, BaseModel(**manifest["base"]), dict(manifest["sha256"]))
        except OSError as error:
            raise ModelError(
                f"{path}: cannot read {MANIFEST} ({error.strerror}). "
                "Give a folder that `ctrlsimp-model export` wrote."
            ) from error
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{path / MANIFEST}: the manifest is damaged. {_CURE}") from error

    @property
    def fingerprint(self) -> str:
        """Changes when any of the folder's files does."""
        return self.digest(sorted(self.sha256))

    def digest(self, names: list[str]) -> str:
        checksums = " ".join(self.sha256.get(name, "") for name in names)
        return hashlib.sha256(checksums.encode()).hexdigest()[:12]

    def file(self, name: str) -> Path:
        """The path of one of the folder's files, once its checksum has been verified."""
        path = self.path / name
        try:
            intact = sha256_of(path) == self.sha256.get(name)
        except OSError as error:
            raise ModelError(f"{path}: {error.strerror}. {_CURE}") from error
        if not intact:
            raise ModelError(f"{path}: the file does not match its checksum. {_CURE}")
        return path


def write_manifest(
    folder: Path, base: BaseModel, names: list[str], training: dict[str, object]
) -> None:
    manifest = {
        "format_version": FORMAT_VERSION,
        "base": asdict(base),
        "training": training,
        "sha256": {name: sha256_of(folder / name) for name in sorted(names)},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
