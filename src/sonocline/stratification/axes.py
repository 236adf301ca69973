"""The geometry of a grid's axes."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from sonocline.conventions import Floats, Integers

# How many levels the stretch of an uneven axis is smoothed over.
SMOOTHING = 4


def is_ring(lon: Floats) -> bool:
    """Whether these longitudes go all the way round, so that the last lies next to the first."""
    return len(lon) > 2 and bool(abs(np.ptp(cell_edges(lon)) - 360) < 0.51 * np.diff(lon).max())


def repeats_meridian(lon: Floats) -> bool:
    """Whether the last longitude is the first one again, as in −180 to 180."""
    return bool(np.isclose(lon[-1] - lon[0], 360))


def cell_edges(centres: Floats) -> Floats:
    """The edges of the cells around two or more centres.

    >>> cell_edges(np.array([0.5, 1.5, 2.5]))
    array([0., 1., 2., 3.])
    """
    centres = np.pad(centres.astype(float), 1, "reflect", reflect_type="odd")
    return (centres[:-1] + centres[1:]) / 2


@dataclass(frozen=True)
class Axis:
    """A coarse axis and the fine one that replaces it.

    Attributes:
        coarse: The coordinates of the data, increasing.
        fine: The coordinates to interpolate to.
        owner: For each fine point, the index of the coarse cell that it lies in.
        period: The length of the axis if it closes into a ring, else 0.
        vertical: Whether NaN between two values is a gap in the data rather than land.
    """

    coarse: Floats
    fine: Floats
    owner: Integers
    period: float
    vertical: bool

    @classmethod
    def spaced(cls, name: str, coarse: Floats, spacing: float) -> "Axis":
        """The axis with both ends of `coarse`, and a point every `spacing` from the first.

        >>> Axis.spaced("depth", np.array([0.0, 12.0]), 5).fine
        array([ 0.,  5., 10., 12.])
        """
        coarse = coarse.astype(float)
        period = 360.0 if name == "lon" and is_ring(coarse) else 0.0
        end = coarse[0] + period if period else coarse[-1]
        # The margin keeps a rounded end from making two points a hair apart.
        count = max(1, int(np.ceil((end - coarse[0]) / spacing - 0.01)))
        fine = np.append(coarse[0], (coarse[0] + spacing * np.arange(1, count)).round(10))
        nodes = np.append(coarse, end) if period else coarse
        fine = fine if period else np.append(fine, end)
        owner = np.searchsorted(cell_edges(nodes)[1:-1], fine + 1e-9)
        fine_axis = np.where(owner == len(coarse), fine - period, fine)
        return cls(coarse, fine_axis, owner % len(coarse), period, name == "depth")

    @property
    def labels(self) -> Floats:
        """The fine coordinates, increasing also where a ring closes."""
        return np.where(self.fine < self.coarse[0], (self.fine + self.period).round(10), self.fine)

    def in_steps(self) -> "Axis":
        """The same axis, measured in steps of the coarse grid.

        One kernel width cannot suit levels that are both 5 m and 100 m apart. Plain level numbers
        would put a kink into a profile wherever the spacing changes, so the count is smoothed.
        """
        step = float(np.ptp(self.coarse)) / (len(self.coarse) - 1)
        if self.period or np.allclose(np.diff(self.coarse), step, rtol=1e-2):
            return replace(
                self, coarse=self.coarse / step, fine=self.fine / step, period=self.period / step
            )
        reach = 6 * SMOOTHING
        before, after = np.diff(self.coarse)[[0, -1], None] * np.arange(1, reach + 1)
        levels = np.concatenate(
            [self.coarse[0] - before[::-1], self.coarse, self.coarse[-1] + after]
        )
        widths = (levels[2 * SMOOTHING :] - levels[: -2 * SMOOTHING]) / 2
        points = np.concatenate([self.coarse, self.fine])
        centres = levels[SMOOTHING:-SMOOTHING]
        count = np.zeros(len(points))
        for centre, width in zip(centres, widths, strict=True):
            count += ndtr((points - centre) / width)
        return replace(self, coarse=count[: len(self.coarse)], fine=count[len(self.coarse) :])
