"""Open a NetCDF file for its raw values, and refuse one that is not whole."""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import netCDF4
from xarray.backends.locks import NETCDFC_LOCK

from sonocline.errors import InputError
from sonocline.io.archives import unpacked
from sonocline.io.classic import is_broken

MAPPED_BYTES = 2**20


@contextmanager
def open_netcdf(path: Path, *, sparse: bool = False) -> Iterator[netCDF4.Dataset]:
    """Yield the open file, with masking and scaling switched off.

    The C libraries are not thread-safe, so xarray's lock is held throughout: do not open a second
    file, or read one through xarray, inside the block. With `sparse`, the system is told that few
    values will be read, so that it does not read ahead.
    """
    plain = unpacked(path)
    size = plain.stat().st_size
    if not size:
        raise InputError(f"{path} is empty: download it again, or remove it")
    damaged = InputError(f"{path} is cut off, damaged or not NetCDF: download it again")
    # Just one of its locks: older xarray takes several in no fixed order, which can deadlock.
    with NETCDFC_LOCK:
        try:
            if is_broken(plain):
                raise damaged
            with netCDF4.Dataset(plain, memory=_mapped(plain, sparse)) as file:
                file.set_auto_maskandscale(False)
                yield file
        except PermissionError:
            raise InputError(f"{path} may not be read: check its permissions") from None
        except (OSError, RuntimeError, UnicodeDecodeError):
            raise damaged from None


def read_scattered(path: Path, variable: Any, key: tuple[slice, ...]) -> Any:
    """`variable[key]` for a few values that lie far apart, such as one water column.

    For each value of an HDF5 file, the NetCDF library would fetch 64 kB or a whole chunk.
    """
    plain = unpacked(path)
    if variable.group().disk_format != "HDF5" or plain.stat().st_size < MAPPED_BYTES:
        return variable[key]
    import h5py

    access = h5py.h5p.create(h5py.h5p.FILE_ACCESS)
    access.set_sieve_buf_size(0)
    access.set_cache(0, 0, 0, 0)
    with h5py.File(h5py.h5f.open(bytes(plain), h5py.h5f.ACC_RDONLY, access)) as file:
        stored = file[variable.name]
        return (stored if stored.shape == variable.shape else variable)[key]  # or not all written


def _mapped(path: Path, sparse: bool) -> mmap.mmap | None:
    """Given a name, the library first reads 4 MB; given a map, it opens eight times as fast."""
    if path.stat().st_size < MAPPED_BYTES:
        return None  # it misjudges the end of a small classic file in memory
    with path.open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if sparse and hasattr(mmap, "MADV_RANDOM"):
        mapped.madvise(mmap.MADV_RANDOM)
    return mapped
