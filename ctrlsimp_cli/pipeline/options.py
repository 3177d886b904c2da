"""What the user asks of a simplification."""

from dataclasses import dataclass

from ctrlsimp_cli.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class Options:
    copy: float | None = 0.7  # the share of words to keep, a soft aim; None lets the model choose
    split: bool = True
    paraphrase: bool = True
    guards: bool = True  # off, every edit that the paraphraser proposes is applied
    lines: bool = False  # each line is one unit, and owes nothing to the others

    def __post_init__(self) -> None:
        if self.copy is not None and not 0 < self.copy <= 1:
            hint = f"Did you mean {self.copy / 100:g}?" if 10 <= self.copy <= 100 else "Try 0.6."
            raise UsageError(f"--copy must be above 0 and at most 1, not {self.copy:g}. {hint}")
