"""Fetch the base checkpoint from the Hugging Face Hub."""

from pathlib import Path

from ctrlsimp_cli.errors import ModelError
from ctrlsimp_cli.files import sha256_of
from ctrlsimp_cli.runtime.model_folder import BaseModel


def fetch_base(base: BaseModel, *, offline: bool = False) -> Path:
    """The folder that holds the checkpoint's verified files, in the Hub client's own cache."""
    paths = [_fetch(base, name, offline) for name in base.sha256]
    return paths[0].parent


def _fetch(base: BaseModel, name: str, offline: bool) -> Path:
    from huggingface_hub import hf_hub_download  # slow to import, and only a first run needs it

    for again in (False, True):
        try:
            path = Path(
                hf_hub_download(
                    base.repository,
                    name,
                    revision=base.revision,
                    local_files_only=offline,
                    force_download=again and not offline,
                )
            )
        except Exception as error:  # the client lets its HTTP libraries' own errors through
            cause = "--offline was given" if offline else type(error).__name__
            raise ModelError(
                f"{base.repository}: cannot download {name} ({cause}). The first run needs "
                "huggingface.co and 1 GB of disk: connect, or set HTTPS_PROXY or HF_ENDPOINT, "
                "then run `ctrlsimp-model download`."
            ) from error
        if sha256_of(path) == base.sha256[name]:
            return path
    raise ModelError(
        f"{path}: the download does not match its checksum. "
        "Check any proxy or mirror, then run `ctrlsimp-model download`."
    )
