"""Write any Dataset as CF NetCDF, Zarr or CSV. The caller sees to it that this is atomic."""

import math
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.conventions import with_attributes
from sonocline.errors import InputError
from sonocline.io.computing import compute, current_client, is_lazy

MOST_CSV_ROWS = 20_000_000
# What a row of a table needs, to be understood when it has been copied out of the file.
CSV_ATTRIBUTES = ("simulated", "source", "model", "level", "sonocline_version")


def write_netcdf(data: xr.Dataset, path: Path, description: str = "Writing") -> None:
    """Write NetCDF-4, a chunk at a time if `data` is lazy."""
    if is_lazy(data) and current_client():
        # HDF5 cannot be written from several machines, nor survive a lost writer; Zarr can.
        import dask

        with TemporaryDirectory(dir=path.parent) as store:
            write_zarr(data, Path(store), description)
            with dask.config.set(scheduler="threads"):
                stored = xr.open_zarr(store, consolidated=False)
                _for_netcdf(stored).to_netcdf(path, engine="netcdf4")
    elif is_lazy(data):
        compute(_for_netcdf(data).to_netcdf(path, engine="netcdf4", compute=False), description)
    else:
        _for_netcdf(data).to_netcdf(path, engine="netcdf4")


def write_zarr(data: xr.Dataset, path: Path, description: str = "Writing") -> None:
    """Write a Zarr store, in the format that every version of Zarr reads."""
    data = _as_cf(data)
    # Integers and coordinates have no fill value, so a chunk of zeros left out would be undefined.
    options: dict[str, Any] = {"mode": "w", "zarr_format": 2, "write_empty_chunks": True}
    if not is_lazy(data):
        data.to_zarr(path, **options)
        return
    lazy = {name: v for name, v in data.variables.items() if v.chunks}
    for variable in lazy.values():  # Zarr's chunks are all of one size
        variable.data = variable.data.rechunk(variable.data.chunksize)
    compute(data.to_zarr(path, compute=False, **options), description)


def write_csv(data: xr.Dataset, path: Path, description: str = "Writing") -> None:
    """Write one row for each cell that holds a value, and one column for each variable."""
    data = _as_cf(data)
    if "table" in data.attrs:  # the result mixes axes, and names the variable whose axes to keep
        data = data.drop_dims(set(data.dims) - set(data[data.attrs["table"]].dims))
    require_rows(math.prod(data.sizes.values()))
    if is_lazy(data):
        data = compute(data, description)
    widest = max(data.values(), key=lambda variable: variable.ndim)
    order = [*widest.dims, *(dim for dim in data.dims if dim not in widest.dims)]
    table = data.to_dataframe(order) if order else data.expand_dims("row").to_dataframe()
    cells = [name for name, variable in data.items() if variable.ndim == widest.ndim]
    table = table.dropna(how="all", subset=cells).reset_index(drop=not order)
    table = table[[*(name for name in table if name not in data.data_vars), *data.data_vars]]
    table = table.assign(
        **{k: data.attrs[k] for k in CSV_ATTRIBUTES if k in data.attrs and k not in table}
    )
    for name, column in table.items():
        if name not in data.data_vars or column.dtype.kind == "O":
            table[name] = _spelt(column)
    table.to_csv(path, index=False)


def _spelt(column: pd.Series) -> np.ndarray:
    """A column as text, each of its few distinct values being spelt out only once."""
    codes, distinct = pd.factorize(column)
    text = pd.Series(distinct).astype(str)
    if column.dtype.kind == "O":  # a spreadsheet would run text that starts like a formula
        text = text.str.replace(r"^(?=[=+\-@\t\r])", "'", regex=True)
    return text.reindex(codes).to_numpy(object)


def require_rows(rows: int) -> None:
    """Refuse a table that is too long to be of use as CSV."""
    if rows > MOST_CSV_ROWS:
        raise InputError(
            f"a table of {rows:,} rows is over the limit of {MOST_CSV_ROWS:,}: "
            "write .nc or .zarr, or choose a smaller box"
        )


def _for_netcdf(data: xr.Dataset) -> xr.Dataset:
    """CF wants a coordinate variable to hold numbers, so names are spelt out in characters."""
    data = _as_cf(data)
    for name, index in data.indexes.items():
        if index.inferred_type == "string":
            data.variables[name].encoding["dtype"] = "S1"
    return data


def _as_cf(data: xr.Dataset) -> xr.Dataset:
    data = with_attributes(data).drop_encoding()
    made = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} written by sonocline"
    stamp = {"Conventions": "CF-1.11", "sonocline_version": version("sonocline"), "history": made}
    data.attrs = {"title": f"sonocline {data.attrs.get('kind', 'data')}"} | data.attrs | stamp
    for name, variable in data.variables.items():
        encoding: dict[str, Any] = {"_FillValue": None} if name in data.dims else {}
        if variable.dtype.kind == "M":
            encoding |= {"units": "seconds since 1970-01-01", "dtype": "f8", "calendar": "standard"}
            variable.attrs["units_metadata"] = "leap_seconds: none"
        if variable.attrs.get("standard_name") == "sea_water_temperature":
            variable.attrs["units_metadata"] = "temperature: on_scale"
        variable.encoding = encoding
    return data
