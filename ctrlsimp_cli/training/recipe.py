"""The numbers of a training run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    epochs: int = 2
    batch_size: int = 16
    rank: int = 32  # 6.8M trained parameters, 14 MB in fp16
    learning_rate: float = 8e-4
    warmup_steps: int = 40
    decay_share: float = 0.7  # the rate falls linearly to zero over this last share of the steps
    held_out: int = 320  # pairs set aside where there is no dev file; at most a tenth of them
    checkpoint_steps: int = 200
    seed: int = 0
    augment: bool = True
    copy_network: bool = True
    most_steps: int | None = None

    def rate_at(self, step: int, steps: int) -> float:
        warming, decaying = (step + 1) / self.warmup_steps, (1 - step / steps) / self.decay_share
        return self.learning_rate * min(1.0, warming, decaying)
