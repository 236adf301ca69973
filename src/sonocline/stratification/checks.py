"""Check what the functions of this package are given."""

import math
import numbers
from typing import TypeVar, cast

import numpy as np
import xarray as xr

from sonocline.errors import InputError

Data = TypeVar("Data", bound=xr.DataArray | xr.Dataset)


def require_number(
    value: object, what: str, *, above: float = -math.inf, or_equal: bool = False
) -> None:
    """Refuse anything but a finite number above a limit, or equal to it if that is allowed."""
    number = float(value) if isinstance(value, numbers.Real) else math.nan
    if not math.isfinite(number) or number < above or (number == above and not or_equal):
        limit = f" of {above:g} or more" if or_equal else f" above {above:g}"
        raise InputError(f"{what} must be a number{limit * math.isfinite(above)}, not {value}")


def ordered(data: Data, *dims: str) -> Data:
    """`data` with these axes increasing, if it has them."""
    if not isinstance(data, xr.DataArray | xr.Dataset):
        raise InputError(
            f"the data must be an xarray object, not {type(data).__name__}: use read()"
        )
    for dim in dims:
        if dim not in data.indexes or data[dim].dtype.kind not in "fiu" or not data.sizes[dim]:
            raise InputError(f"the data has no {dim} axis: use read(), or rename the axis to {dim}")
        values = data[dim].values
        if not np.isfinite(values).all() or len(np.unique(values)) < len(values):
            raise InputError(f"{dim} has missing or repeated values: give each once")
        if dim == "depth" and values.min(initial=0) < 0 and values.max() <= 0:
            raise InputError("depth is negative: give it in metres, positive down")
        if dim == "lon" and (np.diff(values) < -180).any():
            unwrapped = data.lon.copy(data=np.unwrap(values, period=360))
            data = cast(Data, data.assign_coords(lon=unwrapped))
        if not data.indexes[dim].is_monotonic_increasing:
            data = cast(Data, data.sortby(dim))
    return data
