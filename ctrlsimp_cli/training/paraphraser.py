"""The paraphraser's training loop, with checkpoints that it resumes from."""

import hashlib
import pickle
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from ctrlsimp_cli.errors import FileError, UsageError
from ctrlsimp_cli.files import replacing
from ctrlsimp_cli.runtime.tokens import MAX_TOKENS, load_tokenizer
from ctrlsimp_cli.training.examples import Example, collate, make_examples, plan_batches
from ctrlsimp_cli.training.loss import COPY_LOSS_WEIGHT, VocabularySampler, losses
from ctrlsimp_cli.training.network import ParaphraserNetwork
from ctrlsimp_cli.training.recipe import Recipe

CHECKPOINT = "checkpoint.pt"


@dataclass(frozen=True)
class Step:
    """Reported after each step. `held_out_loss` comes with each checkpoint, once it is saved."""

    done: int
    total: int
    loss: float
    held_out_loss: float | None = None


def train_paraphraser(
    pairs: Sequence[tuple[str, str]],
    base_folder: Path,
    run: Path,
    recipe: Recipe,
    report: Callable[[Step], None],
) -> None:
    """Train into the folder `run`, going on from its checkpoint. See `check_resumable`."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(recipe.seed)
    rng = random.Random(recipe.seed)
    examples = make_examples(pairs, load_tokenizer(base_folder / "tokenizer.json"))
    if not examples:
        raise UsageError(f"No pair is under {MAX_TOKENS} tokens. Give one sentence to a row.")
    rng.shuffle(examples)
    cut = min(recipe.held_out, len(examples) // 10)
    held_out, examples = examples[:cut], examples[cut:]
    plan = plan_batches(examples, recipe.batch_size, recipe.epochs, rng)

    network = ParaphraserNetwork(base_folder, recipe.rank).to(device)
    in_bfloat16 = _has_fast_bfloat16(device)
    if in_bfloat16:
        network.store_frozen_as(torch.bfloat16)
    autocast = torch.autocast(device, torch.bfloat16, enabled=in_bfloat16)
    parameters = list(network.adapter().values())
    optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    sampler = VocabularySampler(examples, len(network.embeddings))

    settings = _settings(pairs, recipe)
    first = _resume(run / CHECKPOINT, network, optimizer)
    for step in range(first, len(plan)):
        # Seeded by step, so that a resumed run sees what an unbroken one would.
        step_rng = random.Random(f"{recipe.seed}/{step}")
        torch.manual_seed(step_rng.getrandbits(63))
        optimizer.param_groups[0]["lr"] = recipe.rate_at(step, len(plan))
        with autocast:
            generation, copy = losses(network, collate(plan[step], device, step_rng), sampler)
        (generation + COPY_LOSS_WEIGHT * copy).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()

        done, held_out_loss = step + 1, None
        if done % recipe.checkpoint_steps == 0 or done == len(plan):
            with autocast:
                held_out_loss = _mean_loss(network, held_out or plan[step], device)
            state = {"settings": settings, "step": done, "optimizer": optimizer.state_dict()}
            with replacing(run / CHECKPOINT) as temporary:
                torch.save(state | {"adapter": network.adapter()}, temporary)
        report(Step(done, len(plan), generation.item(), held_out_loss))


def check_resumable(pairs: Sequence[tuple[str, str]], run: Path, recipe: Recipe) -> None:
    """Refuse a folder that holds another run."""
    path = run / CHECKPOINT
    if path.exists():
        saved, wanted = read_checkpoint(path)["settings"], _settings(pairs, recipe)
        if changed := [name for name in wanted if saved.get(name) != wanted[name]]:
            raise UsageError(
                f"{path}: this run was started with other {', '.join(changed)}. "
                "Repeat its settings to resume it, or choose a new --run folder."
            )


def read_checkpoint(path: Path) -> dict[str, Any]:
    try:
        return dict(torch.load(path, map_location="cpu"))
    except (OSError, RuntimeError, EOFError, pickle.UnpicklingError) as error:
        raise FileError(
            f"{path}: the checkpoint is missing or damaged. "
            "Make one with `ctrlsimp-model train` and a new --run folder."
        ) from error


def _has_fast_bfloat16(device: str) -> bool:
    """Native bfloat16 trains two to three times as fast as fp32; emulated, it is far slower."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _settings(pairs: Sequence[tuple[str, str]], recipe: Recipe) -> dict[str, object]:
    return asdict(recipe) | {"pairs": hashlib.sha256(repr(list(pairs)).encode()).hexdigest()}


def _resume(path: Path, network: ParaphraserNetwork, optimizer: torch.optim.Optimizer) -> int:
    """Load the checkpoint, if there is one, and return the number of steps already done."""
    if not path.exists():
        return 0
    state = read_checkpoint(path)
    network.load_adapter(state["adapter"])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["step"])


@torch.no_grad()
def _mean_loss(network: ParaphraserNetwork, examples: Sequence[Example], device: str) -> float:
    """The generation loss for each token, over the whole vocabulary."""
    total = 0.0
    for chunk in plan_batches(examples, 16, 1, random.Random(0)):
        generation, _ = losses(network, collate(chunk, device))
        total += generation.item() * sum(len(example.target) for example in chunk)
    return total / sum(len(example.target) for example in examples)
