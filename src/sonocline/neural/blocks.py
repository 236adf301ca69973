"""The attention modules of both papers, and the convolutional front of the second."""

from math import prod, sqrt

import torch
from torch import Tensor, nn

from sonocline.neural.convolution import Convolution


class GatedAttention(nn.Module):
    """Paper 1's Eqs. 8–17: sigmoid weights divided by their sum, times a sigmoid gate.

        F = conv(x),   a = σ(conv(F)),   out = x ∘ a / Σa ∘ σ(dense(F))

    Temporal attention has kernels of length 1 and sums over months. Spatial attention has the
    network's kernels and sums over wet cells.
    """

    def __init__(self, shape: tuple[int, ...], length: int, filters: int) -> None:
        super().__init__()
        self.features = Convolution(shape, length, inputs=filters, outputs=filters)
        self.score = Convolution(shape, length, inputs=filters, outputs=1)
        self.gate = Convolution(shape, 1, inputs=filters, outputs=filters)

    def forward(
        self, x: Tensor, over: tuple[int, ...], mask: Tensor | float = 1.0
    ) -> tuple[Tensor, Tensor]:
        """Return the attended fields and their weights, which sum to 1 along the axes `over`."""
        features = self.features(x)
        # The floor keeps the sum from vanishing where every sigmoid has saturated.
        score = (self.score(features).sigmoid() + 1e-12) * mask
        weights = score / score.sum(over, keepdim=True)
        return x * weights * self.gate(features).sigmoid(), weights


class DotProductAttention(nn.Module):
    """Paper 2's Eq. 4, softmax(QKᵀ/√d) V, with one query and a key and value for each month."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(width, width) for _ in range(3))

    def forward(self, summary: Tensor, months: Tensor) -> tuple[Tensor, Tensor]:
        """Return the attended `(sample, width)` and the weights on `(month, sample)`."""
        similarity = (self.key(months) * self.query(summary)).sum(-1) / sqrt(months.shape[-1])
        weights = similarity.softmax(0)
        return (weights[..., None] * self.value(months)).sum(0), weights


class ConvolveAndPool(nn.Module):
    """Convolution, ReLU and max pooling of 2, which turn each month into a vector of `width`.

    A profile is convolved along depth. Anything wider is convolved horizontally, with its depths
    as channels.
    """

    def __init__(self, shape: tuple[int, ...], length: int, *, inputs: int, filters: int) -> None:
        super().__init__()
        y, x, _ = shape
        self.shape = shape if y * x == 1 else (1, y, x)
        inputs = inputs * prod(shape) // prod(self.shape)
        self.convolution = Convolution(self.shape, length, inputs=inputs, outputs=filters)
        self.width = filters * prod((size + 1) // 2 for size in self.shape)

    def forward(self, months: Tensor) -> Tensor:
        """Map `(month, sample, y, x, depth, input)` to `(month, sample, width)`."""
        count = months.shape[:2]
        maps = self.convolution(months.reshape(prod(count), *self.shape, -1))[:, 0]
        pooled = torch.max_pool2d(maps.movedim(-1, 1), 2, ceil_mode=True)
        return pooled.movedim(1, -1).relu().reshape(*count, -1)
