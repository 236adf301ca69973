"""What a forecast holds: its mean, interval and draws, their names, and their dates."""

from typing import Any

import numpy as np
import xarray as xr

from sonocline.conventions import ATTRIBUTES, Floats, Integers, month_number, month_start
from sonocline.models.draws import standard_draws
from sonocline.models.intervals import half_width
from sonocline.models.seasonal import target_months

LEAD_ATTRIBUTES = {"long_name": "months ahead"}


def bounds(
    history: xr.DataArray,
    mean: Floats,
    spread: Floats,
    error: xr.Dataset,
    origins: Integers,
    level: float,
    draws: int,
    seed: int,
) -> xr.Dataset:
    """The mean, the interval and the draws of a batch: a `Finish`, given its last four options."""
    dims = ("origin", "lead", "depth", "station")
    half = np.float32(half_width(level)) * spread
    result = {"mean": (dims, mean), "lower": (dims, mean - half), "upper": (dims, mean + half)}
    if not draws:
        return xr.Dataset(result)
    # Seeded by the month of the origin, not its index, so that the history's start does not matter.
    dates = 12 * 1970 + month_number(history.time.values[0]) + origins
    months = target_months(history, origins, mean.shape[1])
    noise = [standard_draws(error, m, draws, [seed, d]) for m, d in zip(months, dates, strict=True)]
    return xr.Dataset(result | {"draws": (("draw", *dims), mean + spread * np.stack(noise, 1))})


def named_parts(variable: xr.DataArray, parts: xr.Dataset, level: float) -> dict[str, xr.Variable]:
    """What `bounds` made of a variable, as `NAME`, `NAME_lower`, `NAME_upper` and `NAME_draws`."""
    named = {}
    for part, values in parts.items():
        name = str(variable.name) if part == "mean" else f"{variable.name}_{part}"
        named[name] = xr.Variable(values.dims, values.data, _describe(variable, str(part), level))
    return named


def forecast_dates(history: xr.Dataset, origins: Integers, leads: int) -> dict[str, Any]:
    """The coordinates `origin` and `lead`, and the `time` that each pair of them forecasts."""
    unseen = month_number(history.time.values[0]) + origins
    return {
        "origin": ("origin", month_start(unseen - 1), {"long_name": "last month seen"}),
        "lead": ("lead", np.arange(1, leads + 1, dtype=np.int32), LEAD_ATTRIBUTES),
        "time": (("origin", "lead"), month_start(unseen[:, None] + np.arange(leads))),
    }


def _describe(variable: xr.DataArray, part: str, level: float) -> dict[str, Any]:
    attrs = variable.attrs | ATTRIBUTES.get(str(variable.name), {})
    name = attrs.get("long_name", variable.name)
    kept = {key: attrs[key] for key in ("units", "simulated") if key in attrs}
    if part == "mean":
        return kept | {"long_name": name}
    what = "draws" if part == "draws" else f"{part} end of the {100 * level:g}% interval"
    return kept | {"long_name": f"{name}, {what}"}
