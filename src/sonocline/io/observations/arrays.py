"""Lay ragged casts out on `(cast, depth)`."""

import numpy as np
import xarray as xr

from sonocline.conventions import Floats
from sonocline.io.observations.casts import Casts, mean_by
from sonocline.io.observations.levels import shared_axis
from sonocline.io.observations.report import Report
from sonocline.limits import require_memory
from sonocline.seawater.depth import known_latitude, teos10_depth

ARRAYS_AT_ONCE = 6  # the variables, the measured depths, and room to compute sound speed


def cast_arrays(casts: Casts, source: str, report: Report) -> xr.Dataset:
    """Each cast's own samples on a shared axis, with NaN at the depths of the others.

    Casts on pressure keep it as a coordinate, and are labelled with depth at their median latitude.
    """
    on_pressure = "pressure" in casts.samples
    vertical = casts.samples["pressure"] if on_pressure else casts.depth
    levels, level = shared_axis(casts.cast, vertical)
    require_memory(
        4 * ARRAYS_AT_ONCE * len(casts) * levels.size,
        what=f"{source}, with {len(casts):,} casts on {levels.size:,} depths,",
        mend="pick some with --lat and --lon",
    )
    cell = casts.cast * levels.size + level
    new = np.r_[True, cell[1:] > cell[:-1]]
    slot = None if new.all() else np.cumsum(new) - 1
    if slot is not None:
        report.note(f"{(~new).sum():,} samples averaged with the one just above them in their cast")
        cell = cell[new]

    def laid_out(values: Floats) -> tuple[tuple[str, str], Floats]:
        array = np.full((len(casts), levels.size), np.nan, np.float32)
        array.ravel()[cell] = values if slot is None else mean_by(slot, values)
        return ("cast", "depth"), array

    data = xr.Dataset(
        {name: laid_out(casts.samples[name]) for name in casts.variables},
        {
            "depth": levels,
            "time": ("cast", casts.time.astype("datetime64[ns]")),
            "lat": ("cast", casts.lat),
            "lon": ("cast", casts.lon),
            "name": ("cast", casts.name.astype(str)),
        },
    )
    if on_pressure:
        depth = teos10_depth(levels, np.median(known_latitude(casts.lat), keepdims=True))
        data = data.assign_coords(depth=depth, pressure=("depth", levels))
    if (levels[level] != vertical).any():
        report.note("close depths of different casts share a level; measured_depth has their own")
        data = data.assign_coords(measured_depth=laid_out(casts.depth))
    return data
