"""Teaches BART each prompt's graphic tokens."""

import torch
from torch import Tensor
from torch.nn import functional

from .bart import GraphicBart
from .loop import Run, epochs, fit, muon_and_adam

ALL_MASKED = 0.5  # share of examples that see no earlier token, as in parallel decoding's first pass


def train_bart(bart: GraphicBart, prompts: Tensor, tokens: Tensor, run: Run) -> None:
    """`prompts` is [drawings, 64] text tokens, and `tokens` is [drawings, 256] graphic tokens."""
    bart.to(run.device)
    prompts, tokens, batch = prompts.to(run.device), tokens.to(run.device), run.schedule.batch
    order = epochs(len(tokens), run)

    def loss_at(step: int) -> Tensor:
        chosen = order[step]
        targets = tokens[chosen]
        hidden = torch.rand(targets.shape) < torch.rand(batch, 1) / (1 - ALL_MASKED)
        inputs = bart.shifted(targets).masked_fill(hidden.to(run.device), bart.start)
        logits = bart(bart.read(prompts[chosen]), inputs)
        return functional.cross_entropy(logits.flatten(0, 1), targets.flatten())

    matrices = [weight for name, weight in bart.named_parameters() if ".layers." in name and weight.ndim == 2]
    fit(bart, muon_and_adam(matrices, bart), loss_at, run)
