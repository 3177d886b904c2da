"""Measure how many words a model keeps at each setting, so that --copy means what it says."""

from collections.abc import Sequence
from math import ceil
from statistics import fmean

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.paraphrasing.calibration import Calibration
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.parse import parse_each
from ctrlsimp_cli.pipeline.context import Sentence
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.stages import run_stages
from ctrlsimp_cli.words import copy_ratio

# Local edits stay good the longest, but only a free rewrite can change much more than a quarter.
_LOCAL = [
    Controls(1.0, None, 0, True, -8.0),
    *(Controls(None, None, 0, True, boldness) for boldness in (-3.0, -1.2, 0.0, 1.2)),
    *(Controls(0.7, None, 0, True, boldness) for boldness in (2.0, 3.0)),
]
_GENTLE = [Controls(1.0, 1.0, 0, boldness=-4.0), *(Controls(c, 0.95, 0) for c in (0.95, 0.8, 0.7))]
_FREE = [
    Controls(0.6, 0.9, 0, boldness=0.5),
    *(Controls(0.5, 0.95, 0, boldness=boldness) for boldness in (1.5, 2.2, 3.0, 4.0)),
]
_MOST_SENTENCES = 160
_ONLY_REWORDING = Options(split=False, guards=False, lines=True)


def calibrate(models: Models, texts: Sequence[str], *, local: bool) -> Calibration:
    """`local` is for a model that learnt from single edits.

    It runs the stages, since they refuse some edits even with the guards off.
    """
    if not texts:
        return Calibration()
    sample = texts[:: ceil(len(texts) / _MOST_SENTENCES)]
    sentences = [
        Sentence(Span(0, len(tokens.text)), tokens, (), (), (), goes_on=False)
        for tokens in parse_each(models.parser, sample)
    ]
    steps = []
    for controls in [*(_LOCAL if local else _GENTLE), *_FREE]:
        models.calibration = Calibration([(1.0, controls)])
        results = run_stages(sentences, models, _ONLY_REWORDING, lambda share: None)
        steps.append((fmean(copy_ratio(r.source, r.output) for r in results), controls))
    return Calibration(steps)
