"""Greedy decoding of graphic tokens: all positions at once, and the token-by-token reference."""

from typing import NamedTuple

import torch
from torch import Tensor
from transformers.cache_utils import DynamicCache, EncoderDecoderCache

from .bart import GRAPHIC_TOKENS, GraphicBart, Text
from .devices import has_bfloat16


class Decoded(NamedTuple):
    tokens: Tensor  # [batch, 256]
    log_probability: Tensor  # [batch], the mean over tokens
    passes: Tensor  # [batch]


def decode_parallel(bart: GraphicBart, text: Text) -> Decoded:
    """Guesses every token, then feeds the guess back until it stops changing (Jacobi iteration).

    Attention is causal, so a pass makes at least one more token final, and a guess that reproduces itself
    is the greedy sequence. Masked training makes the first guess right, or nearly.
    """
    count, device = len(text.states), text.states.device
    tokens = torch.full((count, GRAPHIC_TOKENS), bart.start, device=device)
    log_probability = torch.zeros(count, device=device)
    passes = torch.zeros(count, dtype=torch.long, device=device)
    unsettled = torch.arange(count, device=device)
    for done in range(GRAPHIC_TOKENS + 2):
        # The first guess cannot change the result, only how soon it comes, so it may be a rough one.
        with torch.autocast(device.type, torch.bfloat16, enabled=not done and has_bfloat16(device)):
            logits = bart(text.rows(unsettled), bart.shifted(tokens[unsettled]))
        best, guess = logits.max(-1)
        settled = (guess == tokens[unsettled]).all(1)
        tokens[unsettled] = guess
        passes[unsettled] += 1
        if settled.any():
            log_probability[unsettled] = (best - logits.logsumexp(-1)).float().mean(1)
        unsettled = unsettled[~settled]
        if not len(unsettled):
            break
    return Decoded(tokens, log_probability, passes)


def decode_stepwise(bart: GraphicBart, text: Text) -> Tensor:
    """One token a step with a key-value cache: what `decode_parallel` is tested and timed against."""
    cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
    tokens = [torch.full((len(text.states), 1), bart.start, device=text.states.device)]
    for _ in range(GRAPHIC_TOKENS):
        tokens.append(bart(text, tokens[-1], cache).argmax(-1))
    return torch.cat(tokens[1:], dim=1)
