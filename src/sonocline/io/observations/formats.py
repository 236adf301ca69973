"""Hand each file to the reader of its format."""

from collections.abc import Callable, Sequence
from pathlib import Path

import netCDF4

from sonocline.errors import InputError, notify
from sonocline.io.netcdf import open_netcdf
from sonocline.io.observations import argo, moorings
from sonocline.io.observations.casts import Casts, concatenate
from sonocline.io.observations.instruments import seabird, sounders, xbt
from sonocline.io.observations.place import placed
from sonocline.io.observations.report import Report
from sonocline.io.observations.tables.sheets import TABLE_SUFFIXES, NotCastsError
from sonocline.io.observations.tables.table import read_table
from sonocline.io.request import Request
from sonocline.progress import progress

ARGO, MOORING, TABLE = "Argo profiles", "tropical mooring", "table of casts"
NETCDF_SUFFIXES = (".nc", ".nc4", ".cdf")
INSTRUMENTS: dict[str, tuple[str, Callable[[Path, Report], Casts]]] = {
    ".asvp": ("Kongsberg profile", sounders.read_asvp),
    ".svp": ("CARIS profile", sounders.read_svp),
    ".vel": ("HYPACK profile", sounders.read_vel),
    ".mbsvp": ("MB-System profile", sounders.read_mbsvp),
    ".cnv": ("Sea-Bird cast", seabird.read_cnv),
    ".edf": ("Sippican probe", xbt.read_edf),
}


def holds_observations(path: Path) -> bool:
    """Text is judged by its ending, NetCDF by its header."""
    if _suffix(path) not in NETCDF_SUFFIXES:
        return _suffix(path) in (*INSTRUMENTS, *TABLE_SUFFIXES)
    with open_netcdf(path) as file:
        return argo.is_argo(file) or moorings.is_mooring(file)


def read_files(paths: Sequence[Path], request: Request, report: Report) -> dict[str, Casts]:
    """The casts of all files, by the name of their product."""
    parts: dict[str, list[Casts]] = {}
    strays: list[NotCastsError] = []
    with progress("Reading casts", len(paths)) as advance:
        for path in map(Path, paths):
            try:
                product, found = _read_file(path, request, report)
                parts.setdefault(product, []).extend(placed(part, request) for part in found)
            except NotCastsError as stray:
                strays.append(stray)
            advance(1)
    casts = {product: concatenate(found) for product, found in parts.items() if found}
    if not casts:
        none = InputError(f"{paths[0]} has no temperature profiles: give the file that has them")
        raise next(iter(strays), none)
    for skipped in strays:  # a folder of casts often has notes or a station list in it too
        notify(f"skipped {skipped}")
    if ARGO in casts:
        casts[ARGO] = argo.without_copies(casts[ARGO], report)
    return casts


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _read_file(path: Path, request: Request, report: Report) -> tuple[str, list[Casts]]:
    if _suffix(path) in INSTRUMENTS:
        product, read = INSTRUMENTS[_suffix(path)]
        return product, [read(path, report)]
    if _suffix(path) not in NETCDF_SUFFIXES:
        return TABLE, [read_table(path, request, report)]
    with open_netcdf(path) as file:
        try:
            return _read_netcdf(file, report)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(f"{path} lacks a part ({error}): download it again") from None


def _read_netcdf(file: netCDF4.Dataset, report: Report) -> tuple[str, list[Casts]]:
    if argo.is_argo(file):
        return ARGO, argo.read_argo(file, report)
    if moorings.is_mooring(file):
        return MOORING, moorings.read_mooring(file, report)
    raise InputError("these are not casts: read them apart from the observations")
