"""Pick the best of a sentence's split candidates."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ctrlsimp_cli.ranking.features import features
from ctrlsimp_cli.runtime.devices import open_session
from ctrlsimp_cli.splitting.candidates import Candidate


class Ranker:
    """Always on the CPU: the network is too small to gain from a GPU."""

    def __init__(self, graph: Path) -> None:
        self._session = open_session(graph)
        self._rules = self._session.get_modelmeta().custom_metadata_map["rules"].split()

    def choose(self, candidates: Sequence[Candidate]) -> Candidate:
        if len(candidates) == 1:
            return candidates[0]
        rows = np.stack([features(candidate, self._rules) for candidate in candidates])
        (scores,) = self._session.run(None, {"features": rows})
        return candidates[int(scores.argmax())]
