"""Casts as ragged arrays: the form in which every reader hands them over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sonocline.conventions import Floats, Integers, Mask

VARIABLES = ("temperature", "salinity", "sound_speed")
TIME = "datetime64[s]"
STRIDE = 16384.0  # m; more than any depth, so that cast × STRIDE + depth orders all samples


@dataclass(frozen=True)
class Casts:
    """Samples in one long list, so that memory grows with their number and with nothing else.

    Attributes:
        name: What the source calls each cast. It may be blank.
        time: When each cast was taken, or NaT.
        lat: Where, or NaN.
        lon: Where, or NaN.
        cast: For each sample, the index of its cast.
        samples: For each sample, its depth or pressure, and some of `VARIABLES`.
    """

    name: NDArray[np.object_]
    time: NDArray[np.datetime64]
    lat: Floats
    lon: Floats
    cast: Integers
    samples: dict[str, Floats]

    @classmethod
    def single(
        cls, samples: dict[str, Floats], *, name: str, time: Any, lat: float, lon: float
    ) -> Self:
        """One cast."""
        count = len(next(iter(samples.values())))
        place = np.array([lat], float), np.array([lon], float)
        return cls(
            np.array([name], object), np.array([time], TIME), *place, np.zeros(count, int), samples
        )

    def __len__(self) -> int:
        return len(self.time)

    @property
    def depth(self) -> Floats:
        """The depth of each sample."""
        return self.samples["depth"]

    @property
    def variables(self) -> list[str]:
        """Those of `VARIABLES` that these casts have."""
        return [name for name in VARIABLES if name in self.samples]

    def with_samples(self, rows: Mask | Integers) -> Self:
        """The same casts with only these samples."""
        if rows.dtype == bool and rows.all():
            return self
        samples = {name: values[rows] for name, values in self.samples.items()}
        return replace(self, cast=self.cast[rows], samples=samples)

    def select(self, wanted: Mask) -> Self:
        """Only these casts."""
        if wanted.all():
            return self
        kept = self.with_samples(wanted[self.cast])
        return kept.renumbered(np.flatnonzero(wanted), (np.cumsum(wanted) - 1)[kept.cast])

    def in_time_order(self) -> Self:
        """The casts by time. Those with the same name, time and place become one."""
        if (self.time[1:] > self.time[:-1]).all():
            return self
        keys = {"time": self.time, "lat": self.lat, "lon": self.lon, "name": self.name}
        group = pd.DataFrame(keys).groupby(list(keys), dropna=False, sort=False).ngroup().to_numpy()
        first = first_of_each(group)
        order = np.argsort(self.time[first], kind="stable")
        return self.renumbered(first[order], np.argsort(order)[group][self.cast])

    def in_depth_order(self) -> Self:
        """The samples by cast and then by depth, with repeats at one depth averaged."""
        cast, depth = self.cast, self.depth
        if ((cast[1:] > cast[:-1]) | ((cast[1:] == cast[:-1]) & (depth[1:] > depth[:-1]))).all():
            return self
        key = cast * STRIDE + depth
        # The stable sort is the quicker on rows that are nearly in order, and else far slower.
        shuffled = np.count_nonzero(cast[1:] < cast[:-1]) > cast.size / 100
        order = np.argsort(key, kind="quicksort" if shuffled else "stable")
        new = np.diff(key[order], prepend=-1) > 0
        if new.all():
            return self.with_samples(order)
        distinct, slot = self.with_samples(order[new]), np.cumsum(new) - 1
        means = {name: mean_by(slot, self.samples[name][order]) for name in self.variables}
        return replace(distinct, samples=distinct.samples | means)

    def renumbered(self, sources: Integers, cast: Integers) -> Self:
        """New casts with the names, times and places of `sources`; `cast` is each sample's."""
        about = {key: getattr(self, key)[sources] for key in ("name", "time", "lat", "lon")}
        return replace(self, cast=cast, **about)


def concatenate(parts: Sequence[Casts]) -> Casts:
    """The casts of several files. What a file did not measure is NaN."""
    if len(parts) == 1:
        return parts[0]
    offsets = np.cumsum([0, *map(len, parts)])
    names = dict.fromkeys(name for part in parts for name in part.samples)
    return Casts(
        name=np.concatenate([part.name for part in parts]),
        time=np.concatenate([part.time for part in parts]),
        lat=np.concatenate([part.lat for part in parts]),
        lon=np.concatenate([part.lon for part in parts]),
        cast=np.concatenate([part.cast + at for part, at in zip(parts, offsets, strict=False)]),
        samples={
            name: np.concatenate([p.samples.get(name, np.full(p.cast.size, np.nan)) for p in parts])
            for name in names
        },
    )


def first_of_each(group: Integers) -> Integers:
    """Where each group first appears, if they are numbered in that order.

    >>> first_of_each(np.array([0, 0, 1, 0, 2]))
    array([0, 2, 4])
    """
    return np.flatnonzero(np.diff(np.maximum.accumulate(group), prepend=-1))


def mean_by(group: Integers, values: Floats, size: int = 0) -> Floats:
    """The mean of each group's known values, or NaN.

    >>> mean_by(np.array([0, 0, 0, 2]), np.array([1, 2, np.nan, 5]))
    array([1.5, nan, 5. ])
    """
    if (missing := np.isnan(values)).any():
        size = max(size, group.max() + 1)
        group, values = group[~missing], values[~missing]
    with np.errstate(invalid="ignore"):
        return np.bincount(group, values, size) / np.bincount(group, minlength=size)
