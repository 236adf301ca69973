"""Build the bundled atlas from NOAA's public-domain Levitus climatology and ETOPO5 relief.

apt-get install ferret-datasets
python scripts/build_atlas.py [/usr/share/ferret-vis/data]
"""

import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import gsw
import numpy as np
import xarray as xr
from scipy import ndimage
from scipy.spatial import KDTree

from sonocline.atlas import archive
from sonocline.atlas.archive import DEPTHS, Field
from sonocline.atlas.climatology import NOMINAL_SEAS
from sonocline.atlas.floor import unit_vectors
from sonocline.conventions import Floats, Integers, Mask
from sonocline.io.atomic import replacing

REACH = 4  # cells through which deep water spreads sideways, under a slope
BASIN_DEPTH = 1000  # m; from here down, water that differs so much is in another basin:
BASIN_CONTRAST = np.array([1.0, 0.3])[:, None, None]  # °C, salinity
SHARPEST_PEAK = 1.5  # °C by which a real season's extreme month may pass both of its neighbours
SEASONAL_DEPTHS = DEPTHS[DEPTHS < 1000]

# Levitus leaves out two seas, and the nearest water that it has is 25 m/s or more from theirs.
# These round figures are typical of each sea; they are not an analysis of measurements.
NOMINAL = {
    "Black Sea": {
        "middle": (43, 34), "surface": 0,
        "depth": (0, 20, 50, 75, 100, 200, 400, 1000, 2000),
        "temperature": (15, 13, 8, 7.8, 8.2, 8.7, 8.9, 9, 9.1),
        "salinity": (18, 18.2, 18.7, 19.7, 20.4, 21.5, 22, 22.3, 22.3),
    },
    "Caspian": {
        "middle": (38, 51), "surface": 28,
        "depth": (0, 20, 50, 100, 200, 400, 1000),
        "temperature": (16, 14, 9, 7.5, 6.3, 5.7, 5.5),
        "salinity": (12.7, 12.7, 12.8, 12.9, 13, 13, 13),
    },
}  # fmt: skip


def load(path: Path, name: str) -> Floats:
    """A variable on (..., lat, lon), with longitudes that start at Greenwich."""
    data = xr.load_dataset(path, decode_times=False)[name]
    return data.sortby(data[data.dims[-1]] % 360).to_numpy()


def neighbours(values: np.ndarray) -> np.ndarray:
    """The values to the south, north, west and east, on a new first axis."""
    rows = np.arange(values.shape[-2])
    north_south = [values.take(rows + step, axis=-2, mode="clip") for step in (-1, 1)]
    return np.stack(north_south + [np.roll(values, step, axis=-1) for step in (1, -1)])


def fill_below_floor(water: Floats) -> None:
    """Carry each sea column of (variable, depth, lat, lon) on to the last level.

    A cell's floor is its mean depth, but part of it may be far deeper. It takes deep water from
    its neighbours, by sea and within its own basin. Failing that, its last water is let sink.
    """
    sea = np.isfinite(water[0, 0])
    for level in range(1, len(DEPTHS)):
        above, here = water[:, level - 1], water[:, level]
        alike = (abs(neighbours(above) - above) < BASIN_CONTRAST).all(axis=1, keepdims=True)
        alike |= DEPTHS[level - 1] < BASIN_DEPTH
        for _ in range(REACH):
            givers = np.ma.masked_invalid(np.where(alike, neighbours(here), np.nan))
            np.copyto(here, givers.mean(axis=0).filled(np.nan), where=sea & np.isnan(here))
        sunk = gsw.pt_from_t(above[1], above[0], DEPTHS[level - 1], DEPTHS[level])
        np.copyto(here, [sunk, above[1]], where=np.isnan(here))


def fill_land(values: Floats, sea: Mask, field: Field) -> Floats:
    """Give each cell of (..., lat, lon) that is not sea the values of the nearest that is."""
    rows, columns = np.indices(sea.shape) * field.spacing + field.origin
    points = unit_vectors(rows - 90, columns)
    _, nearest = KDTree(points[sea]).query(points)
    return values[..., sea][..., nearest]


def annual(folder: Path) -> tuple[Floats, Mask]:
    """Temperature and salinity everywhere, and where Levitus has them."""
    water = np.stack([load(folder / "levitus_climatology.cdf", n) for n in ("TEMP", "SALT")])
    water[:, np.isnan(water).any(axis=0)] = np.nan
    sea = np.isfinite(water[0, 0])
    fill_below_floor(water)
    for sea_name, (lat, lon) in NOMINAL_SEAS.items():
        nominal, rows, columns = NOMINAL[sea_name], slice(*np.add(lat, 90)), slice(*lon)
        for values, name in zip(water, ("temperature", "salinity"), strict=True):
            column = np.interp(DEPTHS, nominal["depth"], nominal[name])
            values[:, rows, columns] = column[:, None, None]
    return fill_land(water, np.isfinite(water[0, 0]), archive.TEMPERATURE), sea


def despiked(monthly: Floats) -> Floats:
    """Remove lone months that stand out by up to 11 °C, the marks of single false casts."""
    median = np.median([np.roll(monthly, step, axis=0) for step in (-1, 0, 1)], axis=0)
    peak = monthly - median
    return median + peak * np.clip(2 - abs(peak) / SHARPEST_PEAK, 0, 1)


def seasons(folder: Path) -> Floats:
    """Each month's temperature less the mean of the twelve, on (month, depth, lat, lon)."""
    path = folder / "ocean_atlas_subset.nc"
    levels = np.isin(xr.load_dataset(path, decode_times=False).ZAXLEVIT19, SEASONAL_DEPTHS)
    monthly = despiked(load(path, "TEMP")[:, levels])
    anomaly = monthly - monthly.mean(axis=0)
    filled = [fill_land(a, np.isfinite(a[0]), archive.SEASONS) for a in anomaly.swapaxes(0, 1)]
    # Seasons hardly reach below the thermocline, where the months differ by their few samples.
    fade = np.interp(SEASONAL_DEPTHS, [300, 1000], [1, 0])
    return np.stack(filled, axis=1) * fade[:, None, None]


def floor(folder: Path, sea: Mask) -> Floats:
    """Depth, and zero on land. Hollows that the climatology has no sea in are land."""
    depth = -load(folder / "etopo5.cdf", "ROSE")[:-1]
    waters, _ = ndimage.label(depth > 0, np.ones((3, 3)))
    seas = np.unique(waters[6::12, 6::12][sea])
    floor = np.where(np.isin(waters, seas[seas > 0]), depth, 0)
    for nominal in NOMINAL.values():
        lat, lon = nominal["middle"]
        here = waters == waters[(lat + 90) * 12, lon * 12]
        floor[here] = np.maximum(depth[here] - nominal["surface"], 0)
    return floor


def bands(field: Field, values: np.ndarray, dtype: type) -> Iterator[tuple[str, Integers]]:
    """The members of the archive that hold `values`."""
    counts = np.rint(values / field.unit)
    assert np.array_equal(counts, counts.astype(dtype)), f"{field.name} does not fit {dtype}"
    steps = np.diff(counts.astype(dtype), axis=-1, prepend=dtype(0))
    for band, row in enumerate(range(0, steps.shape[-2], field.band_rows)):
        yield f"{field.name}/{band}", steps[..., row : row + field.band_rows, :]


def main(folder: Path = Path("/usr/share/ferret-vis/data")) -> None:
    """Write the archive into the package."""
    (temperature, salinity), sea = annual(folder)
    depth = floor(folder, sea)
    coast = (depth == 0) & (neighbours(depth) > 0).any(axis=0)
    members = [
        *bands(archive.TEMPERATURE, temperature, np.int16),
        *bands(archive.SALINITY, salinity, np.int16),
        *bands(archive.MEASURED, sea, np.uint8),
        *bands(archive.SEASONS, seasons(folder), np.int16),
        *bands(archive.ROOT_FLOOR, np.sqrt(depth), np.uint8),
        ("coast", np.diff(np.flatnonzero(coast), prepend=0).astype(np.int32)),
    ]
    with replacing(archive.PATH) as draft, zipfile.ZipFile(draft, "w") as file:
        for name, values in members:
            entry = zipfile.ZipInfo(f"{name}.npy")  # undated, so that a rebuild changes nothing
            entry.compress_type = zipfile.ZIP_LZMA
            with file.open(entry, "w") as stream:
                np.save(stream, np.ascontiguousarray(values))
    print(f"{archive.PATH}: {archive.PATH.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
