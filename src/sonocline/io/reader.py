"""Files in, the data model out."""

from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np
import xarray as xr

from sonocline.errors import InputError, notify
from sonocline.io import water
from sonocline.io.gridded.catalogue import Catalogue, catalogue, spans
from sonocline.io.gridded.containers import open_container
from sonocline.io.gridded.land import require_water
from sonocline.io.observations.reader import read_observed_casts, read_observed_history
from sonocline.io.request import Request
from sonocline.io.salinity import fill_salinity
from sonocline.io.sources import Files, Source, find_files
from sonocline.progress import progress

IN_MEMORY_BYTES = 500e6


def read(
    source: Source,
    *,
    lat: Any = None,
    lon: Any = None,
    radius: float = 50,
    around: bool = False,
    salinity: float | None = None,
    formula: str = "teos10",
    columns: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
    dates: str | None = None,
    temperature_kind: str | None = None,
    salinity_kind: str | None = None,
) -> xr.Dataset:
    """Read a monthly history of temperature, salinity and sound speed.

    Only the cells asked for are read. A result of more than 500 MB is backed by Dask.

    Args:
        source: A file, folder or glob pattern, or a list of them: a gridded product, any CF NetCDF
            or Zarr, Argo profiles, a TAO mooring, or a table of casts.
        lat: Degrees north: a number for a point, a pair for a range, an array for stations.
        lon: Degrees east, from -180 or from 0. A range runs eastward: (170, -170) spans 20°.
        radius: How far from the point a cast or station may be, km.
        around: Give the cells to interpolate from, round a point or a track given as lists.
        salinity: Stands in for missing salinity, in place of the record's own and the atlas's.
        formula: For sound speed; see `sonocline.sound_speed`.
        columns: The file's own names, such as {"temperature": "T90"}.
        units: Units that the file lacks or has wrong, such as {"depth": "dbar"}.
        dates: "dmy" or "mdy", where a table's dates could be either.
        temperature_kind: "in-situ", "potential" or "conservative", if the file does not say.
        salinity_kind: "practical" or "absolute", likewise.

    Returns:
        `temperature` (in situ, °C), `salinity` (practical) and `sound_speed` (m/s) on
        `(time, depth)`, with `lat` and `lon` or `station` after them. Files that hold nothing but
        sound speed give only that. The attribute `conversions` says what was done to them.
    """
    request = Request.of(
        lat=lat,
        lon=lon,
        radius=radius,
        around=around,
        salinity=salinity,
        formula=formula,
        columns=columns,
        units=units,
        dates=dates,
        temperature_kind=temperature_kind,
        salinity_kind=salinity_kind,
    )
    files = find_files(source)
    if files.gridded:
        return read_catalogue(catalogue(files.paths, request, files.label), request, files.label)
    history = read_observed_history(files.paths, **request.options())
    return water.labelled(_completed(history, {}, request), {"source": files.label})


def read_casts(source: Source, **options: Any) -> xr.Dataset:
    """Read single casts as they were made: Argo profiles, moorings, tables or instrument files.

    Takes the options of `read`. Returns its variables on `(cast, depth)`, with each cast's `time`,
    `lat` and `lon`. The casts share one depth axis, so each is NaN between its own samples.
    """
    request, files = Request.of(**options), find_files(source)
    if files.gridded:
        return _saved_casts(files)
    casts = read_observed_casts(files.paths, **request.options())
    return water.labelled(_completed(casts, {}, request), {"source": files.label})


def read_catalogue(files: Catalogue, request: Request, label: str) -> xr.Dataset:
    """Read the values of gridded files whose headers have been read."""
    if 4 * len(water.VARIABLES) * prod(files.shape) > IN_MEMORY_BYTES:
        from sonocline.io.gridded.lazy import lazy_dataset

        data = _noting(lazy_dataset(files, request), *files.notes)
    else:
        with progress("Reading", 1) as advance:
            data = _noting(files.read(advance), *files.notes)
        by_place = not any(isinstance(x, tuple | None) for x in (request.lat, request.lon))
        each = (by_place and not request.around) or files.cells.layout == "point"
        require_water(data[files.main.fields[0].quantity], files, label, each=each)
        data = _completed(data, files.kinds, request)
    _report_gaps(files, label)
    return water.labelled(data, files.attrs | {"source": label})


def _completed(data: xr.Dataset, kinds: Mapping[str, str], request: Request) -> xr.Dataset:
    if "temperature" not in data:
        return data
    data = fill_salinity(water.with_practical_salinity(data, kinds), constant=request.salinity)
    data = _noting(data, data.salinity.attrs.get("comment", ""))
    return water.with_sound_speed(water.with_in_situ_temperature(data, kinds), request.formula)


def _noting(data: xr.Dataset, *notes: str) -> xr.Dataset:
    conversions = filter(None, [data.attrs.get("conversions"), *notes])
    return data.assign_attrs(conversions="; ".join(conversions))


def _report_gaps(files: Catalogue, label: str) -> None:
    if "climatology" in files.attrs:
        notify(f"{label} is a climatology, not a record: its months are dated in a nominal year")
    elif (absent := files.absent(files.main)).size:
        notify(
            f"{label}: {absent.size} of {len(files.months)} months missing, left as a gap: "
            f"{spans(absent)}"
        )
    steps = files.main.steps_in_months()
    if (thin := np.unique(files.main.month)[2 * steps < np.median(steps)]).size:
        notify(f"{label}: less than half the usual number of days make up {spans(thin)}")


def holds_casts(files: Files) -> bool:
    """Whether `read_casts` can read these files."""
    if not files.gridded:
        return True
    with open_container(files.paths[0], sparse=True) as file:
        saved = file.attrs.get("kind") == "profile" or (
            "depth" in file.arrays and any("cast" in a.dims for a in file.arrays.values())
        )
    return saved and len(files.paths) == 1


def _saved_casts(files: Files) -> xr.Dataset:
    """Casts or a profile that `write` saved as NetCDF or Zarr."""
    if not holds_casts(files):
        raise InputError(f"{files.label} holds months on a grid, not single casts: use read()")
    return xr.load_dataset(files.paths[0], engine="zarr" if files.paths[0].is_dir() else "netcdf4")
