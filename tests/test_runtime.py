"""Model folders, the cache and the first run."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import HTTPServer, SimpleHTTPRequestHandler
from importlib.util import find_spec

import pytest

from ctrlsimp_cli import ModelError
from ctrlsimp_cli.runtime.cache import cached_folder
from ctrlsimp_cli.runtime.model_folder import MANIFEST, RANKER, ModelFolder, shipped_folder
from ctrlsimp_cli.runtime.parser import default_parser

HARD = b"The repairs will commence on 3 March."


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CTRLSIMP_CACHE", str(tmp_path))
    return tmp_path


@pytest.fixture
def refusing_server():
    """Stands in for a proxy that lets nothing through."""

    class Handler(SimpleHTTPRequestHandler):
        def send_head(self):
            self.send_error(403)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_shipped_files_match_their_manifest_and_stay_small():
    model = ModelFolder.open()
    sizes = [model.file(name).stat().st_size for name in model.sha256]
    assert max(sizes) < 25e6
    assert sum(sizes) < 30e6


def test_a_damaged_or_newer_model_is_refused(tmp_path):
    folder = shutil.copytree(shipped_folder(), tmp_path / "model")
    (folder / RANKER).write_bytes(b"cut short")
    with pytest.raises(ModelError, match="checksum"):
        ModelFolder.open(folder).file(RANKER)
    (folder / MANIFEST).write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ModelError, match="Upgrade"):
        ModelFolder.open(folder)


def test_an_entry_is_built_once_and_again_if_damaged(cache):
    builds = []

    def build(folder):
        builds.append(folder)
        (folder / "weights").write_text("good")

    with ThreadPoolExecutor(4) as pool:
        (folder,) = set(pool.map(cached_folder, ["entry"] * 4, [build] * 4))
    assert len(builds) == 1
    (folder / "weights").write_text("evil")
    assert (cached_folder("entry", build) / "weights").read_text() == "good"


def test_an_interrupted_build_leaves_nothing(cache):
    def build(folder):
        (folder / "weights").write_text("half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached_folder("entry", build)
    assert not [path for path in cache.iterdir() if path.is_dir()]


def test_a_cache_that_cannot_be_written_names_the_cure(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CTRLSIMP_CACHE", str(tmp_path / "file"))
    with pytest.raises(ModelError, match="Set CTRLSIMP_CACHE"):
        cached_folder("entry", print)


@pytest.mark.parametrize("flags", [[], ["--offline"]])
@pytest.mark.parametrize("missing", ["bart-base", "en_core_web_sm"])
def test_a_failed_download_says_what_to_do(command, tmp_path, refusing_server, missing, flags):
    if missing == "bart-base":
        flags = [*flags, "--spacy-model", default_parser()]
    elif find_spec(missing):
        pytest.skip(f"{missing} is installed, so it is never downloaded")
    result = command(
        "ctrlsimp",
        *flags,
        stdin=HARD,
        CTRLSIMP_CACHE=str(tmp_path / "cache"),
        HF_HUB_CACHE=str(tmp_path / "hub"),
        HF_ENDPOINT=refusing_server,
        CTRLSIMP_CONDA_CHANNEL=f"{refusing_server}/channel",
    )
    (line,) = result.stderr.decode().splitlines()
    assert missing in line
    assert "ctrlsimp-model download" in line
    assert (result.returncode, result.stdout) == (3, b"")


@pytest.mark.slow
def test_a_downloaded_folder_serves_a_machine_with_no_network(command, tmp_path, refusing_server):
    assert command("ctrlsimp-model", "download", "-o", tmp_path / "here").returncode == 0
    cache = str((tmp_path / "here").rename(tmp_path / "there"))
    result = command(
        "ctrlsimp",
        stdin=HARD,
        CTRLSIMP_CACHE=cache,
        HF_HUB_CACHE=str(tmp_path / "empty"),
        HF_ENDPOINT=refusing_server,
        CTRLSIMP_CONDA_CHANNEL=f"{refusing_server}/channel",
    )
    assert result.returncode == 0
    assert result.stdout not in (HARD, b"")


def test_info_names_the_model_and_the_device(command):
    shown = command("ctrlsimp-model", "info", CUDA_VISIBLE_DEVICES="").stdout.decode()
    assert ModelFolder.open().fingerprint in shown
    assert "cpu, int8" in shown
    assert "no CUDA" in shown
