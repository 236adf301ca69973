"""Keep several Datasets side by side in one, by a prefix on all that is not the grid."""

from collections.abc import Collection, Hashable

import xarray as xr

SEPARATOR = "__"
_GRID_COORDINATES = ("depth", "pressure", "lat", "lon", "station")


def nest(part: xr.Dataset, prefix: str, grid: Collection[Hashable]) -> xr.Dataset:
    """Prefix the names in `part`. The grid's own coordinates are dropped, to be stored once."""
    part = part.drop_vars([name for name in part.coords if name in (*grid, *_GRID_COORDINATES)])

    def renamed(name: Hashable) -> Hashable:
        return name if name in grid else f"{prefix}{SEPARATOR}{name}"

    variables = {
        renamed(name): xr.Variable([renamed(dim) for dim in v.dims], v.data, v.attrs)
        for name, v in part.variables.items()
    }
    return xr.Dataset(variables, attrs={renamed(key): value for key, value in part.attrs.items()})


def unnest(whole: xr.Dataset, prefix: str) -> xr.Dataset:
    """The inverse of `nest`, without the grid's coordinates."""
    start = prefix + SEPARATOR
    variables = {
        str(name).removeprefix(start): xr.Variable(
            [str(dim).removeprefix(start) for dim in v.dims], v.data, v.attrs
        )
        for name, v in whole.variables.items()
        if str(name).startswith(start)
    }
    attrs = {k.removeprefix(start): v for k, v in whole.attrs.items() if k.startswith(start)}
    return xr.Dataset(variables, attrs=attrs)
