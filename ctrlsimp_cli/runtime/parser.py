"""Find, fetch and load spaCy's English model."""

import asyncio
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import spacy
from spacy.language import Language

from ctrlsimp_cli.errors import ModelError
from ctrlsimp_cli.runtime.cache import cached_folder

_NAME = "en_core_web_sm"
_VERSION = "3.8"
_PACKAGE = f"spacy-model-{_NAME}"
_TIMEOUT_SECONDS = 300


def load_parser(name: str | Path | None = None, *, offline: bool = False) -> Language:
    """Load `name`, else an installed en_core_web_sm, else the cached or downloaded one."""
    source = name or default_parser(offline=offline)
    try:
        parser = spacy.load(source)
    except (OSError, ValueError, AttributeError) as error:
        raise ModelError(
            f"{source}: not a spaCy model that spaCy {spacy.about.__version__} can load. "
            "Give --spacy-model an installed model's name or a model's folder."
        ) from error
    if parser.lang != "en" or not parser.has_pipe("parser"):
        raise ModelError(f"{source}: this model cannot parse English. Use one like {_NAME}.")
    return parser


def default_parser(*, offline: bool = False) -> str | Path:
    return _NAME if find_spec(_NAME) else cached_parser(offline=offline)


def cached_parser(*, offline: bool = False) -> Path:
    return cached_folder(f"{_NAME}-{_VERSION}", lambda folder: _fetch(folder, offline))


def _fetch(folder: Path, offline: bool) -> None:
    cure = (
        "Connect and run `ctrlsimp-model download`, or give --spacy-model the folder of a copy "
        f"of {_NAME}."
    )
    if offline:
        raise ModelError(f"{_NAME}: not downloaded yet, and --offline was given. {cure}")
    work = folder / "download"
    try:
        # In a thread of its own, since a caller such as a notebook may be running an event loop.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, asyncio.wait_for(_download(work), _TIMEOUT_SECONDS)).result()
    except Exception as error:  # rattler's errors share no base class
        raise ModelError(
            f"{_NAME}: cannot download it from conda-forge ({type(error).__name__}). {cure}"
        ) from error
    for path in next(work.rglob("config.cfg")).parent.iterdir():
        path.rename(folder / path.name)
    shutil.rmtree(work)


async def _download(folder: Path) -> None:
    """spaCy's makers publish no model on PyPI, so it comes from conda-forge."""
    from rattler import Client, Gateway  # only a first run needs it
    from rattler.package_streaming import download_and_extract

    channel = os.environ.get("CTRLSIMP_CONDA_CHANNEL", "conda-forge")
    (records,) = await Gateway(cache_dir=folder / "index").query(
        [channel], ["noarch"], [f"{_PACKAGE} {_VERSION}.*"], recursive=False
    )
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(Client(), newest.url, folder / "package", newest.sha256)
