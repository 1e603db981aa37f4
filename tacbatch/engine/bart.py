"""BART with separate text and graphic embeddings, joined by a linear-ReLU-linear bridge."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers.cache_utils import Cache
from transformers.models.bart.configuration_bart import BartConfig
from transformers.models.bart.modeling_bart import BartDecoder, BartEncoder

from .tokenizer import PAD, PROMPT_TOKENS
from .vqvae import GRID, VQVAESizes

GRAPHIC_TOKENS = GRID * GRID


@dataclass(frozen=True)
class BartSizes:
    text_tokens: int
    width: int  # of the text side; the graphic side is as wide as the VQ-VAE's latent vectors
    heads: int
    feed_forward: int
    encoder_layers: int
    decoder_layers: int


class Text(NamedTuple):
    """Prompts in the graphic space."""

    states: Tensor  # [batch, tokens, latent_width]
    mask: Tensor  # [batch, tokens], false at padding
    mean: Tensor  # [batch, 1, latent_width]

    def rows(self, chosen: Tensor) -> "Text":
        return Text(*(part[chosen] for part in self))


class GraphicBart(nn.Module):
    def __init__(self, sizes: BartSizes, vqvae: VQVAESizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.start = vqvae.codes  # the start token, which also stands for a token not yet known
        width = vqvae.latent_width
        self.encoder = BartEncoder(_config(sizes, sizes.text_tokens, sizes.width, PROMPT_TOKENS, PAD))
        self.bridge = nn.Sequential(nn.Linear(sizes.width, width), nn.ReLU(), nn.Linear(width, width))
        self.decoder = BartDecoder(_config(sizes, vqvae.codes + 1, width, GRAPHIC_TOKENS, None))
        self.head = nn.Linear(width, vqvae.codes)
        # As large as the bridge's output, so that neither drowns the other in the decoder's input.
        nn.init.normal_(self.decoder.embed_positions.weight, std=0.2)
        nn.init.normal_(self.encoder.embed_tokens.weight, std=0.1)

    def read(self, prompts: Tensor) -> Text:
        prompts = prompts[:, : int((prompts != PAD).sum(1).max())]  # masked padding changes nothing
        mask = prompts != PAD
        states = self.bridge(self.encoder(input_ids=prompts, attention_mask=mask).last_hidden_state)
        mean = (states * mask[..., None]).sum(1, keepdim=True) / mask.sum(1)[:, None, None]
        return Text(states, mask, mean)

    def shifted(self, tokens: Tensor) -> Tensor:
        """The decoder's input for these outputs: the start token, then all but the last."""
        return torch.cat([torch.full_like(tokens[:, :1], self.start), tokens[:, :-1]], dim=1)

    def forward(self, text: Text, inputs: Tensor, cache: Cache | None = None) -> Tensor:
        """The logits of the token that follows each input."""
        states = self.decoder(
            inputs_embeds=self.decoder.embed_tokens(inputs) + text.mean,
            encoder_hidden_states=text.states,
            encoder_attention_mask=text.mask,
            cache=cache,
            use_cache=cache is not None,
        ).last_hidden_state
        return self.head(states)


def _config(sizes: BartSizes, vocabulary: int, width: int, positions: int, pad: int | None) -> BartConfig:
    return BartConfig(
        vocab_size=vocabulary,
        d_model=width,
        max_position_embeddings=positions,
        encoder_layers=sizes.encoder_layers,
        decoder_layers=sizes.decoder_layers,
        encoder_attention_heads=sizes.heads,
        decoder_attention_heads=sizes.heads,
        encoder_ffn_dim=sizes.feed_forward,
        decoder_ffn_dim=sizes.feed_forward,
        dropout=0.0,
        pad_token_id=pad,
        attn_implementation="sdpa",
    )
