"""The lateral boundary of a thermocline: what lies inside it, and how much."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from sonocline.conventions import ATTRIBUTES, EARTH_RADIUS_KM
from sonocline.errors import InputError
from sonocline.limits import require_memory
from sonocline.stratification.axes import cell_edges, repeats_meridian
from sonocline.stratification.checks import ordered
from sonocline.stratification.thermocline import thermocline


def lateral_boundary(
    data: xr.DataArray | xr.Dataset, *, depths: Sequence[float] | None = None, **options: Any
) -> xr.Dataset:
    """The region that has a thermocline, column by column and depth by depth, with its size.

    `write(result, "edge.geojson")` gives its outlines.

    Args:
        data: What `thermocline` returned for a grid, or a grid to call it on.
        depths: The depths at which to cut through the layers. By default the data's own levels.
        **options: Those of `thermocline`, such as `all_layers=True` to count every layer.

    Returns:
        The variables of `thermocline`, and `inside` on `(..., depth, lat, lon)`; `area`, and
        `area_at_depth`, in km²; and `volume` in km³.
    """
    found = isinstance(data, xr.Dataset) and "present" in data
    if found and options:
        raise InputError(f"the thermocline is already found: leave {next(iter(options))} out")
    layers = data if found and isinstance(data, xr.Dataset) else thermocline(data, **options)
    if not is_map(layers):
        raise InputError("a lateral boundary needs a grid: give a range of latitude and longitude")
    layers = with_extent(ordered(layers.drop_dims("depth", errors="ignore"), "lat", "lon"))
    levels = np.unique(
        np.asarray(layers.attrs.get("levels", []) if depths is None else depths, float)
    )
    if not layers.chunks:
        size = 3 * layers.present.size * len(levels)
        require_memory(size, what="the boundary", mend="choose fewer depths, or chunk the data")
    inside = cut(layers, xr.DataArray(levels, {"depth": ("depth", levels, ATTRIBUTES["depth"])}))
    area = _total(inside, layers)
    return layers.assign(
        inside=inside.assign_attrs(long_name="the cell lies in a layer"),
        area_at_depth=area.assign_attrs(long_name="area inside the boundary", units="km2"),
    ).assign_attrs(levels=levels.tolist())


def is_map(layers: xr.DataArray | xr.Dataset) -> bool:
    """Whether there are cells side by side in both latitude and longitude."""
    return min(layers.sizes.get(dim, 0) for dim in ("lat", "lon")) > 1


def with_extent(layers: xr.Dataset) -> xr.Dataset:
    """A thermocline map with the `area` and the `volume` inside its boundary."""
    area = _total(covered(layers.present), layers)
    thickness = layers.thickness.fillna(0)
    volume = _total(thickness.sum("layer") if "layer" in layers.dims else thickness, layers) / 1000
    return layers.assign(
        area=area.assign_attrs(long_name="area inside the boundary", units="km2"),
        volume=volume.assign_attrs(long_name="volume inside the boundary", units="km3"),
    )


def cut(layers: xr.Dataset, depth: float | xr.DataArray) -> xr.DataArray:
    """Whether each column has a layer at this depth."""
    inside = covered(layers.present & (layers.top <= depth) & (depth <= layers.bottom))
    return inside.transpose(..., "lat", "lon").drop_attrs(deep=False)


def covered(present: xr.DataArray) -> xr.DataArray:
    """Whether any of a column's layers is present."""
    return present.any("layer") if "layer" in present.dims else present


def cell_area(grid: xr.Dataset) -> xr.DataArray:
    """The area of each cell of a grid on a sphere, in km²."""
    north = np.diff(np.sin(np.radians(cell_edges(grid.lat.values).clip(-90, 90))))
    east = np.diff(np.radians(cell_edges(grid.lon.values)))
    if repeats_meridian(grid.lon.values):
        east[-1] = 0
    return xr.DataArray(EARTH_RADIUS_KM**2 * np.abs(np.outer(north, east)), dims=("lat", "lon"))


def _total(values: xr.DataArray, layers: xr.Dataset) -> xr.DataArray:
    """The integral over the map. A month without data has none, rather than one of zero."""
    total = xr.dot(values, cell_area(layers), dim=["lat", "lon"], optimize=False)
    return total.where(layers.observed.any(["lat", "lon"])).drop_attrs(deep=False)
