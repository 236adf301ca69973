"""Convolution as PyTorch does it, with its two derivatives.

Throughout the networks a field is a tensor on `(sample, y, x, depth, channel)`, and a kernel one
on `(y, x, depth, output, input)`. A profile or a section has a length of 1 along the axes that it
lacks. Channels come last because oneDNN and cuDNN then compute without rearranging the data.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.grad import conv3d_weight


class Direct:
    """Correlation with one kernel of odd lengths, zero-padded so that a field keeps its size.

    With `groups`, the channels are so many separate fields, each with its share of the outputs.
    """

    def __init__(self, kernel: Tensor, groups: int = 1) -> None:
        self.weight = kernel.permute(3, 4, 0, 1, 2).contiguous(memory_format=torch.channels_last_3d)
        self.options: dict[str, Any] = {
            "padding": [length // 2 for length in kernel.shape[:3]],
            "groups": groups,
        }

    def apply(self, field: Tensor) -> Tensor:
        """Convolve `field`."""
        return torch.conv3d(_view(field), self.weight, **self.options).movedim(1, -1)

    def adjoint(self, gradient: Tensor) -> Tensor:
        """The gradient for the field, given that for the result."""
        return torch.conv_transpose3d(_view(gradient), self.weight, **self.options).movedim(1, -1)

    def kernel_gradient(self, field: Tensor, gradient: Tensor) -> Tensor:
        """The gradient for the kernel, given the field and the gradient for the result."""
        total = conv3d_weight(_view(field), self.weight.shape, _view(gradient), **self.options)
        return total.permute(2, 3, 4, 0, 1)


def _view(field: Tensor) -> Tensor:
    """The axes in PyTorch's order, with the channels still last in memory."""
    return field.contiguous().view(-1).view(field.shape).movedim(-1, 1)
