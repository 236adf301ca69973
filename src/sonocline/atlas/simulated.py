"""A seeded, simulated ocean on top of the atlas, for demonstrations, tests and timings."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.atlas import boa_layout
from sonocline.atlas.climatology import climatology, freezing_point
from sonocline.atlas.floor import sea_floor
from sonocline.atlas.noise import RedNoise
from sonocline.conventions import Floats, parse_month, place_label, with_attributes
from sonocline.errors import InputError, choose
from sonocline.limits import require_disk, require_memory
from sonocline.progress import progress
from sonocline.seawater.depth import MID_LATITUDE, depth_from_pressure
from sonocline.seawater.speed import sound_speed

Span: TypeAlias = float | tuple[float, float]

LAT, LON = (15.5, 34.5), (160.5, 179.5)
LABELS = {"simulated": "true", "source": "simulated ocean", "product": "simulated"}
LAST_YEAR = 2200

EDDIES = RedNoise(fields=1, spacing=2, memory=10, drifts=True)
BASIN_WAVES = RedNoise(fields=1, spacing=6, memory=24)
WEATHER = RedNoise(fields=2, spacing=6, memory=3)
FINE_STRUCTURE = RedNoise(fields=6, spacing=1, memory=1)


def simulate(
    *,
    lat: Span = LAT,
    lon: Span = LON,
    start: str = "2004-01",
    months: int = 234,
    seed: int = 0,
    spacing: float = 1.0,
) -> xr.Dataset:
    """Simulated temperature, salinity and sound speed on BOA-Argo's 58 levels.

    The atlas gives the mean, the seasons, land and the sea floor. Eddies that drift west and slow
    waves lift and lower its water, weather stirs the surface, and all of it is red noise. For one
    seed and start, a cell has the same values in every box and for any number of months.

    Args:
        lat: A latitude, or the (south, north) of a box.
        lon: A longitude, or the (west, east) of a box, which may cross the date line.
        start: The first month.
        months: The length of the record.
        seed: Picks one ocean out of many.
        spacing: Degrees between the cells of a box.

    >>> simulate(lat=24.5, lon=169.5, months=24).sound_speed.sizes
    Frozen({'time': 24, 'depth': 58})
    """
    grid, times = _Grid.over(lat, lon, spacing), _times(start, months)
    grid.require_room(24 + 4 * months)
    values = np.empty((2, months, *grid.shape), np.float32)
    for index, water in enumerate(islice(grid.months(times[0], seed), months)):
        values[:, index] = water
    dims = ("time", "depth", "lat", "lon")
    ocean = xr.Dataset(
        {"temperature": (dims, values[0]), "salinity": (dims, values[1])},
        {"time": times, "depth": grid.depth, "lat": grid.lat, "lon": grid.lon},
    ).assign_coords(pressure=("depth", boa_layout.PRESSURES))
    ocean["sound_speed"] = sound_speed(temperature=ocean.temperature, salinity=ocean.salinity)
    if np.ndim(lat) == np.ndim(lon) == 0:
        ocean = ocean.isel(lat=0, lon=0)
    for labelled in (ocean, *ocean.values()):
        labelled.attrs.update(LABELS, sampling="monthly mean")
    return with_attributes(ocean)


def write_boa(
    folder: str | PathLike[str],
    *,
    lat: Span = LAT,
    lon: Span = LON,
    start: str = "2004-01",
    months: int = 234,
    seed: int = 0,
    spacing: float = 1.0,
    ending: str = ".nc",
) -> Path:
    """Write the ocean of `simulate` into `folder` as BOA-Argo's monthly files, and return it.

    One month is in memory at a time. `ending` is ".nc" or ".mat". BOA-Argo's own extent is
    `lat=(-79.5, 79.5), lon=(0.5, 359.5)`. Files that are not simulated are never replaced.
    """
    choose(boa_layout.WRITERS, ending, "ending")
    grid, times = _Grid.over(lat, lon, spacing).from_greenwich(), _times(start, months)
    grid.require_room(32)
    folder = Path(folder).expanduser()
    boa_layout.refuse_real_files(folder)
    folder.mkdir(parents=True, exist_ok=True)
    size = 8 * months * np.prod(grid.shape, dtype=float)
    require_disk(size, folder, what="the simulated ocean", mend="ask for fewer months or cells")
    with progress("Simulating", months) as advance:
        for time, water in zip(times, grid.months(times[0], seed), strict=False):
            path = folder / f"BOA_Argo_{time:%Y_%m}{ending.lower()}"
            boa_layout.write_month(path, time, grid.lat, grid.lon, water)
            advance(1)
    return folder


@dataclass(frozen=True)
class _Grid:
    lat: Floats
    lon: Floats
    depth: Floats

    @classmethod
    def over(cls, lat: Span, lon: Span, spacing: float) -> "_Grid":
        if not spacing >= 0.01:
            raise InputError(f"a spacing of {spacing}° is too fine: give 0.01 or more")
        if isinstance(lon, tuple | list) and lon[1] < lon[0]:
            lon = (lon[0], lon[1] + 360)
        depth = depth_from_pressure(boa_layout.PRESSURES, lat=MID_LATITUDE)
        columns = _centres(lon, spacing)[: round(360 / spacing)]
        return cls(lat=_centres(lat, spacing), lon=columns, depth=depth)

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.depth), len(self.lat), len(self.lon)

    def from_greenwich(self) -> "_Grid":
        return _Grid(lat=self.lat, lon=np.sort(self.lon % 360), depth=self.depth)

    def require_room(self, fields: int) -> None:
        size = 4 * fields * np.prod(self.shape, dtype=float)
        require_memory(size, what="the simulated ocean", mend="ask for less, or use write_boa")

    def months(self, start: pd.Timestamp, seed: int) -> Iterator[Floats]:
        """Temperature and salinity on (2, depth, lat, lon), month after month."""
        place: dict[str, Any] = {"lat": self.lat, "lon": self.lon, "depth": self.depth}
        z = self.depth[:, None, None].astype(np.float32)
        wet = z <= sea_floor(lat=self.lat, lon=self.lon).to_numpy()
        if not wet.any():
            where = place_label(lat=self.lat.mean(), lon=self.lon.mean())
            raise InputError(f"there is only land at {where}: give a place in the sea")
        mean = climatology(**place).to_dataarray().to_numpy()
        gradient = np.gradient(mean, self.depth.astype(np.float32), axis=1)
        mean = np.where(wet, mean, np.nan)
        seasons = [
            climatology(**place, month=m + 1).temperature.values - mean[0] for m in range(12)
        ]
        coldest = freezing_point(mean[1], z)
        surface = np.array([0.6, 0.1], np.float32)[:, None, None, None] * np.exp(-z / 70)
        orders = np.arange(1, FINE_STRUCTURE.fields + 1)
        modes = np.cos(np.outer(np.sqrt(self.depth / 200), orders)).astype(np.float32)

        noises = (EDDIES, BASIN_WAVES, WEATHER, FINE_STRUCTURE)
        randoms = np.random.default_rng(seed).spawn(len(noises))
        fields = [n.months(self.lat, self.lon, r) for n, r in zip(noises, randoms, strict=True)]
        for month, eddies, waves, weather, fine in zip(count(start.month - 1), *fields):
            lift = 14 * eddies + 8 * waves + 2.5 * np.tensordot(modes, fine, 1)  # metres
            water = mean + gradient * (lift * (1 - np.exp(-z / 100))) + surface * weather[:, None]
            np.maximum(water[0] + seasons[month % 12], coldest, out=water[0])
            np.maximum(water[1], 0, out=water[1])
            yield water


def _centres(span: Span, spacing: float) -> Floats:
    """One place as it is, or the centres of the cells in a range, its ends included."""
    if not isinstance(span, tuple | list):
        return np.array([span], float)
    low, high = np.round(np.sort(span) / spacing - 0.5, 6)
    if not np.ceil(low) <= np.floor(high) < low + 1e5:
        raise InputError(f"no cell of {spacing:g}° has its centre in {span}: give a wider range")
    return (np.arange(np.ceil(low), np.floor(high) + 1) + 0.5) * spacing


def _times(start: str, months: int) -> pd.DatetimeIndex:
    first = parse_month(start)
    if not 1 <= months <= 12 * (LAST_YEAR - first.year):
        raise InputError(f"cannot simulate {months} months: give 1 or more, ending by {LAST_YEAR}")
    return pd.date_range(first, periods=months, freq="MS", unit="ns")
