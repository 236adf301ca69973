"""The input files of Bellhop: `.env`, and for a section also `.ssp` and `.bty`."""

from collections.abc import Iterable

import numpy as np
import xarray as xr

from sonocline.acoustics.column import bottom_of, interpolate, one_column, scalar
from sonocline.acoustics.extension import to_full_depth
from sonocline.acoustics.thinning import thin
from sonocline.conventions import Floats, place_label
from sonocline.errors import InputError, notify
from sonocline.export.rows import distinct, is_simulated

# A sandy silt: speed in m/s, density in g/cm³, loss in dB per wavelength.
SEABED = (1600.0, 1.8, 0.8)
SEABED_NOTE = (
    "Bellhop's seabed is assumed to be a fluid half-space of {:g} m/s, {:g} g/cm³ and {:g} dB per "
    "wavelength: edit that line of the .env if you know better".format(*SEABED)
)
MOST_ROWS = 2000  # old builds hold 2001
# Without a section, the run spans this many water depths: past the first convergence zone.
RANGE_IN_DEPTHS = 20


def bellhop(
    water: xr.Dataset,
    *,
    frequency: float | None = None,
    source_depth: float | None = None,
    bottom: float | None = None,
) -> dict[str, list[str]]:
    """The lines of each file of a transmission loss run, by suffix; that of the `.env` is empty.

    Args:
        water: One profile, or a section from `profile(to=...)`.
        frequency: Hz. By default the one that the profile was made for, or else 200.
        source_depth: Metres. By default 50, or half-way down in shallow water.
        bottom: Metres, for one profile. By default its own, or else ETOPO's.
    """
    if "floor" in water.variables:
        if bottom is not None:
            raise InputError("a section has a floor of its own: leave bottom= out")
        start, reach = water.isel(station=0), float(water.range[-1])
        depth, speed = water.depth.values, water.sound_speed.transpose("depth", "station").values
        floor = float(water.floor[0])
    else:
        start = one_column(water)
        floor = bottom_of(start, bottom)
        full, reach = to_full_depth(start, floor), max(1.0, RANGE_IN_DEPTHS * floor / 1000)
        depth = np.append(full.depth.values[full.depth.values < floor], floor)
        speed = interpolate(full.depth.values, full.sound_speed.values, depth)[:, None]
    kept = distinct(depth)
    kept = kept[thin(depth[kept], speed[kept, 0], MOST_ROWS)]
    depth, speed = depth[kept].round(2), speed[kept]

    source_depth = min(50.0, floor / 2) if source_depth is None else source_depth
    if not 0 < source_depth < floor:
        raise InputError(f"a source at {source_depth:g} m is not in the water: give 0 to {floor:g}")
    if frequency is None:
        own = water.coords.get("frequency", np.array([]))
        frequency = own.item() if own.size == 1 else 200.0
    if not 0 < frequency < np.inf:
        raise InputError(f"the frequency cannot be {frequency:g}: give a positive number of Hz")
    notify(SEABED_NOTE)
    files = {"": _environment(_title(start), depth, speed, frequency, source_depth, reach)}
    if "floor" in water.variables:
        files |= {".ssp": _speeds(water.range.values, speed), ".bty": _bathymetry(water.floor)}
    return files


def _environment(
    title: str, depth: Floats, speed: Floats, frequency: float, source_depth: float, reach: float
) -> list[str]:
    section, bottom = speed.shape[1] > 1, depth[-1]
    return [
        f"'{title}'",
        f"{frequency:.10g} ! frequency, Hz",
        "1 ! media",
        f"'{'Q' if section else 'C'}VWT' ! interpolation, vacuum above, dB/wavelength, Thorp loss",
        f"0 0.0 {bottom:.2f}",
        *(f"{z:.2f} {c:.2f} /" for z, c in zip(depth, speed[:, 0], strict=True)),
        f"'A{'*' * section}' 0.0",
        "{:.2f} {:.1f} 0.0 {} {} / ! assumed seabed".format(bottom, *SEABED),
        "1",
        f"{source_depth:.2f} / ! source depth, m",
        "101",
        f"0.0 {bottom:.2f} / ! receiver depths, m",
        "201",
        f"0.0 {reach:.3f} / ! receiver ranges, km",
        "'C' ! coherent transmission loss; R for rays",
        "0 ! as many beams as Bellhop sees fit",
        "-60.0 60.0 / ! launch angles",
        f"0.0 {1.01 * bottom:.2f} {1.01 * reach:.3f} ! step, and the box in m and km",
    ]


def _speeds(ranges: Floats, speed: Floats) -> list[str]:
    speed = np.pad(speed, [(0, 0), (1, 1)], "edge")
    return [str(speed.shape[1]), _line(_beyond(ranges), 4), *(_line(row, 2) for row in speed)]


def _bathymetry(floor: xr.DataArray) -> list[str]:
    points = zip(_beyond(floor.floor_range.values), np.pad(floor.values, 1, "edge"), strict=True)
    return ["'L'", str(floor.size + 2), *(f"{km:.4f} {metres:.2f}" for km, metres in points)]


def _beyond(ranges: Floats) -> Floats:
    """Add a range past the box at each end: a ray that leaves the ranges stops the whole run."""
    outside = 1.1 * ranges[-1] + 1
    return np.r_[-outside, ranges, outside]


def _line(values: Iterable[float], decimals: int) -> str:
    return " ".join(f"{value:.{decimals}f}" for value in values)


def _title(column: xr.Dataset) -> str:
    lat, lon = scalar(column, "lat"), scalar(column, "lon")
    words = ["sonocline"] + ["SIMULATED"] * is_simulated(column)
    if np.isfinite(lat + lon):
        words.append(place_label(lat=lat, lon=lon).replace("°", ""))
    if "time" in column.coords and column.time.notnull():
        words.append(np.datetime_as_string(column.time.values, "D"))
    return " ".join(words)
