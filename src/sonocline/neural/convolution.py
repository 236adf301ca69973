"""The convolution layer, which takes the faster of two routes to the same numbers."""

from math import prod, sqrt
from typing import Any

import torch
from torch import Tensor, nn

from sonocline.neural.direct import Direct
from sonocline.neural.spectral import Spectral

SPECTRAL_FROM = 5  # horizontal kernel length from which the transforms pay, on a CPU


def operator(kernel: Tensor, field: Tensor) -> Direct | Spectral:
    """The convolution with `kernel` that is fastest on fields like this one."""
    # With one input channel there is too little arithmetic to pay for transforming the outputs.
    if field.is_cpu and max(kernel.shape[:2]) >= SPECTRAL_FROM and kernel.shape[-1] > 1:
        return Spectral(kernel, field.shape[-4:-2])
    return Direct(kernel)


def new_kernel(shape: tuple[int, ...], length: int, *, inputs: int, outputs: int) -> nn.Parameter:
    """A Glorot-uniform kernel for fields of this shape, without taps that only meet padding.

    >>> tuple(new_kernel((1, 1, 58), 7, inputs=1, outputs=64).shape)
    (1, 1, 7, 64, 1)
    """
    taps = [min(length, 2 * size - 1) for size in shape]
    bound = sqrt(6 / (prod(taps) * (inputs + outputs)))
    return nn.Parameter(torch.empty(*taps, outputs, inputs).uniform_(-bound, bound))


class Convolution(nn.Module):
    """A convolution that keeps the size of a field. All leading axes go through it at once."""

    def __init__(self, shape: tuple[int, ...], length: int, *, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = new_kernel(shape, length, inputs=inputs, outputs=outputs)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, field: Tensor) -> Tensor:
        """Map `(..., y, x, depth, input)` to `(..., y, x, depth, output)`."""
        if self.weight.shape[:3] == (1, 1, 1):
            return nn.functional.linear(field, self.weight[0, 0, 0], self.bias)
        result = _Convolve.apply(field.flatten(0, -5), self.weight, self.bias)
        return result.unflatten(0, field.shape[:-4])


class _Convolve(torch.autograd.Function):
    """Keeps only the field for the backward pass: a spectrum is cheaper to make again."""

    @staticmethod
    def forward(ctx: Any, field: Tensor, kernel: Tensor, bias: Tensor) -> Tensor:
        ctx.convolution = operator(kernel, field)
        ctx.save_for_backward(field)
        return ctx.convolution.apply(field).add_(bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, Tensor]:
        (field,) = ctx.saved_tensors
        return (
            ctx.convolution.adjoint(gradient) if ctx.needs_input_grad[0] else None,
            ctx.convolution.kernel_gradient(field, gradient),
            gradient.sum((0, 1, 2, 3)),
        )
