"""Teaches BART each prompt's graphic tokens."""

import torch
from torch import Tensor
from torch.nn import functional

from .bart import GraphicBart
from .loop import Run, fit

ALL_MASKED = 0.5  # share of examples that see no earlier token, as in parallel decoding's first pass


def train_bart(bart: GraphicBart, prompts: Tensor, tokens: Tensor, run: Run) -> None:
    """`prompts` is [drawings, 64] text tokens, and `tokens` is [drawings, 256] graphic tokens."""
    bart.to(run.device)
    prompts, tokens, batch = prompts.to(run.device), tokens.to(run.device), run.schedule.batch
    shuffler = torch.Generator().manual_seed(run.seed)
    epochs = run.schedule.steps * batch // len(tokens) + 1
    order = torch.cat([torch.randperm(len(tokens), generator=shuffler) for _ in range(epochs)])

    def loss_at(step: int) -> Tensor:
        chosen = order[step * batch : (step + 1) * batch]
        targets = tokens[chosen]
        hidden = torch.rand(targets.shape) < torch.rand(batch, 1) / (1 - ALL_MASKED)
        inputs = bart.shifted(targets).masked_fill(hidden.to(run.device), bart.start)
        logits = bart(bart.read(prompts[chosen]), inputs)
        return functional.cross_entropy(logits.flatten(0, 1), targets.flatten())

    named = dict(bart.named_parameters())
    matrices = [name for name, weight in named.items() if ".layers." in name and weight.ndim == 2]
    optimisers = [
        torch.optim.Muon(
            [named.pop(name) for name in matrices], weight_decay=0, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW(named.values(), betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]
    fit(bart, optimisers, loss_at, run)
