import os
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import settings

from ctrlsimp_cli import Options, Simplifier
from ctrlsimp_cli.parse import parse_each
from ctrlsimp_cli.runtime.devices import choose_device
from ctrlsimp_cli.runtime.model_folder import ModelFolder, graph_file
from ctrlsimp_cli.runtime.parser import load_parser

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def result_caches(tmp_path_factory):
    """No test, and no fixture, may touch the user's own result cache."""
    folder = tmp_path_factory.mktemp("results")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CTRLSIMP_RESULT_CACHE", str(folder))
        yield folder


@pytest.fixture(autouse=True)
def result_cache(result_caches, monkeypatch):
    """The folder of this test's own result cache."""
    folder = result_caches / uuid4().hex
    monkeypatch.setenv("CTRLSIMP_RESULT_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """Finds a file of the data that is kept outside the repository."""

    def find(name):
        path = Path(os.environ.get("CTRLSIMP_SHARED", ROOT.parent / "shared")) / name
        if not path.exists():
            pytest.skip(f"{name} is not in this repository; set CTRLSIMP_SHARED to its folder")
        return path

    return find


@pytest.fixture
def cuda():
    device = choose_device("auto", ModelFolder.open().file(graph_file("select", "fp16")))
    if device.kind != "cuda":
        pytest.skip(device.why_not_cuda)
    return device


@pytest.fixture(scope="session")
def parser():
    return load_parser()


@pytest.fixture(scope="session")
def parse(parser):
    return lambda sentence: next(parse_each(parser, [sentence]))


@pytest.fixture(scope="session")
def loaded_simplifier():
    return Simplifier(device="cpu")


@pytest.fixture
def simplifier(loaded_simplifier):
    """Gives the one loaded simplifier with the options asked for."""

    def with_options(**options):
        loaded_simplifier.options = Options(**options)
        return loaded_simplifier

    return with_options


@pytest.fixture(scope="session")
def command():
    """Runs one of the installed commands."""

    def run(name, *arguments, stdin=b"", cwd=None, **environment):
        return subprocess.run(
            [Path(sys.executable).with_name(name), *map(str, arguments)],
            input=stdin,
            capture_output=True,
            cwd=cwd,
            env=os.environ | environment,
            check=False,
        )

    return run
