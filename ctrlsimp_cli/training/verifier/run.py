"""Train the verifier's network into a run's folder, where `export` finds it."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save
from tokenizers import Tokenizer
from torch.nn import functional

from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.files import write_whole
from ctrlsimp_cli.guards.reading import Row, lay_out
from ctrlsimp_cli.runtime.model_folder import READER, TOKENIZER
from ctrlsimp_cli.runtime.tokens import MAX_TOKENS, load_tokenizer
from ctrlsimp_cli.training.examples import like_lengths
from ctrlsimp_cli.training.paraphraser import has_fast_bfloat16
from ctrlsimp_cli.training.verifier.cases import VERDICTS, Case
from ctrlsimp_cli.training.verifier.reader import Reader

_BATCH_SIZE = 16  # rows
_LEARNING_RATE = 7e-4
_WARM_SHARE = 0.05

Lesson = tuple[Row, list[int]]  # with the verdict on each of its edits


def train_verifier(
    cases: Sequence[Case],
    base_folder: Path,
    run: Path,
    *,
    epochs: int,
    seed: int,
    progress: Callable[[float], None],
) -> None:
    lessons = list(_lessons(cases, load_tokenizer(base_folder / TOKENIZER)))
    if not lessons:
        raise UsageError(f"No case has under {MAX_TOKENS} tokens. Add some.")
    rng, device = random.Random(seed), "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(seed)
    reader = Reader(base_folder).to(device)
    plan = like_lengths(lessons, lambda lesson: len(lesson[0].tokens), _BATCH_SIZE, epochs, rng)

    others = [tensor for name, tensor in reader.adapter().items() if name != "regard"]
    groups: list[dict[str, Any]] = [
        {"params": others},
        {"params": [reader.regard], "lr": 10 * _LEARNING_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, _LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    warm = _WARM_SHARE * len(plan)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: min((step + 1) / warm, 1) * (1 - step / len(plan)),
    )
    for step, batch in enumerate(plan, 1):
        with torch.autocast(device, torch.bfloat16, enabled=has_fast_bfloat16(device)):
            logits = reader.read([row for row, _ in batch])
        verdicts = torch.tensor([verdict for _, own in batch for verdict in own], device=device)
        functional.cross_entropy(logits.float(), verdicts).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(reader.adapter().values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        progress(step / len(plan))
    weights = {name: t.detach().half().cpu().contiguous() for name, t in reader.adapter().items()}
    write_whole(run / READER, [save(weights)])


def _lessons(cases: Sequence[Case], tokenizer: Tokenizer) -> Iterator[Lesson]:
    edits: defaultdict[str, list[tuple[list[int], int]]] = defaultdict(list)
    for case in cases:
        if len(tokens := tokenizer.encode(case.edited).ids) <= MAX_TOKENS:
            edits[case.source].append((tokens, VERDICTS.index(case.verdict)))
    for source, own in edits.items():
        verdicts = (verdict for _, verdict in own)
        if len(tokens := tokenizer.encode(source).ids) <= MAX_TOKENS:
            for row in lay_out(tokens, [edited for edited, _ in own]):
                yield row, [next(verdicts) for _ in range(row.edits)]
