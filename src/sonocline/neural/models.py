"""The two papers' networks and their seven rivals."""

from dataclasses import replace
from typing import ClassVar

from torch import Tensor

from sonocline.neural.base import NeuralModel
from sonocline.neural.networks import FieldNetwork, Network, Recurrence, VectorNetwork
from sonocline.neural.plan import DEFAULT, PAPER_1, PAPER_2, Plan

CELLS_A_STEP = 8000


class ConvLstm(NeuralModel):
    """Two Conv-LSTM layers and an output convolution, on a profile, a section or a region."""

    paper = PAPER_1

    def network(self, wet: Tensor, plan: Plan, *, inputs: int, outputs: int) -> Network:
        """Build the layers."""
        return FieldNetwork(
            wet,
            inputs=inputs,
            outputs=outputs,
            filters=plan.filters,
            kernel=plan.kernel,
            attention=self.attention,
        )

    def default_plan(self, cells: int) -> Plan:
        """To a convolution each cell is an example: a large grid needs fewer windows and epochs."""
        batch = min(DEFAULT.batch, max(1, CELLS_A_STEP // cells))
        if batch == DEFAULT.batch:
            return DEFAULT
        return replace(DEFAULT, batch=batch, epochs=4 + 3 * batch, patience=2 + batch // 3)


class StaConvLstm(ConvLstm):
    """Paper 1's network: `ConvLstm` with temporal and then spatial attention."""

    attention = True


class _VectorModel(NeuralModel):
    paper = PAPER_2
    convolution: ClassVar[bool] = True
    recurrence: ClassVar[Recurrence | None] = "lstm"

    def network(self, wet: Tensor, plan: Plan, *, inputs: int, outputs: int) -> Network:
        """Build the layers."""
        return VectorNetwork(
            wet.shape,
            inputs=inputs,
            outputs=outputs,
            window=plan.window,
            filters=plan.filters,
            kernel=plan.kernel,
            units=plan.units,
            convolution=self.convolution,
            recurrence=self.recurrence,
            attention=self.attention,
        )

    def default_plan(self, cells: int) -> Plan:
        """The same for any grid."""
        return DEFAULT


class Rnn(_VectorModel):
    """A plain recurrent layer over each month's cells, and a dense output."""

    paper = PAPER_1
    convolution = False
    recurrence = "rnn"


class Lstm(_VectorModel):
    """An LSTM over each month's cells, and a dense output."""

    paper = PAPER_1
    convolution = False


class Cnn(_VectorModel):
    """Convolution and pooling of each month, and two dense layers over the whole window."""

    recurrence = None


class CnnLstm(_VectorModel):
    """Convolution and pooling of each month, an LSTM and a dense output."""


class CnnBiLstm(_VectorModel):
    """`CnnLstm` with an LSTM in each direction."""

    recurrence = "bilstm"


class CnnLstmAttention(_VectorModel):
    """`CnnLstm` with scaled dot-product attention over the months."""

    attention = True


class CnnBiLstmAttention(_VectorModel):
    """Paper 2's network: `CnnBiLstm` with scaled dot-product attention over the months."""

    recurrence = "bilstm"
    attention = True
