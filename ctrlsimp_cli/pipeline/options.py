"""What the user asks of a simplification."""

from dataclasses import dataclass
from typing import Any, Literal, Self, get_args

from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.words import WORD

Risk = Literal["least", "normal", "most"]

WIDEST_BEAM = 16  # the paper uses 10; time, and the memory for one sentence, grow with the width
SPLITTERS = ("rules", "dissim")
PRESETS: dict[str, dict[str, Any]] = {
    "balanced": {},
    "light": {"copy": 0.9, "risk": "least"},
    "max": {"copy": 0.72, "risk": "most"},
    "split": {"focus": "split"},
    "delete": {"split": False, "delete": True, "focus": "delete"},
    "paraphrase": {"split": False},
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """`focus` splits wherever possible, or deletes to under 0.7 of the length where possible,
    instead of where the ranker prefers it. It has no effect while that operation is off.
    `risk` is how sure an edit must be. At "least", only long sentences are split; at
    "most", the neural splitter tries those that the rules cannot split.
    """

    copy: float | None = 0.8  # the share of words to keep, a soft aim; None lets the model choose
    split: bool = True
    delete: bool = False  # secondary detail may be dropped
    paraphrase: bool = True
    focus: Literal["split", "delete"] | None = None
    splitter: str = "rules"  # or "dissim", the user's build of the original
    beam: int = 1  # 1 is greedy decoding; a wider beam also gives more neural candidates
    guards: bool = True  # off, the paraphraser's edits are applied whatever they mean
    lines: bool = False  # each line is one unit, and owes nothing to the others
    risk: Risk = "normal"
    keep: tuple[str, ...] = ()  # terms that stay, even with the guards off
    glossary: tuple[tuple[str, str], ...] = ()  # terms, each with the user's own replacement

    def __post_init__(self) -> None:
        self._tidy_terms()
        if self.copy is not None and not 0 < self.copy <= 1:
            hint = f"Did you mean {self.copy / 100:g}?" if 10 <= self.copy <= 100 else "Try 0.6."
            raise UsageError(f"--copy must be above 0 and at most 1, not {self.copy:g}. {hint}")
        if not isinstance(self.beam, int) or not 1 <= self.beam <= WIDEST_BEAM:
            raise UsageError(
                f"--beam must be a whole number from 1 to {WIDEST_BEAM}, not {self.beam!r}."
            )
        if self.splitter not in SPLITTERS:
            raise UsageError(f"--splitter must be {' or '.join(SPLITTERS)}, not {self.splitter!r}.")
        if self.focus not in ("split", "delete", None):
            raise UsageError(f"focus must be 'split', 'delete' or None, not {self.focus!r}.")
        if self.risk not in get_args(Risk):
            raise UsageError(f"risk must be 'least', 'normal' or 'most', not {self.risk!r}.")

    def _tidy_terms(self) -> None:
        """Take also a lone term, lists and a dictionary, as callers will write them."""
        keep = [self.keep] if isinstance(self.keep, str) else self.keep
        terms = tuple(" ".join(term.split()) for term in keep)
        pairs = tuple(
            (" ".join(old.split()), " ".join(new.split()))
            for old, new in dict(self.glossary).items()
        )
        for term in (*terms, *(term for pair in pairs for term in pair)):
            if not WORD.search(term):
                raise UsageError(f"A term to keep or replace needs a word in it, not {term!r}.")
        object.__setattr__(self, "keep", terms)
        object.__setattr__(self, "glossary", pairs)

    @classmethod
    def preset(cls, name: str, **overrides: Any) -> Self:
        """The options of one of `PRESETS`, with any fields set otherwise."""
        if name not in PRESETS:
            *others, last = PRESETS
            raise UsageError(f"--preset must be {', '.join(others)} or {last}, not {name!r}.")
        return cls(**PRESETS[name] | overrides)
