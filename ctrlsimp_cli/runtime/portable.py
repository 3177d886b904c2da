"""Fill the cache with all that any machine needs, whatever this one has installed."""

from ctrlsimp_cli.runtime.model_folder import READER, ModelFolder
from ctrlsimp_cli.runtime.network import assembled_folder
from ctrlsimp_cli.runtime.parser import cached_parser
from ctrlsimp_cli.runtime.reader import reader_folder


def fill_cache(model: ModelFolder) -> None:
    cached_parser()
    for precision in ("int8", "fp16"):
        assembled_folder(model, precision, offline=False)
        if READER in model.sha256:
            reader_folder(model, precision, offline=False)
