"""The systems that `ctrlsimp-model bench` times us against, as far as they need torch."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from transformers import BartForConditionalGeneration, GenerationConfig
from transformers.modeling_outputs import BaseModelOutput

from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.runtime.base_model import fetch_base
from ctrlsimp_cli.runtime.model_folder import ADAPTER, TOKENIZER, ModelFolder
from ctrlsimp_cli.runtime.tokens import END, PAD, load_tokenizer, pad_rows
from ctrlsimp_cli.training.network import ParaphraserNetwork


def load_generate(
    model: ModelFolder, controls: Controls, device: str, threads: int, batch_size: int
) -> Callable[[Sequence[str]], object]:
    """transformers' greedy `generate`, with our adapter merged so that LoRA costs it nothing."""
    base, adapter = fetch_base(model.base), load_file(model.file(ADAPTER))
    tokenizer = load_tokenizer(base / TOKENIZER)
    network = ParaphraserNetwork(base, len(adapter["encoder.layers.0.fc1.down"]))
    network.load_adapter(adapter)
    network.merge()

    bart = BartForConditionalGeneration.from_pretrained(base)
    bart.model.load_state_dict(network.bart.state_dict())
    bart.generation_config = GenerationConfig(  # type: ignore[no-untyped-call]
        decoder_start_token_id=END, eos_token_id=END, pad_token_id=PAD
    )
    network.bart = bart.model  # with transformers' own default attention
    torch.set_num_threads(threads)
    torch.nn.ModuleList([network, bart]).to(device).eval()

    @torch.inference_mode()
    def generate(sentences: Sequence[str]) -> list[str]:
        ids = sorted((tokenizer.encode(sentence).ids for sentence in sentences), key=len)
        rewrites = []
        for start in range(0, len(ids), batch_size):
            source = torch.from_numpy(pad_rows(ids[start : start + batch_size])).to(device)
            rows = torch.from_numpy(np.stack([controls.encode()] * len(source))).to(device)
            memory, mask, _ = network.encode(source, rows, torch.zeros_like(source).float())
            written = bart.generate(
                encoder_outputs=BaseModelOutput(last_hidden_state=memory),
                attention_mask=mask,
                max_new_tokens=source.shape[1] * 3 // 2 + 8,
            )
            rewrites += tokenizer.decode_batch(written.tolist())
        return rewrites

    return generate


def convert_for_ctranslate2(base: Path, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    TransformersConverter(str(base)).convert(str(folder), quantization="int8", force=True)
