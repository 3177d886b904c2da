"""The paraphraser's training loop, with checkpoints that it resumes from."""

import math
import pickle
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

from ctrlsimp_cli.errors import FileError, UsageError
from ctrlsimp_cli.files import replacing
from ctrlsimp_cli.runtime.model_folder import ADAPTER, ModelFolder
from ctrlsimp_cli.runtime.tokens import MAX_TOKENS, load_tokenizer
from ctrlsimp_cli.training.examples import Example, collate, make_examples, plan_batches
from ctrlsimp_cli.training.lessons import divide_lessons
from ctrlsimp_cli.training.loss import VocabularySampler, losses
from ctrlsimp_cli.training.network import ParaphraserNetwork
from ctrlsimp_cli.training.pairs import Corpus, Pair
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
    corpus: Corpus | Sequence[tuple[str, str]],
    base_folder: Path,
    run: Path,
    recipe: Recipe,
    report: Callable[[Step], None],
    start: ModelFolder | None = None,
) -> None:
    """Train into the folder `run`, from its checkpoint, else from `start`, else from the base."""
    corpus = corpus if isinstance(corpus, Corpus) else Corpus([Pair(*pair) for pair in corpus])
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(recipe.seed)
    rng = random.Random(recipe.seed)
    lessons, aside = divide_lessons(corpus, recipe.held_out, rng)
    tokenizer = load_tokenizer(base_folder / "tokenizer.json")
    examples, held_out = make_examples(lessons, tokenizer), make_examples(aside, tokenizer)
    if not examples:
        raise UsageError(f"No pair is under {MAX_TOKENS} tokens. Give one sentence to a row.")
    plan = plan_batches(examples, recipe.batch_size, recipe.epochs, rng)[: recipe.most_steps]

    network = _network(base_folder, recipe, start).to(device)
    in_bfloat16 = has_fast_bfloat16(device)
    if in_bfloat16:
        network.store_frozen_as(torch.bfloat16)
    autocast = torch.autocast(device, torch.bfloat16, enabled=in_bfloat16)
    parameters = list(network.adapter().values())
    optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    sampler = VocabularySampler(examples, len(network.embeddings))

    state: dict[str, Any] = {
        "settings": _settings(corpus, recipe, start),
        "step": 0,
        "best": {"loss": math.inf},
        "unseen": [lesson.source for lesson in aside or lessons[: recipe.held_out]],
    }
    if (run / CHECKPOINT).exists():
        state = read_checkpoint(run / CHECKPOINT)
        network.load_adapter(state["adapter"])
        optimizer.load_state_dict(state["optimizer"])
    for step in range(state["step"], len(plan)):
        # Seeded by step, so that a resumed run sees what an unbroken one would.
        step_rng = random.Random(f"{recipe.seed}/{step}")
        torch.manual_seed(step_rng.getrandbits(63))
        optimizer.param_groups[0]["lr"] = recipe.rate_at(step, len(plan))
        with autocast:
            found = losses(network, collate(plan[step], device, step_rng), sampler)
        found.total().backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()

        done, loss = step + 1, None
        if done % recipe.checkpoint_steps == 0 or done == len(plan):
            with autocast:
                loss = _mean_loss(network, held_out or plan[step], device)
            adapter = {name: tensor.detach().clone() for name, tensor in network.adapter().items()}
            state |= {"step": done, "adapter": adapter, "optimizer": optimizer.state_dict()}
            if loss < state["best"]["loss"] or not held_out:
                state["best"] = {"loss": loss, "step": done, "adapter": adapter}
            with replacing(run / CHECKPOINT) as temporary:
                torch.save(state, temporary)
        report(Step(done, len(plan), found.generation.item(), loss))


def check_resumable(corpus: Corpus, run: Path, recipe: Recipe, start: ModelFolder | None) -> None:
    """Refuse a folder that holds another run."""
    path = run / CHECKPOINT
    if path.exists():
        saved, wanted = read_checkpoint(path)["settings"], _settings(corpus, recipe, start)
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


def has_fast_bfloat16(device: str) -> bool:
    """Native bfloat16 trains two to three times as fast as fp32; emulated, it is far slower."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _settings(corpus: Corpus, recipe: Recipe, start: ModelFolder | None) -> dict[str, object]:
    origin = start.digest([ADAPTER]) if start else None
    return asdict(recipe) | corpus.checksums() | {"start": origin}


def _network(base_folder: Path, recipe: Recipe, start: ModelFolder | None) -> ParaphraserNetwork:
    """The rank of a model to start from can grow, but not shrink."""
    weights = load_file(start.file(ADAPTER)) if start else {}
    ranks = (len(tensor) for name, tensor in weights.items() if name.endswith(".down"))
    network = ParaphraserNetwork(base_folder, max([recipe.rank, *ranks]), recipe.copy_network)
    network.load_adapter(weights)
    return network


@torch.no_grad()
def _mean_loss(network: ParaphraserNetwork, examples: Sequence[Example], device: str) -> float:
    """The generation loss for each token, over the whole vocabulary."""
    total = 0.0
    for chunk in plan_batches(examples, 16, 1, random.Random(0)):
        generation = losses(network, collate(chunk, device)).generation
        total += generation.item() * sum(len(example.target) for example in chunk)
    return total / sum(len(example.target) for example in examples)
