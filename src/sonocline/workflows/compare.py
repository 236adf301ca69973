"""`compare`: what it costs a survey to use one profile where the water is another."""

from typing import Any

import numpy as np
import xarray as xr

from sonocline.acoustics.column import bottom_of, interpolate, label, scalar, with_place
from sonocline.acoustics.extension import levels_for, to_full_depth
from sonocline.acoustics.survey import depth_error, describe_swaths
from sonocline.conventions import ATTRIBUTES, distance_km, with_attributes
from sonocline.errors import notify
from sonocline.models.history import provenance
from sonocline.verify.summary import SIMULATED
from sonocline.workflows.casts import cast_for

# Two profiles farther apart than this, in km, are more likely a mistake than a survey.
FAR_APART = 200.0


def compare(
    used: Any,
    truth: Any,
    *,
    bottom: float | None = None,
    draft: float = 0.0,
    lat: float | None = None,
    lon: float | None = None,
    **reading: Any,
) -> xr.Dataset:
    """The depth error of a sounder that is given one profile, in the water of another.

    Args:
        used: The profile in the sounder: a file, or any array with a `depth`.
        truth: The water as it is, likewise.
        bottom: The depth of the floor in metres. By default that of either profile, or ETOPO's.
            A profile that ends above it is extended.
        draft: The depth of the transducer in metres.
        lat: Degrees north, in the place of the profiles' own.
        lon: Degrees east, likewise.
        **reading: Options of `read_casts`.

    Returns:
        On `depth`: `sound_speed`, `sound_speed_truth` and their `difference`. Beside them, all
        that `depth_error` returns.
    """
    first, second = (
        with_place(cast_for(source, reading=reading), lat=lat, lon=lon, date=None)
        for source in (used, truth)
    )
    first, second = _placed_like(first, second), _placed_like(second, first)
    at, other = ({name: scalar(c, name) for name in ("lat", "lon")} for c in (first, second))
    if (km := distance_km(**at, to_lat=other["lat"], to_lon=other["lon"])) > FAR_APART:
        notify(f"{label(first)} and {label(second)} are {km:,.0f} km apart")
    bottom = _floor(first, second) if bottom is None else bottom_of(first, bottom)
    survey = depth_error(first, truth=second, bottom=bottom, draft=draft)

    full = [to_full_depth(column, bottom) for column in (first, second)]
    depth = levels_for(np.union1d(*(column.depth.values for column in full)), bottom)
    ours, theirs = (interpolate(c.depth.values, c.sound_speed.values, depth) for c in full)
    units = {"units": ATTRIBUTES["sound_speed"]["units"]}
    result = survey.assign_coords(depth=depth).assign(
        sound_speed=("depth", ours),
        sound_speed_truth=("depth", theirs, units | {"long_name": "sound speed of the water"}),
        difference=("depth", ours - theirs, units | {"long_name": "sounder's less the water's"}),
    )
    result = result.assign_coords({n: second[n].variable for n in ("lat", "lon") if n in second})
    simulated = any("simulated" in provenance(column) for column in (first, second))
    result.attrs = {
        "kind": "comparison",
        "table": "depth_error",
        "used": label(first),
        "truth": label(second),
    }
    result.attrs |= {"simulated": "true"} if simulated else {}
    return with_attributes(result).assign_attrs(summary=_summary(result, first, second))


def _placed_like(column: xr.Dataset, other: xr.Dataset) -> xr.Dataset:
    """Lend a profile the place and time that it lacks, so that both are extended alike."""
    lacking = (n for n in ("lat", "lon", "time") if n not in column.coords or column[n].isnull())
    return column.assign_coords({n: other[n].variable for n in lacking if n in other.coords})


def _floor(first: xr.Dataset, second: xr.Dataset) -> float:
    """A profile's own floor; else ETOPO's, unless both profiles go deeper."""
    for column in (second, first):
        if "bottom" in column.variables:
            return float(column.bottom)
    return bottom_of(min(second, first, key=lambda column: float(column.depth[-1])))


def _summary(result: xr.Dataset, first: xr.Dataset, second: xr.Dataset) -> str:
    depth, difference = result.depth.values, result.difference.values
    rms, worst = np.sqrt(np.trapezoid(difference**2, depth) / depth[-1]), abs(difference).argmax()
    lines = [
        f"A sounder given {result.used} in the water of {result.truth} has a sound speed "
        f"{rms:.2f} m/s off (RMS), and {difference[worst]:+.2f} at worst, at {depth[worst]:.0f} m.",
        *(
            f"{label(column)} ends at {float(column.depth[-1]):.4g} m and is extended to the floor."
            for column in (first, second)
            if column.depth[-1] < depth[-1] - 0.01
        ),
        *describe_swaths(result),
        "A positive error is a sounding that is too deep.",
    ]
    return "\n".join([*lines, SIMULATED] if "simulated" in result.attrs else lines)
