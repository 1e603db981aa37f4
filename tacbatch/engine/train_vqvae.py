"""Teaches the VQ-VAE to redraw line drawings from tokens."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .loop import Run, fit
from .vqvae import VQVAE

CROP = 128
UNQUANTISED = 0.08  # share of the run before the codebook is used
WHOLE_DRAWINGS = 0.6  # share of the run after which crops give way to the drawings as they are
DECAY = 0.98
DEAD_USE = 0.01  # a code used less than this, per step, restarts
COMMITMENT = 0.05


class _Learner(nn.Module):
    """The VQ-VAE with the moving averages that train its codebook."""

    use: Tensor
    total: Tensor

    def __init__(self, vqvae: VQVAE) -> None:
        super().__init__()
        self.vqvae = vqvae
        self.register_buffer("use", torch.zeros(vqvae.sizes.codes))
        self.register_buffer("total", torch.zeros_like(vqvae.codebook))

    @torch.no_grad()
    def update_codebook(self, vectors: Tensor, tokens: Tensor, restart: bool) -> None:
        self.use.lerp_(torch.bincount(tokens, minlength=len(self.use)).float(), 1 - DECAY)
        self.total.lerp_(torch.zeros_like(self.total).index_add_(0, tokens, vectors), 1 - DECAY)
        dead = (self.use < DEAD_USE).nonzero()[:, 0]
        if restart and len(dead):
            # Drawn by how badly they are served, or blank paper would take most of the codes.
            error = (vectors - self.vqvae.codebook[tokens]).square().sum(1) + 1e-9
            self.use[dead] = 10 * DEAD_USE
            self.total[dead] = vectors[torch.multinomial(error, len(dead), replacement=True)] * 10 * DEAD_USE
        live = self.use >= DEAD_USE
        self.vqvae.codebook[live] = functional.normalize(self.total[live])


def train_vqvae(vqvae: VQVAE, ink: Tensor, run: Run) -> None:
    """`ink` is [drawings, 256, 256], 0 to 1."""
    learner = _Learner(vqvae).to(run.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    ink, steps, batch = ink.to(run.device), run.schedule.steps, run.schedule.batch

    def loss_at(step: int) -> Tensor:
        if step < WHOLE_DRAWINGS * steps:
            targets = torch.stack([_random_crop(ink[n]) for n in torch.randint(len(ink), (batch,))])
        else:
            targets = ink[torch.randint(len(ink), (max(1, batch // 4),))]
        vectors = vqvae.encode(targets)
        commitment = vectors.new_zeros(())
        if step >= UNQUANTISED * steps:
            tokens = vqvae.nearest(vectors.detach())
            codes = vqvae.codebook[tokens]
            learner.update_codebook(vectors.flatten(0, 2), tokens.flatten(), restart=step < 0.8 * steps)
            commitment = (vectors - codes).square().sum(-1).mean()
            vectors = vectors + (codes - vectors).detach()  # the gradient passes straight through
        logits = vqvae.decode(vectors).float()
        return functional.binary_cross_entropy_with_logits(logits, targets) + COMMITMENT * commitment

    optimiser = torch.optim.AdamW(vqvae.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    fit(learner, [optimiser], loss_at, run)


def _random_crop(ink: Tensor) -> Tensor:
    top, left = torch.randint(len(ink) - CROP + 1, (2,)).tolist()
    crop = ink[top : top + CROP, left : left + CROP]
    return crop.flip(1) if torch.rand(()) < 0.5 else crop
