"""Convolution by Fourier transform along the two horizontal axes, and directly along depth.

Each horizontal wavenumber leaves one short convolution along depth. A 7×7×7 kernel on 20×20
columns then takes 24 times fewer multiplications, and its spectrum is an eighth of the size that
a transform along all three axes would have.

All arithmetic is real. Gauss's three products stand for each complex one,

    (a + ib)(c + id) = (a + b)c - b(c + d) + i[(a + b)c + a(d - c)],

and their sums are folded into the transforms, which at these lengths are fastest as matrices.
"""

from collections.abc import Iterator
from functools import cache
from math import pi, prod
from typing import NamedTuple

import torch
from torch import Tensor

from sonocline.neural.direct import Direct

# How each of the three products draws on the real and imaginary part of its two factors, and
# what it gives to those of the result.
_FIELD_TERMS = ((1, 1), (1, 0), (0, 1))
_KERNEL_TERMS = ((1, 0), (-1, 1), (1, 1))
_RESULT_TERMS = ((1, 1), (0, 1), (-1, 0))


class _Transform(NamedTuple):
    """A linear map from `(sample, y, x, ...)` to each wavenumber's `(sample, term, ...)`.

    The terms pass through one buffer, a row of wavenumbers at a time. No whole spectrum is ever
    held, and fresh memory for each row would cost more than the arithmetic.
    """

    along_y: Tensor  # (row and part, y)
    along_x: Tensor  # (wavenumber and term, part and x)

    def __call__(self, values: Tensor) -> Iterator[Tensor]:
        """Yield each wavenumber's terms, which must be copied if they are to be kept."""
        count, shape = len(values), values.shape[3:]
        flat, row = values.flatten(2), values.new_empty(count, len(self.along_x), prod(shape))
        for waves in self.along_y.split(2):
            parts = torch.bmm(waves.expand(count, -1, -1), flat).view(count, -1, prod(shape))
            torch.bmm(self.along_x.expand(count, -1, -1), parts, out=row)
            yield from row.view(count, -1, 3, *shape).unbind(1)

    def adjoint(self, terms: Iterator[Tensor], count: int, shape: tuple[int, ...]) -> Tensor:
        """The transposed map, onto `(count, y, x, *shape)`."""
        y, x = self.along_y.shape[1], self.along_x.shape[1] // 2
        values = self.along_y.new_zeros(count, y, x * prod(shape))
        row = values.new_empty(count, len(self.along_x), prod(shape))
        for waves in self.along_y.split(2):
            for wavenumber in row.view(count, -1, 3, *shape).unbind(1):
                wavenumber.copy_(next(terms))
            parts = torch.bmm(self.along_x.T.expand(count, -1, -1), row).view(count, 2, -1)
            values.baddbmm_(waves.T.expand(count, -1, -1), parts)
        return values.view(count, y, x, *shape)


def _transform(
    y: Tensor, x: Tensor, periods: tuple[int, int], terms: tuple[tuple[int, int], ...]
) -> _Transform:
    """The Fourier transform of real values at positions `y` and `x`, for half of the rows."""
    angle = -2 * pi / periods[0] * torch.arange(periods[0] // 2 + 1)[:, None].double() * y
    along_y = torch.stack([angle.cos(), angle.sin()], 1).flatten(0, 1)
    angle = -2 * pi / periods[1] * torch.arange(periods[1])[:, None].double() * x
    real = torch.cat([angle.cos(), -angle.sin()], 1)
    imaginary = torch.cat([angle.sin(), angle.cos()], 1)
    along_x = torch.tensor(terms).double() @ torch.stack([real, imaginary], 1)
    return _Transform(along_y, along_x.flatten(0, 1))


@cache
def _transforms(
    columns: tuple[int, ...], taps: tuple[int, ...], dtype: torch.dtype
) -> list[_Transform]:
    """The transforms of a field and of a kernel, and the one whose adjoint gives the result."""
    # Half a kernel of zeros is enough: the two edges share it as the field wraps around.
    periods = (columns[0] + taps[0] // 2, columns[1] + taps[1] // 2)
    y, x = (torch.arange(count) for count in columns)
    lag_y, lag_x = (count // 2 - torch.arange(count) for count in taps)
    result = _transform(y, x, periods, _RESULT_TERMS)
    # A row counts twice if it also stands for its conjugate.
    row = torch.arange(len(result.along_y))[:, None] // 2
    counts = torch.where(2 * row % periods[0] == 0, 1, 2)
    exact = (
        _transform(y, x, periods, _FIELD_TERMS),
        _transform(lag_y, lag_x, periods, _KERNEL_TERMS),
        result._replace(along_y=result.along_y * counts / (periods[0] * periods[1])),
    )
    return [_Transform(each.along_y.to(dtype), each.along_x.to(dtype)) for each in exact]


class Spectral:
    """The same three operations as `Direct`, for fields of so many `columns` along y and x."""

    def __init__(self, kernel: Tensor, columns: tuple[int, ...]) -> None:
        self.field, self.kernel, self.result = _transforms(columns, kernel.shape[:2], kernel.dtype)
        self.length, self.outputs, self.inputs = kernel.shape[2:]
        # With the outputs ahead of depth, the terms are born in the layout that `Direct` keeps.
        self.wavenumbers = [
            Direct(terms.clone().flatten(0, 2).transpose(0, 1)[None, None], groups=3)
            for terms in self.kernel(kernel.transpose(2, 3)[None])
        ]

    def apply(self, field: Tensor) -> Tensor:
        """Convolve `field`."""
        products = map(Direct.apply, self.wavenumbers, _analyse(self.field, field))
        return _synthesise(self.result, products, field, self.outputs)

    def adjoint(self, gradient: Tensor) -> Tensor:
        """The gradient for the field, given that for the result."""
        products = map(Direct.adjoint, self.wavenumbers, _analyse(self.result, gradient))
        return _synthesise(self.field, products, gradient, self.inputs)

    def kernel_gradient(self, field: Tensor, gradient: Tensor) -> Tensor:
        """The gradient for the kernel, given the field and the gradient for the result."""
        factors = _analyse(self.field, field), _analyse(self.result, gradient)
        products = map(Direct.kernel_gradient, self.wavenumbers, *factors)
        terms = (product[0, 0].transpose(0, 1).unflatten(0, (3, -1)) for product in products)
        shape = self.outputs, self.length, self.inputs
        return self.kernel.adjoint(terms, 1, shape)[0].transpose(2, 3)


def _analyse(transform: _Transform, field: Tensor) -> Iterator[Tensor]:
    """Each wavenumber as a profile, with its three terms as groups of channels."""
    return (terms.transpose(1, 2).flatten(2)[:, None, None] for terms in transform(field))


def _synthesise(
    transform: _Transform, profiles: Iterator[Tensor], like: Tensor, channels: int
) -> Tensor:
    """The adjoint of `_analyse`."""
    terms = (profile[:, 0, 0].unflatten(2, (3, -1)).transpose(1, 2) for profile in profiles)
    return transform.adjoint(terms, len(like), (like.shape[3], channels))
