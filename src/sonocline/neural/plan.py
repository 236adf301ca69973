"""The sizes of a network and of its training, and the values that each recipe gives them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, TypeAlias

from sonocline.errors import InputError

Validation: TypeAlias = str | Sequence[float]
_BLOCKS = {"latest": (0.75, 1.0), "random": (0.0, 0.0)}


@dataclass(frozen=True)
class Plan:
    """A network's settings with none left open. See `NeuralModel` for their meanings.

    Attributes:
        decay: AdamW's weight decay.
        averaging: The number of steps over which the weights that are kept are averaged.
    """

    window: int
    filters: int
    units: int
    kernel: int
    epochs: int
    patience: int
    batch: int
    rate: float
    validation: Validation = "latest"
    decay: float = 0.0
    averaging: int = 1

    def held_months(self, months: int) -> range:
        """The block of a history's months that validates; empty if random windows do."""
        shares = _BLOCKS[self.validation] if isinstance(self.validation, str) else self.validation
        return range(*(round(share * months) for share in shares))


def checked_validation(value: Any) -> Validation:
    """The setting `validation` in its standard form.

    >>> checked_validation("Random"), checked_validation([0, 0.25]), checked_validation((0.75, 1))
    ('random', (0.0, 0.25), 'latest')
    """
    match value:
        case str() if value.lower() in _BLOCKS:
            return value.lower()
        case [Real() as start, Real() as stop] if 0 <= float(start) < float(stop) <= 1:
            shares = float(start), float(stop)
            return "latest" if shares == _BLOCKS["latest"] else shares
    raise InputError(
        f"unknown validation {value!r}: give latest, random, or the shares of the history "
        "between which to validate, such as [0.25,0.5]"
    )


PAPER_1 = Plan(
    window=24, filters=64, units=64, kernel=7, epochs=100, patience=20, batch=16, rate=0.001
)
PAPER_2 = replace(PAPER_1, kernel=3, validation="random")

DEFAULT = Plan(
    window=6,
    filters=8,
    units=16,
    kernel=3,
    epochs=60,
    patience=8,
    batch=16,
    rate=0.003,
    decay=0.1,
    averaging=20,
)
