"""The sizes of a network and of its training, and the values that each recipe gives them."""

from dataclasses import dataclass, replace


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
    validation: str = "latest"
    decay: float = 0.0
    averaging: int = 1


PAPER_1 = Plan(
    window=24, filters=64, units=64, kernel=7, epochs=100, patience=20, batch=16, rate=0.001
)
PAPER_2 = replace(PAPER_1, kernel=3, validation="random")

DEFAULT = Plan(
    window=6,
    filters=8,
    units=16,
    kernel=3,
    epochs=40,
    patience=6,
    batch=16,
    rate=0.005,
    decay=0.1,
    averaging=20,
)
