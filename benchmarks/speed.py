"""Time the paraphraser in ONNX Runtime against transformers' greedy `generate`, in one run.

    python benchmarks/speed.py SENTENCES [--count 320] [--device cpu]

SENTENCES has one to a line; anything after a tab is ignored. Both sides run the same weights with
the same controls on the same cores. Needs the `train` extra, a Unix, and an idle machine.
"""

import argparse
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import numpy as np

from ctrlsimp_cli.documents.corpus import read_lines
from ctrlsimp_cli.paraphrasing.paraphraser import controls_for
from ctrlsimp_cli.runtime.base_model import fetch_base
from ctrlsimp_cli.runtime.model_folder import ADAPTER
from ctrlsimp_cli.runtime.tokens import END, PAD, load_tokenizer, pad_rows

COPY = 0.6
BATCH_SIZE = 32
ROUNDS = 3

Rewriter = Callable[[Sequence[str]], Sequence[str | None]]


def run_command(sentences: Sequence[str], device: str) -> tuple[float, float]:
    """The whole command's seconds and peak gigabytes, with its start-up."""
    command = [str(Path(sys.executable).with_name("ctrlsimp")), "--lines", "--device", device]
    started = time.perf_counter()
    subprocess.run(command, input="\n".join(sentences).encode(), capture_output=True, check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return time.perf_counter() - started, peak * (1 if sys.platform == "darwin" else 1024) / 1e9


def load_rivals(device: str) -> dict[str, Rewriter]:
    import torch
    from safetensors.torch import load_file
    from transformers import BartForConditionalGeneration, GenerationConfig
    from transformers.modeling_outputs import BaseModelOutput

    from ctrlsimp_cli.pipeline.models import Models
    from ctrlsimp_cli.training.network import ParaphraserNetwork

    models, controls = Models(device=device), controls_for(COPY)
    base, adapter = fetch_base(models.folder.base), load_file(models.folder.file(ADAPTER))
    tokenizer = load_tokenizer(base / "tokenizer.json")
    network = ParaphraserNetwork(base, len(adapter["encoder.layers.0.fc1.down"]))
    network.load_adapter(adapter)
    network.merge()  # so that transformers pays nothing for LoRA either

    bart = BartForConditionalGeneration.from_pretrained(base)
    bart.model.load_state_dict(network.bart.state_dict())
    bart.generation_config = GenerationConfig(  # type: ignore[no-untyped-call]
        decoder_start_token_id=END, eos_token_id=END, pad_token_id=PAD
    )
    network.bart = bart.model  # with transformers' own default attention
    torch.set_num_threads(models.threads)
    torch.nn.ModuleList([network, bart]).to(device).eval()

    @torch.inference_mode()
    def generate(sentences: Sequence[str]) -> list[str]:
        ids = {sentence: tokenizer.encode(sentence).ids for sentence in sentences}
        order = sorted(ids, key=lambda sentence: len(ids[sentence]))
        rewrites: dict[str, str] = {}
        for start in range(0, len(order), BATCH_SIZE):
            batch = order[start : start + BATCH_SIZE]
            source = torch.from_numpy(pad_rows([ids[sentence] for sentence in batch])).to(device)
            rows = torch.from_numpy(np.stack([controls.encode()] * len(batch))).to(device)
            memory, mask, _ = network.encode(source, rows, torch.zeros_like(source).float())
            written = bart.generate(
                encoder_outputs=BaseModelOutput(last_hidden_state=memory),
                attention_mask=mask,
                max_new_tokens=source.shape[1] * 3 // 2 + 8,
            )
            rewrites |= dict(zip(batch, tokenizer.decode_batch(written.tolist()), strict=True))
        return [rewrites[sentence] for sentence in sentences]

    return {
        f"ONNX {models.device.precision}": lambda s: models.paraphraser.rewrite(s, controls),
        "transformers fp32": generate,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--count", type=int, default=320)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    arguments = parser.parse_args()
    lines = (line.split("\t")[0] for line in read_lines(arguments.sentences) if line)
    sentences = list(dict.fromkeys(lines))[: arguments.count]

    # First, while this process is small: a child's peak memory starts from its parent's.
    run_command(sentences[:1], arguments.device)  # fills the cache
    seconds, gigabytes = run_command(sentences, arguments.device)

    rivals = load_rivals(arguments.device)
    times: dict[str, list[float]] = {name: [] for name in rivals}
    outputs = {name: rewrite(sentences[:BATCH_SIZE]) for name, rewrite in rivals.items()}  # warm-up
    for _ in range(ROUNDS):
        for name, rewrite in rivals.items():
            started = time.perf_counter()
            outputs[name] = rewrite(sentences)
            times[name].append(time.perf_counter() - started)

    count = len(sentences)
    print(f"{count} sentences of {sum(len(s.split()) for s in sentences) / count:.0f} words")
    for name, taken in times.items():
        print(f"{name:<20}{count / median(taken):7.1f} sentences a second")
    ratios = [theirs / ours for ours, theirs in zip(*times.values(), strict=True)]
    print(f"{'ratio':<20}{median(ratios):7.2f} ({min(ratios):.2f} to {max(ratios):.2f})")
    same = sum(ours == theirs for ours, theirs in zip(*outputs.values(), strict=True))
    print(f"{'same text':<20}{same / count:7.0%}")
    print(f"{'whole command':<20}{seconds:7.1f} s, {gigabytes:.2f} GB at its peak")


if __name__ == "__main__":
    main()
