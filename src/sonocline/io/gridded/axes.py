"""Find a variable's coordinates by their CF attributes or their usual names."""

import re
from collections.abc import Mapping
from math import prod
from typing import Any

import netCDF4
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sonocline.errors import InputError
from sonocline.io.gridded.containers import Array, Container

LARGEST = 200_000_000  # values in a coordinate; the mesh of a global 1/25° grid has 63 million

# For each coordinate, patterns that its name or one of its attributes must match in full.
_SIGNS: Mapping[str, Mapping[str, str]] = {
    "lat": {
        "name": r"(nav_|geo|t)?lat(itude)?(_t)?|yt_ocean",
        "standard_name": "latitude",
        "units": r"degrees?_?n(orth)?",
    },
    "lon": {
        "name": r"(nav_|geo|t)?lon(g|gitude)?(_t)?|xt_ocean",
        "standard_name": "longitude",
        "units": r"degrees?_?e(ast)?",
    },
    "depth": {
        "name": r"depth(t|_\w+)?|lev(el)?|z(_t)?|st_ocean|pres(s|sure)?",
        "standard_name": r"depth|sea_water_pressure\w*",
        "axis": "z",
        "positive": "up|down",
    },
    "time": {
        "name": r"time(_counter)?|date",
        "standard_name": "time",
        "axis": "t",
        "units": r"\w+ since \d.*",
    },
}
_PATTERNS = {
    role: {key: re.compile(sign, re.IGNORECASE) for key, sign in signs.items()}
    for role, signs in _SIGNS.items()
}


def find_axes(file: Container, variable: Array, named: Mapping[str, str]) -> dict[str, str]:
    """The names of the `lat`, `lon`, `depth` and `time` of `variable`, as far as it has them.

    `named` holds those that the user has named.
    """
    listed = variable.text("coordinates").split()
    fitting = [
        name
        for name, array in file.arrays.items()
        if array is not variable
        and len(array.dims) <= 2
        and all(d in variable.dims or n == 1 for d, n in zip(array.dims, array.shape, strict=True))
    ]
    fitting.sort(key=lambda name: (name not in variable.dims, name not in listed))
    found = {}
    for role, patterns in _PATTERNS.items():
        matches = (name for name in fitting if _matches(name, file.arrays[name], patterns))
        if name := named.get(role) or next(matches, None):
            found[role] = name
    return found


def _matches(name: str, array: Array, patterns: Mapping[str, re.Pattern[str]]) -> bool:
    return any(p.fullmatch(name if k == "name" else array.text(k)) for k, p in patterns.items())


def fill_values(array: Array, dtype: Any) -> list[Any]:
    """The stored values that mean "missing"."""
    fills = [*_numbers(array, "_FillValue"), *_numbers(array, "missing_value")]
    if not fills and np.dtype(dtype).itemsize > 1:
        fills = [float(netCDF4.default_fillvals.get(np.dtype(dtype).str[1:], np.nan))]
    return [fill for fill in fills if not np.isnan(fill)]


def packing(array: Array) -> tuple[float, float]:
    """The scale and the offset that unpack the stored values."""
    return [*_numbers(array, "scale_factor"), 1.0][0], [*_numbers(array, "add_offset"), 0.0][0]


def _numbers(array: Array, attribute: str) -> list[float]:
    """An attribute's numbers, which some writers store as text. Words such as "none" give NaN."""
    values = np.ravel(array.attrs.get(attribute, []))
    return (pd.to_numeric(values, errors="coerce") if values.dtype.kind != "f" else values).tolist()


def coordinate(file: Container, name: str) -> NDArray[np.float64]:
    """A coordinate's numbers, unpacked, with NaN where they are missing."""
    array = file.arrays[name]
    if prod(array.shape) > LARGEST:
        raise InputError(f"{file.path}: {name!r} has over {LARGEST:,} values: cut a region out")
    stored = array.values()
    if stored.dtype.kind not in "iuf":
        raise InputError(f"{file.path}: {name!r} holds no numbers: save it as a CF coordinate")
    values = stored.astype(float)
    for fill in fill_values(array, stored.dtype):
        values[stored == fill] = np.nan
    scale, offset = packing(array)
    return values * scale + offset
