"""NetCDF, Zarr and MATLAB files behind one face: named arrays that are read by the slice."""

import struct
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from sonocline.errors import InputError
from sonocline.io.archives import unpacked
from sonocline.io.netcdf import open_netcdf, read_scattered


@dataclass(frozen=True)
class Array:
    """A variable as it is stored: not masked, not unpacked. `read` takes a tuple of slices."""

    dims: tuple[str, ...]
    shape: tuple[int, ...]
    attrs: Mapping[str, Any]
    read: Callable[[Any], Any]
    chunks: tuple[int, ...] | None = None
    compressed: bool = False

    def values(self) -> NDArray[Any]:
        """All of the array."""
        return np.asarray(self.read(...))

    def text(self, attribute: str) -> str:
        """An attribute as text, empty if it is absent."""
        return str(self.attrs.get(attribute, "")).strip()


@dataclass(frozen=True)
class Container:
    """An open file."""

    path: Path
    arrays: Mapping[str, Array]
    attrs: Mapping[str, Any]


def open_container(path: Path, *, sparse: bool = False) -> AbstractContextManager[Container]:
    """Open a file for the length of a `with` block. Damage is raised as `InputError`.

    `sparse` is for reading the header, or a few scattered values.
    """
    if path.is_dir():
        return _zarr(path)
    return _matlab(path) if ".mat" in map(str.lower, path.suffixes[-2:]) else _netcdf(path, sparse)


@contextmanager
def _netcdf(path: Path, sparse: bool) -> Iterator[Container]:
    with open_netcdf(path, sparse=sparse) as file:
        arrays = {}
        for name, stored in file.variables.items():
            chunks = tuple(sizes) if isinstance(sizes := stored.chunking(), list) else None
            scattered = sparse and stored.ndim > 2
            read = partial(read_scattered, path, stored) if scattered else stored.__getitem__
            compressed = bool(chunks) and any(stored.filters().values())
            attrs = stored.__dict__
            arrays[name] = Array(stored.dimensions, stored.shape, attrs, read, chunks, compressed)
        yield Container(path, arrays, file.__dict__)


@contextmanager
def _zarr(path: Path) -> Iterator[Container]:
    def read(stored: xr.Variable, key: Any) -> Any:
        with _refusing_damage(path):
            return stored[key].values

    with _refusing_damage(path):
        store = xr.open_zarr(path, chunks=None, decode_cf=False, consolidated=False)
    arrays = {
        str(name): Array(
            tuple(map(str, v.dims)), v.shape, v.attrs, partial(read, v), v.encoding.get("chunks")
        )
        for name, v in store.variables.items()
    }
    yield Container(path, arrays, store.attrs)


@contextmanager
def _matlab(path: Path) -> Iterator[Container]:
    """MATLAB names no dimensions, so they are told by the lengths of `lon`, `lat` and `pres`."""
    plain = unpacked(path)
    with _refusing_damage(path):
        shapes, read = _matlab_variables(plain)

    def guarded(name: str, key: Any) -> Any:
        with _refusing_damage(path):
            return read(name, key)

    arrays: dict[str, Array] = {}
    for name in ("lon", "lat", "pres"):
        if name not in shapes:
            raise InputError(f"{path} has no variable {name!r}: only BOA-Argo's layout is read")
        mesh = np.atleast_2d(guarded(name, ...))
        axis = mesh[0] if (mesh == mesh[0]).all() and np.ptp(mesh[0]) else mesh[:, 0]
        arrays[name] = Array((name,), axis.shape, {}, axis.__getitem__)
    orders = {
        tuple(arrays[dim].shape[0] for dim in dims): dims
        for dims in reversed(list(permutations(arrays)))  # on a tie, BOA-Argo's own order wins
    }
    for name, shape in shapes.items():
        if shape in orders:
            arrays[name] = Array(orders[shape], shape, {}, partial(guarded, name))
    yield Container(path, arrays, {"simulated": "true"} if "simulated" in shapes else {})


def _matlab_variables(path: Path) -> tuple[dict[str, tuple[int, ...]], Callable[[str, Any], Any]]:
    """Each variable's shape in MATLAB's order, and a function that reads a part of one."""
    import h5py
    from scipy.io import matlab

    if not h5py.is_hdf5(path):  # version 7.3 is HDF5, with the axes reversed
        _check_matlab_length(path)
        load = cache(lambda name: matlab.loadmat(path, variable_names=[name])[name])
        return {name: shape for name, shape, _ in matlab.whosmat(path)}, lambda n, k: load(n)[k]

    def read(name: str, key: Any) -> Any:
        with h5py.File(path) as file:
            return file[name][key if key is ... else key[::-1]].T

    with h5py.File(path) as file:
        return {n: v.shape[::-1] for n, v in file.items() if isinstance(v, h5py.Dataset)}, read


def _check_matlab_length(path: Path) -> None:
    """SciPy lists a cut-off file's variables as if the lost ones had never been there."""
    with path.open("rb") as file:
        order = "<" if file.read(128).endswith(b"IM") else ">"
        while tag := file.read(8):
            file.seek(struct.unpack(f"{order}II", tag)[1], 1)
        if file.tell() > path.stat().st_size:
            raise EOFError


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each codec and parser has exceptions of its own
        raise InputError(f"{path} is empty, cut off or damaged: download it again") from error
