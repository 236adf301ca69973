"""The Conv-LSTM layer of Shi et al. (2015), with its backward pass written out."""

from typing import Any

import torch
from torch import Tensor, nn

from sonocline.neural.convolution import Convolution, new_kernel, operator


class ConvLstmLayer(nn.Module):
    """A convolutional LSTM with peepholes. `*` convolves, and `∘` multiplies channel by channel.

        i = σ(Wxi * x + Whi * h + wi ∘ c + bi)
        f = σ(Wxf * x + Whf * h + wf ∘ c + bf)
        c ← f c + i tanh(Wxg * x + Whg * h + bg)
        o = σ(Wxo * x + Who * h + wo ∘ c + bo)
        h ← o tanh(c)

    One convolution serves all four gates, in the order i, f, g, o, and all the months of `x`.
    """

    def __init__(self, shape: tuple[int, ...], length: int, *, inputs: int, filters: int) -> None:
        super().__init__()
        self.drive = Convolution(shape, length, inputs=inputs, outputs=4 * filters)
        self.recurrent = new_kernel(shape, length, inputs=filters, outputs=4 * filters)
        self.peepholes = nn.Parameter(torch.zeros(3, filters))
        # Begin by remembering, as Keras does.
        nn.init.ones_(self.drive.bias[filters : 2 * filters])

    def forward(self, months: Tensor) -> Tensor:
        """Map `(month, sample, y, x, depth, input)` to each month's `h`."""
        return _Recurrence.apply(self.drive(months), self.recurrent, self.peepholes)


class _Recurrence(torch.autograd.Function):
    """The loop over months.

    Autograd would keep every intermediate, and form a gradient for the kernel in each month.
    Here that gradient is one convolution over all the months, after the loop.
    """

    @staticmethod
    def forward(ctx: Any, drive: Tensor, kernel: Tensor, peepholes: Tensor) -> Tensor:
        months, shape = len(drive), (*drive.shape[1:-1], kernel.shape[-1])
        convolution = operator(kernel, drive)
        peep_i, peep_f, peep_o = _spread(peepholes, shape)
        # Each gate is contiguous, so that its arithmetic is vectorised however few the filters.
        gates = drive.new_empty(months, 4, *shape)
        cells, hidden = drive.new_zeros(months + 1, *shape), drive.new_empty(months, *shape)
        for month in range(months):
            total = convolution.apply(hidden[month - 1]).add_(drive[month]) if month else drive[0]
            i, f, g, o = gates[month].copy_(total.unflatten(-1, (4, -1)).movedim(-2, 0))
            before, cell = cells[month], cells[month + 1]
            i.addcmul_(peep_i, before).sigmoid_()
            f.addcmul_(peep_f, before).sigmoid_()
            cell.addcmul_(f, before).addcmul_(i, _tanh(g, out=g))
            o.addcmul_(peep_o, cell).sigmoid_()
            _tanh(cell, out=hidden[month]).mul_(o)
        ctx.convolution = convolution
        ctx.save_for_backward(gates, cells, hidden, peepholes)
        return hidden

    @staticmethod
    def backward(ctx: Any, d_hidden: Tensor) -> tuple[Tensor, Tensor | None, Tensor]:
        gates, cells, hidden, peepholes = ctx.saved_tensors
        months, *shape = hidden.shape
        peep_i, peep_f, peep_o = _spread(peepholes, tuple(shape))
        d_drive = hidden.new_empty(months, *shape[:-1], 4 * shape[-1])
        d_peepholes, d_cell = hidden.new_zeros(3, *shape), hidden.new_zeros(shape)
        for month in reversed(range(months)):
            i, f, g, o = gates[month]
            before, cell = cells[month], cells[month + 1]
            d_h = d_hidden[month]
            if month + 1 < months:
                d_h = ctx.convolution.adjoint(d_drive[month + 1]).contiguous().add_(d_h)
            squashed = _tanh(cell)
            d_o = _through_sigmoid(d_h * squashed, o)
            d_cell.add_(_through_tanh(d_h * o, squashed)).addcmul_(d_o, peep_o)
            d_i, d_f = _through_sigmoid(d_cell * g, i), _through_sigmoid(d_cell * before, f)
            torch.cat([d_i, d_f, _through_tanh(d_cell * i, g), d_o], -1, out=d_drive[month])
            d_peepholes[0].addcmul_(d_i, before)
            d_peepholes[1].addcmul_(d_f, before)
            d_peepholes[2].addcmul_(d_o, cell)
            d_cell.mul_(f).addcmul_(d_i, peep_i).addcmul_(d_f, peep_f)
        earlier, later = hidden[:-1].flatten(0, 1), d_drive[1:].flatten(0, 1)
        d_kernel = ctx.convolution.kernel_gradient(earlier, later) if months > 1 else None
        return d_drive, d_kernel, d_peepholes.flatten(1, -2).sum(1)


_through_sigmoid = torch.ops.aten.sigmoid_backward
_through_tanh = torch.ops.aten.tanh_backward


def _tanh(x: Tensor, out: Tensor | None = None) -> Tensor:
    """2σ(2x) - 1, which PyTorch computes several times as fast as its own tanh on AMD CPUs."""
    return torch.mul(x, 2, out=out).sigmoid_().mul_(2).sub_(1)


def _spread(peepholes: Tensor, shape: tuple[int, ...]) -> list[Tensor]:
    """Repeat each peephole over a field, since broadcasting over few channels is slow."""
    return [weights.expand(shape[1:]).contiguous() for weights in peepholes]
