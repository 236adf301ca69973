"""`refine`: put a field on a finer grid, one axis after another."""

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Labelled
from sonocline.errors import InputError, choose
from sonocline.limits import require_memory
from sonocline.stratification.axes import Axis
from sonocline.stratification.checks import ordered, require_number
from sonocline.stratification.interpolators import Interpolator, linear, pchip
from sonocline.stratification.ringing import WithoutRinging
from sonocline.stratification.sampling import fixed_sample
from sonocline.stratification.stretches import refine_block
from sonocline.stratification.tuning import CANDIDATES, left_out_error, trial_stretches, tuned

Parameter: TypeAlias = float | Mapping[str, float] | None

AXES = ("depth", "lat", "lon")
TILE_VALUES = 6_000_000
MOST_TILES = 200_000
MOST_POINTS = 5000


def refine(
    data: Labelled,
    *,
    degrees: float | None = None,
    metres: float | None = None,
    method: str = "svr",
    C: Parameter = None,
    epsilon: Parameter = None,
    sigma: Parameter = None,
) -> Labelled:
    """Interpolate along depth, then latitude, then longitude. The result is lazy.

    Both ends of each axis are kept, coasts and the sea floor stay where they are, and no value
    crosses land. Refinement adds no information: it only draws the same field more finely.

    Args:
        data: A profile, section, grid or series, of one variable or several.
        degrees: The new spacing of latitude and longitude. None leaves them as they are.
        metres: The new spacing of depth. None leaves it as it is.
        method: "svr" (ε-SVR with the kernel exp(−d² / 2σ²)), "linear" or "pchip". SVR is kept
            from ringing beside sharp fronts, unless `C`, `epsilon` and `sigma` are all given.
        C: SVR's penalty, in the variable's units. Like `epsilon` and `sigma` it is a number, or a
            mapping such as `{"depth": 100}`. What is not given is chosen by leaving data out.
        epsilon: The error that SVR ignores, in the variable's units.
        sigma: The kernel's width, in steps of the coarse grid.

    Returns:
        `data` on the fine grid. For each refined AXIS, a variable's attributes `AXIS_C`,
        `AXIS_epsilon` and `AXIS_sigma` hold the parameters, and `AXIS_left_out_rmse_METHOD` the
        error of each of the three methods.

    >>> profile = xr.DataArray([20.0, 18.0, 12.0], {"depth": [0, 10, 20]})
    >>> refine(profile, metres=5, method="linear").values
    array([20., 19., 18., 15., 12.])
    """
    method = choose({name: name for name in ("svr", "linear", "pchip")}, method, "method")
    given = _given({"C": C, "epsilon": epsilon, "sigma": sigma})
    spacing = _spacing(data, degrees, metres)
    data = ordered(data, *spacing)
    _require_room(data, spacing)
    axes = {dim: Axis.spaced(dim, data[dim].values, step) for dim, step in spacing.items()}
    if isinstance(data, xr.DataArray):
        return _refined(data, axes, method, given)
    fine = {
        name: _refined(v, axes, method, given) for name, v in data.items() if _is_field(v, axes)
    }
    return xr.Dataset(fine, attrs=data.attrs)


def _is_field(variable: xr.DataArray, axes: dict[str, Axis]) -> bool:
    """Whether a variable can go on the fine grid: it holds numbers, or lies on other axes."""
    return variable.dtype.kind in "fiu" or not axes.keys() & set(variable.dims)


def _refined(
    data: xr.DataArray, axes: dict[str, Axis], method: str, given: dict[str, dict[str, float]]
) -> xr.DataArray:
    axes = {dim: axis for dim, axis in axes.items() if dim in data.dims}
    if not axes:
        return data
    data = data.astype(np.result_type(data.dtype, np.float32), copy=False)
    array, attrs = data.chunk().data, data.attrs | {"refinement": method}
    for dim, axis in axes.items():
        interpolators, report = _trial(data, dim, axis, given[dim])
        attrs |= {f"{dim}_{key}": value for key, value in report.items()}
        along = data.get_axis_num(dim)
        array = array.rechunk(_tile(array, data.dims, along, len(axis.fine)))
        array = array.map_blocks(
            refine_block,
            along,
            axis.in_steps() if method == "svr" else axis,
            interpolators[method],
            chunks=tuple(
                (len(axis.fine),) if i == along else c for i, c in enumerate(array.chunks)
            ),
            meta=np.empty((0,) * array.ndim, array.dtype),
        )
    return xr.DataArray(array, _coordinates(data, axes), data.dims, data.name, attrs)


def _trial(
    data: xr.DataArray, dim: str, axis: Axis, given: dict[str, float]
) -> tuple[dict[str, Interpolator], dict[str, float]]:
    """The three interpolators for an axis, with SVR's parameters and each one's left-out error."""
    lines = fixed_sample(data, dim).transpose(..., dim).values.reshape(-1, len(axis.coarse))
    if axis.period:  # start at Greenwich, wherever the grid does
        lines = np.roll(lines, -np.argmin(axis.coarse % 360), axis=1)
    trials, in_steps = trial_stretches(lines, axis), trial_stretches(lines, axis.in_steps())
    plain = tuned(lines, in_steps, given)
    svr = plain if given.keys() == CANDIDATES.keys() else WithoutRinging(plain)
    interpolators: dict[str, Interpolator] = {"svr": svr, "linear": linear, "pchip": pchip}
    errors = {
        f"left_out_rmse_{name}": left_out_error(each, lines, in_steps if each is svr else trials)
        for name, each in interpolators.items()
    }
    return interpolators, vars(plain) | errors


def _tile(array: Any, dims: tuple[Any, ...], along: int, points: int) -> dict[int, int]:
    """Chunks of whole lines. Depth is the last to be split, as a thermocline needs it whole."""
    room, chunks = max(1, TILE_VALUES // max(points, array.shape[along])), {along: -1}
    others = (i for i in reversed(range(array.ndim)) if i != along)
    for i in sorted(others, key=lambda i: dims[i] != "depth"):
        # Months that come in separate chunks stay apart: one month is then one file to read.
        chunks[i] = min(room, array.shape[i] if dims[i] in AXES else array.chunksize[i])
        room = max(1, room // chunks[i])
    return chunks


def _coordinates(data: xr.DataArray, axes: dict[str, Axis]) -> dict[Any, Any]:
    coords: dict[Any, Any] = {}
    for name, coord in data.coords.items():
        dim = str(coord.dims[0]) if coord.ndim == 1 else None
        if not axes.keys() & set(coord.dims):
            coords[name] = coord.variable
        elif dim and coord.dtype.kind in "fiu":
            fine: Floats = axes[dim].labels
            values = fine if name == dim else np.interp(fine, axes[dim].coarse, coord)
            coords[name] = (dim, values, coord.attrs)
    return coords


def _spacing(data: Labelled, degrees: float | None, metres: float | None) -> dict[str, float]:
    asked = {"depth": metres, "lat": degrees, "lon": degrees}
    for name, value in {"degrees": degrees, "metres": metres}.items():
        if value is not None:
            require_number(value, f"the spacing in {name}", above=0)
    sizes = getattr(data, "sizes", {})
    spacing = {dim: step for dim, step in asked.items() if step and sizes.get(dim, 0) > 1}
    if not spacing:
        raise InputError(
            "nothing to refine: give metres= for an xarray object with a depth axis, "
            "or degrees= for one with latitude and longitude axes"
        )
    return spacing


def _given(parameters: dict[str, Parameter]) -> dict[str, dict[str, float]]:
    given: dict[str, dict[str, float]] = {dim: {} for dim in AXES}
    for name, parameter in parameters.items():
        by_axis = parameter if isinstance(parameter, Mapping) else dict.fromkeys(AXES, parameter)
        for dim, value in by_axis.items():
            if value is not None:
                require_number(value, name, above=0, or_equal=name == "epsilon")
                choose(given, dim, f"axis for {name}")[name] = float(value)
    return given


def _require_room(data: Labelled, spacing: dict[str, float]) -> None:
    mend = "choose a wider spacing or a smaller box"
    for dim in spacing:
        if data.sizes[dim] > MOST_POINTS:
            raise InputError(
                f"{data.sizes[dim]:,} points of {dim} are over the {MOST_POINTS:,} that can be "
                "refined: choose a smaller range"
            )
    sizes = {str(dim): float(size) for dim, size in data.sizes.items()}
    fine = sizes | {dim: np.ptp(data[dim].values) / step + 1 for dim, step in spacing.items()}
    if (cells := math.prod(fine.values())) > MOST_TILES * TILE_VALUES:
        raise InputError(
            f"a refined field of {cells:.2g} cells is over the limit of "
            f"{MOST_TILES * TILE_VALUES:.2g}: {mend}, or fewer months"
        )
    # Rows cannot be cut until a whole month has been refined in depth and latitude.
    held = fine.get("depth", 1) * fine.get("lat", 1) * sizes.get("lon", 1)
    require_memory(8 * held + 100 * max(fine.values()), what="the refinement", mend=mend)
