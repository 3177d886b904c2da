"""The models of the pipeline, each loaded when it is first needed."""

from functools import cached_property
from pathlib import Path

from spacy.language import Language

from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.guards.priors import Priors
from ctrlsimp_cli.guards.ratings import Ratings
from ctrlsimp_cli.guards.verifier import Fitting, Verifier
from ctrlsimp_cli.guards.vocabulary import Vocabulary
from ctrlsimp_cli.paraphrasing.calibration import Calibration
from ctrlsimp_cli.paraphrasing.lexicon import Lexicon, read_lexicon
from ctrlsimp_cli.paraphrasing.paraphraser import Paraphraser
from ctrlsimp_cli.paraphrasing.suggestions import Suggestions
from ctrlsimp_cli.pipeline.options import Risk
from ctrlsimp_cli.ranking.ranker import Ranker
from ctrlsimp_cli.runtime.devices import choose_device, default_threads
from ctrlsimp_cli.runtime.model_folder import RANKER, ModelFolder, graph_file
from ctrlsimp_cli.runtime.network import Network
from ctrlsimp_cli.runtime.parser import load_parser
from ctrlsimp_cli.runtime.reader import Reader
from ctrlsimp_cli.splitting.dissim import DisSim


class Models:
    def __init__(
        self,
        *,
        device: str = "auto",
        threads: int | None = None,
        model: str | Path | None = None,
        spacy_model: str | Path | None = None,
        offline: bool = False,
        dissim_jar: str | Path | None = None,
    ) -> None:
        if device not in ("auto", "cuda", "cpu"):
            raise UsageError(f"--device must be auto, cuda or cpu, not {device!r}.")
        if threads is not None and threads < 1:
            raise UsageError(f"--threads must be 1 or more, not {threads}.")
        self.folder = ModelFolder.open(None if model is None else Path(model))
        self.device = choose_device(device, self.folder.file(graph_file("select", "fp16")))
        self.threads = threads or default_threads()
        self._spacy_model, self._offline, self._dissim_jar = spacy_model, offline, dissim_jar
        self._lexicons: dict[Risk, Lexicon] = {}
        self.notices: list[str] = []  # what the user should be told once

    @cached_property
    def parser(self) -> Language:
        return load_parser(self._spacy_model, offline=self._offline)

    @cached_property
    def dissim(self) -> DisSim:
        return DisSim(self._dissim_jar)

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker(self.folder.file(RANKER))

    @property
    def lexicon(self) -> Lexicon:
        return self.lexicon_for("normal")

    def lexicon_for(self, risk: Risk) -> Lexicon:
        if risk not in self._lexicons:
            self._lexicons[risk] = read_lexicon(self.folder, risk)
        return self._lexicons[risk]

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration.of(self.folder)

    @cached_property
    def paraphraser(self) -> Paraphraser:
        return Paraphraser(Network(self.folder, self.device, offline=self._offline), self.threads)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.folder, self.device, offline=self._offline)

    @cached_property
    def verifier(self) -> Verifier | None:
        if fitting := Fitting.of(self.folder):
            return Verifier(self.reader, Priors.of(self.folder), fitting, self.threads)
        self.notices.append(
            f"{self.folder.path}: no verifier was fitted to this model, so only the lexicon's "
            "edits and the safest splits are made. For more, run `ctrlsimp-model export` again."
        )
        return None

    @cached_property
    def ratings(self) -> Ratings:
        return Ratings.of(self.folder)

    @cached_property
    def suggestions(self) -> Suggestions:
        return Suggestions.of(self.folder)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.reader.tokenizer)
