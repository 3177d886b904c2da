"""The paraphraser in torch: frozen BART, LoRA, the controls and the copy network."""

from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import BartModel
from transformers.utils import logging

from ctrlsimp_cli.paraphrasing.controls import CONTROL_COUNT, CONTROL_WIDTH
from ctrlsimp_cli.runtime.tokens import PAD

COPY_WIDTH = 256


class LoraLinear(nn.Module):
    """A frozen linear layer plus a trained low-rank update: W + up·down."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.empty(rank, base.in_features))
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))
        nn.init.kaiming_uniform_(self.down, a=5**0.5)

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2).to(self.base.weight.dtype)  # cast once for both products
        out = torch.addmm(self.base(rows), rows @ self.down.T, self.up.T)
        return out.view(*x.shape[:-1], -1)


def adapted_bart(base_folder: Path, rank: int) -> BartModel:
    """Only its low-rank updates and its layer norms learn."""
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    bart: BartModel = BartModel.from_pretrained(
        base_folder,
        dropout=0.0,
        attention_dropout=0.0,
        activation_dropout=0.0,
        attn_implementation="eager",  # the fused kernel's bfloat16 backward is slow on a CPU
    )
    bart.requires_grad_(False)
    for parent in list(bart.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, LoraLinear(child, rank))
            elif isinstance(child, nn.LayerNorm):
                child.requires_grad_(True)
    return bart


class ParaphraserNetwork(nn.Module):
    """Shapes: B sentences, S source tokens, T target tokens, D model width."""

    def __init__(self, base_folder: Path, rank: int, copy_network: bool = True) -> None:
        super().__init__()
        self.uses_copy_network = copy_network
        self.bart = adapted_bart(base_folder, rank)
        width = self.bart.shared.embedding_dim
        self.controls = nn.Parameter(0.05 * torch.randn(CONTROL_COUNT, CONTROL_WIDTH, width))
        self.copy_network = nn.Sequential(
            nn.Linear(width, COPY_WIDTH),
            nn.Tanh(),
            nn.Linear(COPY_WIDTH, COPY_WIDTH),
            nn.Tanh(),
            nn.Linear(COPY_WIDTH, 1),
        )
        # The paper's u. Without the copy network it stays zero, so the graphs need not differ.
        self.copy_vector = nn.Parameter(0.02 * torch.randn(width) * copy_network)
        self.copy_mark = nn.Parameter(0.05 * torch.randn(width))  # added to words that must stay

    @property
    def embeddings(self) -> Tensor:
        """[vocabulary, D]; BART's output layer too."""
        weight: Tensor = self.bart.shared.weight
        return weight

    def encode(
        self, source: Tensor, controls: Tensor, gate: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """What the decoder reads [B, S+3, D], its mask, and the copy logits after <s> [B, S-1]."""
        tokens = self.embeddings[source] + gate[..., None] * self.copy_mark  # [B, S, D]
        prefix = torch.einsum("bcw,cwd->bcd", controls, self.controls)  # [B, 3, D]
        inputs = torch.cat([tokens[:, :1], prefix, tokens[:, 1:]], dim=1)
        mask = nn.functional.pad(source != PAD, (CONTROL_COUNT, 0), value=True)

        hidden = self.bart.encoder(inputs_embeds=inputs, attention_mask=mask).last_hidden_state
        copy_logits = self.copy_network(hidden).float()  # [B, S+3, 1]
        if self.uses_copy_network:
            certain = nn.functional.pad(gate, (CONTROL_COUNT, 0))[..., None]
            copied = torch.maximum(copy_logits.sigmoid(), certain)
            hidden = hidden + copied * self.copy_vector  # equation 3: h + p·u
        return hidden, mask, copy_logits[:, 1 + CONTROL_COUNT :, 0]

    def forward(
        self, source: Tensor, controls: Tensor, target: Tensor, gate: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The decoder's states [B, T, D], and the copy logits. `gate` [B, S] is 1 to keep."""
        gate = torch.zeros_like(source, dtype=torch.float32) if gate is None else gate
        memory, mask, copy_logits = self.encode(source, controls, gate)
        states = self.bart.decoder(
            input_ids=target,
            encoder_hidden_states=memory,
            encoder_attention_mask=mask,
            use_cache=False,
        ).last_hidden_state
        return states, copy_logits

    @torch.no_grad()
    def merge(self) -> None:
        """Add each low-rank update to its layer, which leaves a plain BART."""
        for parent in list(self.bart.modules()):
            for name, child in parent.named_children():
                if isinstance(child, LoraLinear):
                    child.base.weight += child.up @ child.down
                    setattr(parent, name, child.base)

    def store_frozen_as(self, dtype: torch.dtype) -> None:
        """Convert the frozen linear layers once, which spares autocast doing it at every step."""
        for module in self.modules():
            if isinstance(module, LoraLinear):
                module.base.to(dtype)

    def adapter(self) -> dict[str, Tensor]:
        """The trained parameters, named as the base checkpoint names their layers."""
        return {
            name.removeprefix("bart."): parameter
            for name, parameter in self.named_parameters()
            if parameter.requires_grad
        }

    @torch.no_grad()
    def load_adapter(self, weights: dict[str, Tensor]) -> None:
        """What `weights` lack keeps its fresh value: the mark, or the rest of a larger rank."""
        for name, parameter in self.adapter().items():
            if name in weights:
                parameter[tuple(map(slice, weights[name].shape))] = weights[name]
        self.copy_vector.mul_(self.uses_copy_network)
