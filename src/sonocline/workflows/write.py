"""`write`: the ending of the name picks the format."""

import pkgutil
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import xarray as xr

from sonocline.errors import InputError
from sonocline.io.atomic import check_target, replacing
from sonocline.io.output import write_csv, write_netcdf, write_zarr
from sonocline.limits import require_disk

_DATASETS = {".nc": write_netcdf, ".zarr": write_zarr, ".csv": write_csv}
# Imported only when asked for: matplotlib alone would double the time of a small forecast.
_DEFERRED = {
    ".geojson": "sonocline.export.geojson:write_geojson",
    ".html": "sonocline.report.page:write_page",
    ".png": "sonocline.report.page:write_picture",
}


def write(result: xr.Dataset | xr.DataArray, path: str | PathLike[str], **options: Any) -> None:
    """Write a result. If that fails, a file that was already there stays whole.

    Args:
        result: What any function of sonocline returned. A lazy one is computed as it is written.
        path: `.nc`, `.zarr` or `.csv` for any result; `.html` or `.png` for a report; `.geojson`
            for a thermocline's boundary; `.asvp`, `.svp`, `.vel`, `.mbsvp` or `.env` for a profile.
        **options: Those of the format, such as `frequency=` for Bellhop.
    """
    check_output(path)
    suffix = Path(path).suffix.lower()
    if suffix not in _DATASETS:
        _writer(suffix)(result, path, **options)
        return
    if options:
        raise InputError(f"{path}: {suffix} takes no option {next(iter(options))}: leave it out")
    if isinstance(result, xr.DataArray):
        result = result.to_dataset(name=result.name or "value")
    with replacing(path) as draft:
        mend = "write to a larger disk, or ask for a smaller box or fewer months"
        require_disk(result.nbytes, draft.parent.parent, what=str(path), mend=mend)
        _DATASETS[suffix](result, draft, "Computing and writing")


def check_output(path: str | PathLike[str]) -> Path:
    """Refuse a name that `write` would refuse, so that a command can do so before its work."""
    suffix = Path(path).suffix.lower()
    if suffix not in _DATASETS | _DEFERRED and suffix not in _profile_writers():
        known = ", ".join([*_DATASETS, *_DEFERRED, *_profile_writers()])
        raise InputError(f"{path}: unknown kind of output: end the name in one of {known}")
    return check_target(path)


def _writer(suffix: str) -> Callable[..., Any]:
    if suffix in _DEFERRED:
        return pkgutil.resolve_name(_DEFERRED[suffix])
    return _profile_writers()[suffix]


def _profile_writers() -> dict[str, Callable[..., Any]]:
    return pkgutil.resolve_name("sonocline.export.formats:WRITERS")
