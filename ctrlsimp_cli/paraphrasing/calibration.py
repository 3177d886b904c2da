"""From the share of words that the user wants kept, to the controls that keep it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.paraphraser import controls_for
from ctrlsimp_cli.runtime.model_folder import CALIBRATION, ModelFolder


@dataclass(frozen=True)
class Calibration:
    """Settings from timid to bold, each with the share of words that it was measured to keep."""

    steps: Sequence[tuple[float, Controls]] = ()  # none in a model of format 1 or 2

    def controls_for(self, copy: float | None, *, guarded: bool = False) -> Controls:
        """The guards can keep little of a free rewrite, so they get local edits if they can."""
        local = [step for step in self.steps if step[1].local]
        if copy is None and local:
            return Controls(added_sentences=0, local=True)
        if copy is None or not self.steps:
            return controls_for(copy)
        steps = local if guarded and local else self.steps
        return min(steps, key=lambda step: abs(step[0] - copy))[1]

    def to_json(self) -> str:
        rows = ({"kept": round(kept, 3)} | asdict(controls) for kept, controls in self.steps)
        return "[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n"

    @classmethod
    def of(cls, model: ModelFolder) -> Self:
        if CALIBRATION not in model.sha256:
            return cls()
        rows = json.loads(model.file(CALIBRATION).read_bytes())
        return cls([(row.pop("kept"), Controls(**row)) for row in rows])
