"""A record's own salinity climatology, as it was known before any given month."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from sonocline.conventions import Floats, Integers, Mask, month_number

UNIT = 1e-3  # sums of whole numbers are exact, so the order of adding and removing is immaterial


class SalinityMemory:
    """Running sums by calendar month, which move to whichever month is asked about.

    Blocks of one record share a memory, from any thread and in any order. It costs nothing until
    a block has salinity missing, and then reads the months between that block and the last.

    Args:
        times: The record's months.
        read: Gives the salinity of the month at an index, on (depth, ...).
    """

    def __init__(self, times: Any, read: Callable[[int], Floats]) -> None:
        self._months, self._read = month_number(times), read
        self._lock = threading.Lock()
        self._position = 0
        self._sums: dict[int | None, Integers] = {}  # by calendar month, and None for all

    def normals(self, start: Any, salinity: Floats, wanted: Mask) -> Floats:
        """The mean of earlier years' same month, on (profile, depth); NaN with no earlier value.

        The mean of all earlier months counts as one more year, which steadies a short record.

        Args:
            start: The first month of the block.
            salinity: The block, on (time, depth, column).
            wanted: Its profiles to give the normal of, on (time, column).
        """
        first = int(np.searchsorted(self._months, month_number(start)))
        normals = []
        with self._lock, np.errstate(invalid="ignore"):
            self._seek(first, salinity.shape[1:])
            for index, (values, columns) in enumerate(zip(salinity, wanted, strict=True), first):
                if columns.any():
                    overall, same = (sums[..., columns] for sums in self._held(index, values.shape))
                    normals.append(((same[0] + overall[0] / overall[1]) / (same[1] + 1)).T)
                self._add(index, values, 1)
        return UNIT * np.concatenate(normals)

    def _seek(self, position: int, shape: tuple[int, ...]) -> None:
        if position < self._position / 2:
            self._position, self._sums = 0, {}
        for index in range(self._position, position):
            self._add(index, self._read(index).reshape(shape), 1)
        for index in reversed(range(position, self._position)):
            self._add(index, self._read(index).reshape(shape), -1)

    def _add(self, index: int, values: Floats, sign: int) -> None:
        whole = np.rint(np.fmax(values.astype(np.float32), 0) / UNIT)
        change = np.array([whole, ~np.isnan(values)], np.int32) * sign
        for sums in self._held(index, values.shape):
            sums += change
        self._position += sign

    def _held(self, index: int, shape: tuple[int, ...]) -> list[Integers]:
        """The (total, count) of all months, and of the calendar month at `index`."""
        keys = (None, int(self._months[index] % 12))
        for key in keys:
            if key not in self._sums:
                self._sums[key] = np.zeros((2, *shape), np.int32)
        return [self._sums[key] for key in keys]
