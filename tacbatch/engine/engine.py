"""A trained engine: loaded from a folder, saved to one, and asked for pictures."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from tokenizers import Tokenizer

from .bart import BartSizes, GraphicBart
from .decoding import decode_parallel
from .tokenizer import encode_prompts
from .vqvae import VQVAE, VQVAESizes

FORMAT = 1
CPU_BATCH = 8  # larger batches fall out of the processor's cache
GPU_BATCH = 256
# The mean token log-probability of a taught prompt is near zero; that of a scribble is -0.2 or lower.
LEAST_LOG_PROBABILITY = -0.05


class ModelError(Exception):
    """A model folder is damaged, or its files do not belong together."""


def batch_size(device: torch.device) -> int:
    return CPU_BATCH if device.type == "cpu" else GPU_BATCH


@dataclass(frozen=True)
class Picture:
    ink: NDArray[np.bool_]  # [256, 256]
    sure: bool  # false for a scribble, which must not be used


@dataclass(frozen=True)
class Engine:
    tokenizer: Tokenizer
    bart: GraphicBart
    vqvae: VQVAE

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> "Engine":
        """Reads JSON and safetensors only, so a model can never run code."""
        try:
            config = json.loads((folder / "config.json").read_bytes())
            if config["format"] != FORMAT:
                raise ValueError(f"it has format {config['format']}, from a newer tacbatch")
            vqvae = VQVAE(VQVAESizes(**config["vqvae"]))
            bart = GraphicBart(BartSizes(**config["bart"]), vqvae.sizes)
            for name, network in (("bart", bart), ("vqvae", vqvae)):
                network.load_state_dict(load_file(folder / f"{name}.safetensors"))
            tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise ModelError(str(error).splitlines()[0].rstrip(":.")) from error
        return cls(tokenizer, bart.to(device).eval(), vqvae.to(device).eval())

    def files(self) -> dict[str, bytes]:
        """The folder's contents, with the weights in float16."""
        config = {"format": FORMAT, "vqvae": asdict(self.vqvae.sizes), "bart": asdict(self.bart.sizes)}
        files = {
            "config.json": (json.dumps(config, indent=2) + "\n").encode(),
            "tokenizer.json": self.tokenizer.to_str().encode(),
        }
        for name, network in (("bart", self.bart), ("vqvae", self.vqvae)):
            weights = {key: value.half().cpu().contiguous() for key, value in network.state_dict().items()}
            files[f"{name}.safetensors"] = save(weights)
        return files

    @torch.inference_mode()
    def draw(self, prompts: Sequence[str]) -> Iterator[Picture]:
        device = self.vqvae.codebook.device
        batch = batch_size(device)
        for first in range(0, len(prompts), batch):
            text = self.bart.read(encode_prompts(self.tokenizer, prompts[first : first + batch]).to(device))
            decoded = decode_parallel(self.bart, text)
            for tokens, log_probability in zip(decoded.tokens, decoded.log_probability.tolist(), strict=True):
                # One at a time, so that no pixel depends on what else was in the batch.
                ink = self.vqvae.draw(tokens[None])[0]
                yield Picture(ink.cpu().numpy(), log_probability >= LEAST_LOG_PROBABILITY)
