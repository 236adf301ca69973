"""Find the files that a source names, and tell grids from observations."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from glob import glob
from os import PathLike, fspath
from pathlib import Path
from typing import TypeAlias

from sonocline.errors import InputError, notify
from sonocline.io.archives import members, unpacked
from sonocline.io.gridded.products import YEAR_FOLDER, strays
from sonocline.io.observations.reader import recognises

Source: TypeAlias = str | PathLike[str] | Iterable[str | PathLike[str]]

_ARRAYS = re.compile(r"\.(nc4?|cdf|netcdf|h5|mat)(\.gz)?$", re.IGNORECASE)
_NOT_DATA = re.compile(r"^(\.|__MACOSX|readme|licen[cs]e|md5|sha\d)|\.part(ial)?$", re.IGNORECASE)
_STORE_MARKS = ("zarr.json", ".zgroup")


@dataclass(frozen=True)
class Files:
    """The files of a source, all gridded or all observations, and the source's printed name."""

    label: str
    paths: list[Path]
    gridded: bool


def find_files(source: Source) -> Files:
    """Expand a file, folder, zip archive or glob pattern, or a list of them."""
    names = [source] if isinstance(source, str | PathLike) else list(source)
    if not names or not all(isinstance(name, str | PathLike) and fspath(name) for name in names):
        raise InputError("no data were named: give a file, a folder, a pattern or a list of them")
    label = fspath(names[0]) + (f" and {len(names) - 1} more" if len(names) > 1 else "")
    paths = list(dict.fromkeys(path for name in names for path in _expand(fspath(name))))
    unwanted = strays(paths)
    if misnamed := [path.name for path in unwanted if _ARRAYS.search(path.name)]:
        notify(f"left out what is not named by month, as the rest is: {', '.join(misnamed[:3])}")
    wanted = set(paths).difference(unwanted)
    paths = [
        p for p in paths if p in wanted and (p.suffix != ".gz" or p.with_suffix("") not in wanted)
    ]

    observed = _observed(paths)
    arrays = [p for p in paths if p not in observed and (p.is_dir() or _ARRAYS.search(p.name))]
    if not (observed or arrays):
        raise InputError(
            f"{label}: no format that can be read: give NetCDF, Zarr, BOA-Argo's .mat, "
            "a CSV or Excel table, or a cast file"
        )
    # An Argo float's folder also holds NetCDF files of its metadata.
    floats = any(_ARRAYS.search(path.name) for path in observed)
    if len(arrays) == len(observed) and not floats:
        raise InputError(
            f"{label} holds both grids ({arrays[0].name}) and observations "
            f"({observed[0].name}): name the files of one kind"
        )
    gridded = len(arrays) > len(observed) and not (floats and all(map(_is_argo_extra, arrays)))
    used, left = (arrays, observed) if gridded else (observed, arrays)
    if left := [path for path in left if not _is_argo_extra(path)]:
        notify(f"left out {len(left)} of another kind than the rest, such as {left[0]}")
    return Files(
        label, used if gridded else [unpacked(p) if not p.exists() else p for p in used], gridded
    )


def _expand(name: str) -> list[Path]:
    if "://" in name:
        raise InputError(f"{name} is an address: download it first, or see `sonocline fetch`")
    path = Path(name).expanduser()
    matches = [path] if path.exists() else sorted(map(Path, glob(str(path), recursive=True)))  # noqa: PTH207
    if not matches:
        raise InputError(f"{name}: no such file or folder")
    found = [file for match in matches for file in _contents(match)]
    if not found:
        raise InputError(f"{name} holds no data files")
    return found


def _contents(path: Path) -> list[Path]:
    """A folder's own data files and those of its years; if it has none, those of all folders."""
    if not _is_folder(path):
        if path.suffix.lower() == ".zip":
            return [member for member in members(path) if not _NOT_DATA.search(member.name)]
        return [path]
    entries = sorted(entry for entry in path.iterdir() if not _NOT_DATA.search(entry.name))
    folders = [entry for entry in entries if _is_folder(entry) and not entry.is_symlink()]
    files = [file for entry in entries if not _is_folder(entry) for file in _contents(entry)]
    if not any(file.is_dir() or _ARRAYS.search(file.name) or recognises(file) for file in files):
        return [file for folder in folders for file in _contents(folder)]
    years = [folder for folder in folders if YEAR_FOLDER.search(folder.name)]
    if left := [f.name for f in folders if f not in years and _holds_arrays(f)]:
        notify(f"{path} has data of its own, so its folders are left out: {', '.join(left[:3])}")
    return files + [file for folder in years for file in _contents(folder)]


def _holds_arrays(folder: Path) -> bool:
    return any(_ARRAYS.search(path.name) for path in folder.glob("*"))


def _is_folder(path: Path) -> bool:
    is_store = path.suffix == ".zarr" or any((path / mark).exists() for mark in _STORE_MARKS)
    return path.is_dir() and not is_store


def _observed(paths: list[Path]) -> list[Path]:
    """Files whose names differ only in their digits are of one kind, so only one is opened."""
    verdicts: dict[str, bool] = {}
    kinds = [re.sub(r"\d+", "", str(path)) for path in paths]
    for kind, path in zip(kinds, paths, strict=True):
        if kind not in verdicts:
            verdicts[kind] = not path.is_dir() and recognises(
                path if path.exists() else unpacked(path)
            )
    return [path for kind, path in zip(kinds, paths, strict=True) if verdicts[kind]]


def _is_argo_extra(path: Path) -> bool:
    return bool(re.search(r"_(meta|tech|[BRD]*traj)\.nc$", path.name))
