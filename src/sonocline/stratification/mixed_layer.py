"""The depth of the mixed layer, by the thresholds of de Boyer Montégut et al. (2004)."""

from functools import partial

import numpy as np
import xarray as xr

from sonocline.conventions import Floats
from sonocline.errors import choose
from sonocline.models.history import provenance
from sonocline.stratification.checks import ordered, require_number
from sonocline.stratification.columns import over_columns
from sonocline.stratification.crossings import falling, value_at
from sonocline.stratification.variables import (
    potential,
    quantity_of,
    select,
)

THRESHOLDS = {"temperature": 0.2, "density": 0.03}
# A column that starts further than this below the reference may have missed the mixed layer.
REACH = 20.0


def mixed_layer_depth(
    data: xr.DataArray | xr.Dataset,
    *,
    method: str | None = None,
    threshold: float | None = None,
    reference: float = 10.0,
) -> xr.DataArray:
    """The first depth at which the water differs by a threshold from that at a reference depth.

    A column that is mixed all the way gets the depth of its last level. One that starts up to 20 m
    below the reference is compared with its first value; one that starts deeper gets NaN.

    Args:
        data: Temperature and salinity, or one array of temperature or potential density.
        method: "temperature" (the default), a change of either sign, or "density", a rise. Both
            are made potential where there is salinity to do it with.
        threshold: By default 0.2 °C, or 0.03 kg/m³.
        reference: The reference depth in metres, below the daily warming of the surface.

    >>> profile = xr.DataArray([20.0, 20.0, 20.0, 19.0], {"depth": [0, 10, 40, 50]})
    >>> float(mixed_layer_depth(profile))
    42.0
    """
    data = ordered(data, "depth")
    method = method or (quantity_of(data) if isinstance(data, xr.DataArray) else "temperature")
    usual, method = choose(THRESHOLDS, method, "method"), method.lower()
    threshold = usual if threshold is None else threshold
    require_number(threshold, "the threshold", above=0)
    require_number(reference, "the reference depth", above=0, or_equal=True)
    values = select(data, method)
    if method == "temperature" and isinstance(data, xr.Dataset) and "salinity" in data:
        values = potential(data.assign(salinity=data.salinity.fillna(35)), method)
    search = partial(_base, threshold=threshold, reference=reference, both=method == "temperature")
    kind = {"temperature": "temperature", "density": "sigma_theta"}[method]
    attrs = {
        "standard_name": f"ocean_mixed_layer_thickness_defined_by_{kind}",
        "long_name": "mixed layer depth",
        "units": "m",
        "threshold": threshold,
        "reference_depth": reference,
    }
    depth = over_columns(search, values, {})
    return depth.rename("mixed_layer_depth").assign_attrs(
        attrs | provenance(xr.Dataset(attrs=values.attrs))
    )


def _base(columns: Floats, depth: Floats, threshold: float, reference: float, both: bool) -> Floats:
    start, known = value_at(columns, depth, reference), np.isfinite(columns)
    base = falling(-columns, depth, -start - threshold, reference)[2]
    if both:
        base = np.fmin(base, falling(columns, depth, start - threshold, reference)[2])
    first, last = depth[known.argmax(axis=0)], depth[::-1][known[::-1].argmax(axis=0)]
    usable = known.any(axis=0) & (first <= reference + REACH) & (last > first)
    return np.where(usable, np.fmin(base, last), np.nan).astype(np.float32)
