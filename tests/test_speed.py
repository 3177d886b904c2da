"""What makes it fast must change no result. Nothing here is timed."""

import numpy as np
import pytest

from ctrlsimp_cli import ModelError
from ctrlsimp_cli.paraphrasing.beam import search
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.decoding import decode_alternatives
from ctrlsimp_cli.runtime.batching import run_in_batches
from ctrlsimp_cli.runtime.devices import Device
from ctrlsimp_cli.runtime.model_folder import ModelFolder
from ctrlsimp_cli.runtime.network import Network
from ctrlsimp_cli.runtime.tokens import pad_rows

SENTENCES = [
    "Tenants shall utilise the side entrance prior to noon, and the the code is 4471.",
    "Payment is required.",
    "The physician, who subsequently retired, prescribed an alternative medication for gout.",
]


@pytest.mark.parametrize("controls", [Controls(None, None, 0, True), Controls(0.5, 1.3, 2)])
def test_drafts_give_what_one_token_at_a_time_gives(controls):
    network = Network(ModelFolder.open(), Device("cpu", "fp32"))
    sources = [network.tokenizer.encode(sentence).ids for sentence in SENTENCES]
    cache = network.encode(pad_rows(sources), np.stack([controls.encode()] * len(sources)))
    stepwise = search(network, cache, [len(source) * 3 // 2 + 8 for source in sources], 1)
    assert any(stepwise)
    assert decode_alternatives(network, sources, controls, 1, threads=2) == stepwise


def test_batches_shrink_when_memory_runs_out_and_stay_small():
    tried = []

    def run(batch):
        tried.append(len(batch))
        if len(batch) > 30:
            raise RuntimeError("BFCArena: Failed to allocate memory for requested buffer")
        return batch

    found = run_in_batches([10] * 400, run, device="cuda", threads=2, tokens=1000)
    assert found == list(range(400))
    assert tried == [100, 50] + [25] * 16


@pytest.mark.parametrize("cause", ["CUDA failure 2: out of memory", "a bad kernel"])
def test_any_other_failure_names_the_cause_and_the_cure(cause):
    def run(batch):
        raise RuntimeError(cause)

    with pytest.raises(ModelError, match=f"{cause}.*--device cpu"):
        run_in_batches([10] * 4, run, device="cuda", threads=1, tokens=1000)


@pytest.mark.slow
def test_bench_times_every_system(command, tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(SENTENCES))
    result = command(
        "ctrlsimp-model", "bench", tmp_path / "a.txt", "--rounds", "1", "--device", "cpu"
    )
    assert result.returncode == 0, result.stderr
    for part in ("paraphraser against CTranslate2", "against transformers", "verifier", "100.0%"):
        assert part in result.stdout.decode()
