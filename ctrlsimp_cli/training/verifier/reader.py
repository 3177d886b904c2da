"""The verifier's network in torch: BART's frozen encoder and LoRA, over guards/reading.py's rows.

Shapes: B rows, T tokens, E edits in a row, D model width, H heads.
"""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ctrlsimp_cli.guards.reading import POOLED, Role, Row, View, stack
from ctrlsimp_cli.runtime.weights import HEAD_WIDTH, HEADS
from ctrlsimp_cli.training.network import adapted_bart

_RANK = 64  # 5.3M parameters, 11 MB in fp16
_HEAD_WIDTH = 256


class Reader(nn.Module):
    def __init__(self, base_folder: Path) -> None:
        super().__init__()
        self.encoder: Any = adapted_bart(base_folder, _RANK).encoder
        width = HEADS * HEAD_WIDTH
        self.roles = nn.Parameter(torch.zeros(len(Role), width))
        # Added to the attention from a token of one role to one in each view. At first, the new
        # words stand in place of the old for most heads, and the summary looks at both.
        regard = torch.zeros(len(Role), len(View), HEADS)
        regard[Role.NEW :, View.OLD, HEADS // 4 :] = -3
        regard[Role.SUMMARY, View.OLD, : HEADS // 2] = 3
        regard[Role.SUMMARY, View.OWN, HEADS // 2 :] = 3
        self.regard = nn.Parameter(regard)
        self.head = nn.Sequential(
            nn.Linear(len(POOLED) * width, _HEAD_WIDTH), nn.GELU(), nn.Linear(_HEAD_WIDTH, 3)
        )

    def forward(
        self, tokens: Tensor, positions: Tensor, roles: Tensor, owners: Tensor, views: Tensor
    ) -> Tensor:
        """Logits [B, E, 3]."""
        encoder = self.encoder
        x = encoder.embed_tokens(tokens) + functional.embedding(roles, self.roles)
        x = encoder.layernorm_embedding(x + encoder.embed_positions.weight[positions + 2])
        seen = views.gather(1, owners[..., None].expand(-1, -1, tokens.shape[1]))  # [B, T, T]
        # A product, since the gradient of so many look-ups in so small a table is slow.
        regard = functional.embedding(roles, self.regard.flatten(1))
        regard = regard.view(*roles.shape, len(View), HEADS)
        bias = functional.one_hot(seen, len(View)).to(regard.dtype) @ regard  # [B, T, T, H]
        bias = (
            bias.masked_fill(seen[..., None] == View.HIDDEN, -1e4).permute(0, 3, 1, 2).contiguous()
        )
        for layer in encoder.layers:
            attention = layer.self_attn
            query, key, value = (
                projection(x).unflatten(2, (HEADS, HEAD_WIDTH)).transpose(1, 2)
                for projection in (attention.q_proj, attention.k_proj, attention.v_proj)
            )
            mixed = functional.scaled_dot_product_attention(query, key, value, bias)
            x = layer.self_attn_layer_norm(x + attention.out_proj(mixed.transpose(1, 2).flatten(2)))
            x = layer.final_layer_norm(x + layer.fc2(functional.gelu(layer.fc1(x))))
        masks = [(views[:, 1:] == view).float() for view in POOLED]  # each [B, E, T]
        pooled = [mask / mask.sum(-1, keepdim=True).clamp(min=1) @ x for mask in masks]
        logits: Tensor = self.head(torch.cat(pooled, -1))
        return logits

    def read(self, rows: list[Row]) -> Tensor:
        """Logits [N, 3] for all the edits of `rows`, in order."""
        device, arrays = self.roles.device, stack(rows)
        inputs = {k: torch.from_numpy(a).to(device, non_blocking=True) for k, a in arrays.items()}
        real = np.flatnonzero(arrays["views"][:, 1:].any(axis=2))
        logits: Tensor = self(**inputs).flatten(0, 1)
        return logits[torch.from_numpy(real).to(device, non_blocking=True)]

    def adapter(self) -> dict[str, Tensor]:
        return {name: tensor for name, tensor in self.named_parameters() if tensor.requires_grad}
