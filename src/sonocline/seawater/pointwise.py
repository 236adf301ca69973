"""Apply a formula to numbers, arrays or DataArrays, lazy or not, and refuse impossible water."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.conventions import Floats
from sonocline.errors import InputError

Values: TypeAlias = Any
"""A number, an array or a DataArray. Results are of the same kind as the arguments."""

# Wider than any sea, so that only a wrong unit, a wrong sign or a fill value is refused.
POSSIBLE = {
    "temperature": (-10, 100, "give °C, not kelvin, and NaN where it is missing"),
    "salinity": (0, 120, "give practical salinity, such as 35, and NaN where it is missing"),
    "depth": (0, 12_500, "give metres, positive downward"),
    "pressure": (-5, 13_000, "give dbar, zero at the surface"),
    "lat": (-90, 90, "give degrees north; are lat and lon swapped?"),
    "lon": (-720, 720, "give degrees east"),
    "frequency": (0, 1e8, "give Hz"),
    "ph": (5, 11, "seawater's is near 8"),
}
BLOCK = 1 << 15  # values; a formula's temporaries then stay in the processor's cache


def check_possible(name: str, values: Floats) -> None:
    """Raise `InputError` if no sea holds one of these values of the quantity `name`."""
    low, high, mend = POSSIBLE[name]
    for extreme in (np.fmin, np.fmax):
        value = extreme.reduce(values, axis=None, initial=np.nan)
        if value < low or value > high:
            raise InputError(f"{name} {value:g} is outside {low:g} to {high:g}: {mend}")


def pointwise(formula: Callable[..., Floats], attrs: dict[str, str], **inputs: Values) -> Values:
    """Call `formula` with the inputs that are not None, as arrays that broadcast.

    The result is float32 if the first input is. A DataArray gets `attrs`, and stays labelled as
    simulated if an input was.
    """
    inputs = {
        name: value.to_numpy(float, na_value=np.nan) if isinstance(value, pd.Series) else value
        for name, value in inputs.items()
        if value is not None
    }
    first = next(iter(inputs.values()))
    dtype = np.float32 if getattr(first, "dtype", None) == np.float32 else np.float64
    result = xr.apply_ufunc(
        partial(_checked, formula, tuple(inputs), dtype),
        *inputs.values(),
        dask="parallelized",
        output_dtypes=[dtype],
        keep_attrs="override",  # for the coordinates' sake
    )
    if not isinstance(result, xr.DataArray):
        return result if result.ndim else float(result)
    result.attrs = dict(attrs)
    if any("simulated" in getattr(value, "attrs", ()) for value in inputs.values()):
        result.attrs["simulated"] = "true"
    return result


def in_blocks(formula: Callable[..., Floats], *arrays: Floats) -> Floats:
    """Evaluate `formula` in double precision, with no temporary of the arrays' full size."""
    blocks = np.nditer(
        [*arrays, None],
        flags=["buffered", "external_loop", "zerosize_ok"],
        op_dtypes=[np.float64] * len(arrays) + [arrays[0].dtype],
        buffersize=BLOCK,
    )
    with blocks:
        for *block, result in blocks:
            result[...] = formula(*block)
        return blocks.operands[-1]


def _checked(
    formula: Callable[..., Floats], names: tuple[str, ...], dtype: type, *inputs: Values
) -> Floats:
    arrays = {name: _floats(value) for name, value in zip(names, inputs, strict=True)}
    for name, values in arrays.items():
        check_possible(name, values)
    return np.asarray(formula(**arrays), dtype)


def _floats(values: Values) -> Floats:
    if getattr(values, "dtype", None) != np.float32:
        values = np.asanyarray(values, np.float64)
    return np.asarray(np.ma.filled(values, np.nan))
