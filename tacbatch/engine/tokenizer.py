"""Prompts to text tokens: lower-cased BPE, cut or padded to 64."""

from collections.abc import Sequence

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers
from torch import Tensor

PROMPT_TOKENS = 64
PAD = 0


def train_tokenizer(texts: Sequence[str], size: int) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        special_tokens=["<pad>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    tokenizer.enable_truncation(PROMPT_TOKENS)
    tokenizer.enable_padding(pad_id=PAD, pad_token="<pad>", length=PROMPT_TOKENS)
    return tokenizer


def encode_prompts(tokenizer: Tokenizer, prompts: Sequence[str]) -> Tensor:
    return torch.tensor([tokenizer.encode(prompt).ids for prompt in prompts])
