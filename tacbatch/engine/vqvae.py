"""The VQ-VAE: a 256 px drawing to a 16 x 16 grid of graphic tokens, and back."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

GRID = 16
INK_LOGIT = -0.5  # a little under half cover, or a half-covered edge would come out ragged
PATCH = 8  # pixels a side that one position of the fine layers covers


@dataclass(frozen=True)
class VQVAESizes:
    codes: int
    code_width: int
    latent_width: int
    fine_channels: int
    coarse_channels: int


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.spread = nn.Conv2d(channels, channels, 3, padding=1)
        self.mix = nn.Conv2d(channels, channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.mix(functional.gelu(self.spread(x)))


class VQVAE(nn.Module):
    """Codes are unit vectors, looked up in few dimensions and widened into latent vectors."""

    codebook: Tensor

    def __init__(self, sizes: VQVAESizes) -> None:
        super().__init__()
        self.sizes = sizes
        fine, coarse = sizes.fine_channels, sizes.coarse_channels
        self.encoder = nn.Sequential(
            nn.Conv2d(1, fine, PATCH, stride=PATCH),
            Residual(fine),
            Residual(fine),
            nn.Conv2d(fine, coarse, 2, stride=2),
            Residual(coarse),
            Residual(coarse),
            nn.Conv2d(coarse, sizes.code_width, 1),
        )
        self.register_buffer("codebook", functional.normalize(torch.randn(sizes.codes, sizes.code_width)))
        self.widen = nn.Sequential(nn.Linear(sizes.code_width, sizes.latent_width), nn.GELU())
        self.decoder = nn.Sequential(
            nn.Conv2d(sizes.latent_width, coarse, 1),
            Residual(coarse),
            Residual(coarse),
            Residual(coarse),
            nn.Conv2d(coarse, fine * 4, 1),
            nn.PixelShuffle(2),
            Residual(fine),
            Residual(fine),
            Residual(fine),
            nn.Conv2d(fine, PATCH * PATCH, 1),
            nn.PixelShuffle(PATCH),
        )

    def encode(self, ink: Tensor) -> Tensor:
        """[batch, height, width] ink, 0 to 1, to unit vectors [batch, rows, columns, code_width]."""
        return functional.normalize(self.encoder(ink[:, None]).permute(0, 2, 3, 1).float(), dim=-1)

    def nearest(self, vectors: Tensor) -> Tensor:
        with torch.autocast(vectors.device.type, enabled=False):
            return (vectors @ self.codebook.T).argmax(-1)

    def decode(self, vectors: Tensor) -> Tensor:
        """Unit vectors to the logit of ink at each pixel."""
        return self.decoder(self.widen(vectors).permute(0, 3, 1, 2))[:, 0]

    def tokenise(self, ink: Tensor) -> Tensor:
        return self.nearest(self.encode(ink)).flatten(1)

    def draw(self, tokens: Tensor) -> Tensor:
        """[batch, 256] tokens to an ink mask [batch, 256, 256]."""
        return self.decode(self.codebook[tokens.view(-1, GRID, GRID)]) > INK_LOGIT
