"""Measure how many words a model keeps at each setting, so that --copy means what it says."""

from collections.abc import Sequence
from statistics import fmean

from ctrlsimp_cli.paraphrasing.calibration import Calibration
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.paraphraser import Paraphraser
from ctrlsimp_cli.words import copy_ratio

# Local edits stay good the longest, but only a free rewrite can change much more than a quarter.
_LOCAL = [
    *(Controls(None, None, 0, True, boldness) for boldness in (-16.0, -3.0, -1.2, 0.0, 1.2)),
    *(Controls(0.7, None, 0, True, boldness) for boldness in (2.0, 3.0)),
]
_GENTLE = [Controls(1.0, 1.0, 0, boldness=-4.0), *(Controls(c, 0.95, 0) for c in (0.95, 0.8, 0.7))]
_FREE = [
    Controls(copy, length, 0, boldness=boldness)
    for copy, length, boldness in [(0.6, 0.9, 0.5), (0.5, 0.95, 1), (0.5, 0.95, 2), (0.4, 0.95, 3)]
]
_MOST_SENTENCES = 160


def calibrate(paraphraser: Paraphraser, sentences: Sequence[str], *, local: bool) -> Calibration:
    """`local` is for a model that learnt from single edits."""
    sentences = list(filter(paraphraser.fits, sentences))
    sample = sentences[:: -(-len(sentences) // _MOST_SENTENCES)] if sentences else []
    steps = []
    for controls in [*(_LOCAL if local else _GENTLE), *_FREE] if sample else []:
        rewrites = paraphraser.rewrite(sample, controls)
        kept = (copy_ratio(old, new or old) for old, new in zip(sample, rewrites, strict=True))
        steps.append((fmean(kept), controls))
    return Calibration(steps)
