"""Pick the best of a sentence's candidates."""

from collections.abc import Sequence
from pathlib import Path

from ctrlsimp_cli.ranking.features import feature_rows
from ctrlsimp_cli.runtime.devices import open_session
from ctrlsimp_cli.splitting.candidates import Candidate


class Ranker:
    """Always on the CPU: the network is too small to gain from a GPU."""

    def __init__(self, graph: Path) -> None:
        self._session = open_session(graph)
        metadata = self._session.get_modelmeta().custom_metadata_map
        self._rules = metadata["rules"].split()
        self._with_shape = metadata.get("features") == "paper shape"

    def choose(self, candidates: Sequence[Candidate]) -> Candidate:
        if len(candidates) == 1:
            return candidates[0]
        rows = feature_rows(candidates, self._rules, with_shape=self._with_shape)
        (scores,) = self._session.run(None, {"features": rows})
        return candidates[int(scores.argmax())]
