"""The resumable training loop that both networks share."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from .devices import has_bfloat16

CHECKPOINT_SECONDS = 30
WARM_UP = 0.03  # shares of the run
COOL_DOWN = 0.5


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    rate: float


@dataclass(frozen=True)
class Run:
    """Where and how one network trains."""

    schedule: Schedule
    seed: int
    device: torch.device
    checkpoint: Path
    report: Callable[[int, float], None]  # steps done, and the last loss


def muon_and_adam(matrices: Sequence[Tensor], network: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon, which memorises far sooner, for the hidden matrices; AdamW for the network's other weights."""
    rest = [weight for weight in network.parameters() if all(weight is not matrix for matrix in matrices)]
    return [
        torch.optim.Muon(matrices, weight_decay=0, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]


def epochs(examples: int, run: Run) -> Tensor:
    """[steps, batch]: which examples each step takes, each once before any is taken again."""
    shuffler, wanted = torch.Generator().manual_seed(run.seed), run.schedule.steps * run.schedule.batch
    order = torch.cat([torch.randperm(examples, generator=shuffler) for _ in range(wanted // examples + 1)])
    return order[:wanted].view(run.schedule.steps, -1)


def fit(
    state: nn.Module, optimisers: Sequence[torch.optim.Optimizer], loss_at: Callable[[int], Tensor], run: Run
) -> None:
    """Trains from the checkpoint, if there is one. Each step is seeded, so resuming changes nothing."""
    first = 0
    if run.checkpoint.exists():
        saved = torch.load(run.checkpoint, map_location=run.device, weights_only=True)
        state.load_state_dict(saved["state"])
        for optimiser, kept in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(kept)
        first = saved["steps"]
    steps, saved_at = run.schedule.steps, time.monotonic()
    for step in range(first, steps):
        torch.manual_seed(run.seed + step)
        share = min((step + 1) / (WARM_UP * steps), 1, (steps - step) / (COOL_DOWN * steps))
        with torch.autocast(run.device.type, torch.bfloat16, enabled=has_bfloat16(run.device)):
            loss = loss_at(step)
        loss.backward()
        nn.utils.clip_grad_norm_(state.parameters(), 1.0)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = run.schedule.rate * share
            optimiser.step()
            optimiser.zero_grad()
        if step + 1 == steps or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            _save(state, optimisers, step + 1, run.checkpoint)
            saved_at = time.monotonic()
        run.report(step + 1, loss.item())


def _save(state: nn.Module, optimisers: Sequence[torch.optim.Optimizer], steps: int, path: Path) -> None:
    unfinished = path.with_suffix(".part")
    kept = [optimiser.state_dict() for optimiser in optimisers]
    torch.save({"state": state.state_dict(), "optimisers": kept, "steps": steps}, unfinished)
    unfinished.replace(path)
