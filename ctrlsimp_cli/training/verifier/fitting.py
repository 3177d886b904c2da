"""Fit the verifier to a paraphraser: calibrate its chances, and weigh that model's agreement."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ctrlsimp_cli.edits import apply_edits
from ctrlsimp_cli.guards.priors import Priors
from ctrlsimp_cli.guards.verifier import Fitting, Floats, Version, evidence, read, softmax
from ctrlsimp_cli.paraphrasing.proposals import propose_widely
from ctrlsimp_cli.parse import parse_each
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.training.verifier.cases import VERDICTS, Case
from ctrlsimp_cli.words import added_sentences

_DECAY = 2.0
_STEPS = 200


def fit_verifier(models: Models, cases: Sequence[Case]) -> Fitting:
    """Neither network may have learnt from `cases`."""
    by_source: defaultdict[str, list[Case]] = defaultdict(list)
    for case in cases:
        by_source[case.source].append(case)
    sources = list(by_source)
    versions = [
        [Version(c.edited, c.edited in own, added_sentences(source, c.edited) > 0) for c in found]
        for (source, found), own in zip(by_source.items(), _proposed(models, sources), strict=True)
    ]
    logits = read(models.reader, sources, versions, models.threads)
    features = evidence(logits, sources, versions, Priors.of(models.folder))
    verdicts = [VERDICTS.index(case.verdict) for own in by_source.values() for case in own]
    weights = regression(features, verdicts)
    return Fitting(Fitting.digest(models.folder), weights.astype(float).round(4).tolist())


def _proposed(models: Models, sources: Sequence[str]) -> list[set[str]]:
    """Each sentence with each edit that the paraphraser proposes by default."""
    controls = models.calibration.controls_for(Options.copy, guarded=True)
    rewrites = models.paraphraser.rewrites(sources, controls)
    return [
        {
            apply_edits(tokens.text, proposal.edits)
            for proposal in propose_widely(tokens, own, models.suggestions)
            if proposal.by_model
        }
        for tokens, own in zip(parse_each(models.parser, sources), rewrites, strict=True)
    ]


def regression(features: Floats, verdicts: Sequence[int]) -> Floats:
    """Multinomial logistic weights [features, verdicts], by Böhning's bound on the Hessian."""
    labels = np.eye(len(VERDICTS), dtype=np.float32)[list(verdicts)]
    weights = np.zeros((features.shape[1], len(VERDICTS)), np.float32)
    step = np.linalg.inv(features.T @ features / 2 + _DECAY * np.eye(len(weights)))
    for _ in range(_STEPS):
        weights -= step @ (features.T @ (softmax(features @ weights) - labels) + _DECAY * weights)
    return weights
