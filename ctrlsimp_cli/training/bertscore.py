"""BERTScore (Zhang et al., 2020): how alike two sentences are. For training only."""

from collections.abc import Sequence

import torch
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from ctrlsimp_cli.errors import ModelError

_MODEL = "distilbert/distilbert-base-uncased"
_LAYERS = 5  # the layer that BERTScore's authors chose for this model


class BertScorer:
    def __init__(self) -> None:
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(_MODEL)
            self._model = AutoModel.from_pretrained(_MODEL, n_layers=_LAYERS)
        except OSError as error:
            raise ModelError(
                f"{_MODEL}: cannot download it. Training needs huggingface.co."
            ) from error
        self._model.to("cuda" if torch.cuda.is_available() else "cpu")

    @torch.no_grad()
    def f1(self, texts: Sequence[str], reference: str) -> list[float]:
        """Each token is matched with the most similar token on the other side."""
        batch = self._tokenizer(
            [reference, *texts], padding=True, truncation=True, return_tensors="pt"
        ).to(self._model.device)
        states = self._model(batch["input_ids"], batch["attention_mask"]).last_hidden_state
        vectors = torch.nn.functional.normalize(states, dim=-1)
        lengths = batch["attention_mask"].sum(dim=1)
        gold, *others = (row[1 : length - 1] for row, length in zip(vectors, lengths, strict=True))
        scores = []
        for other in others:
            similarity = other @ gold.T
            precision, recall = similarity.amax(dim=1).mean(), similarity.amax(dim=0).mean()
            scores.append(float(2 * precision * recall / (precision + recall)))
        return scores
