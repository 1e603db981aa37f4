"""Teaches the VQ-VAE's decoder to redraw each drawing exactly, once its tokens are fixed.

Without this a line can come out with a gap of a pixel or two, which a finger would lose.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

from .loop import Run, epochs, fit, muon_and_adam
from .vqvae import GRID, VQVAE


class _AsMatrix(nn.Module):
    """Stores a convolution's weight as a matrix, which is all that Muon takes."""

    def __init__(self, shape: torch.Size) -> None:
        super().__init__()
        self.shape = shape

    def forward(self, matrix: Tensor) -> Tensor:
        return matrix.view(self.shape)

    def right_inverse(self, weight: Tensor) -> Tensor:
        return weight.flatten(1).contiguous()


def train_redrawing(vqvae: VQVAE, tokens: Tensor, ink: Tensor, run: Run) -> None:
    codes, ink = vqvae.codebook[tokens.view(-1, GRID, GRID)], ink.to(run.device)
    order = epochs(len(ink), run)
    layers = [layer for layer in vqvae.decoder.modules() if isinstance(layer, nn.Conv2d)]
    for layer in layers:
        parametrize.register_parametrization(layer, "weight", _AsMatrix(layer.weight.shape))

    def loss_at(step: int) -> Tensor:
        logits = vqvae.decode(codes[order[step]]).float()
        return functional.binary_cross_entropy_with_logits(logits, ink[order[step]])

    matrices = [weight for weight in vqvae.decoder.parameters() if weight.ndim == 2]
    fit(vqvae, muon_and_adam(matrices, vqvae), loss_at, run)
    for layer in layers:
        parametrize.remove_parametrizations(layer, "weight")
