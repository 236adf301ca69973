"""The sonar and acoustic formats by suffix. A new one is a function of text, and a row here."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import xarray as xr

from sonocline.acoustics.column import DRAWS, as_water, label, one_column, with_place
from sonocline.errors import InputError
from sonocline.export import sounders
from sonocline.export.bellhop import bellhop
from sonocline.io.atomic import replacing
from sonocline.models.checks import require_whole

# From the water and the options to the lines of each file by suffix, "" being the main file.
Render: TypeAlias = Callable[..., dict[str, list[str]]]


def options_for(
    path: Path | None, *, draws: int, frequency: float | None, source_depth: float | None
) -> dict[str, Any]:
    """Those of a command's options that go to the writer of `path`."""
    suffix = path.suffix.lower() if path else ""
    if source_depth is not None and suffix != ".env":
        raise InputError("--source-depth is for Bellhop: end the output's name in .env")
    run = {"frequency": frequency, "source_depth": source_depth} if suffix == ".env" else {}
    given = {name: value for name, value in run.items() if value is not None}
    return given | ({"draws": draws} if suffix in WRITERS else {})


def showing_draws(profile: xr.Dataset) -> xr.Dataset:
    """`profile`, if it has draws, marked so that a table of it holds them too."""
    if DRAWS not in profile:
        raise InputError("the profile has no draws to export: make it from data")
    return profile.assign_attrs(table=DRAWS)


def _write(
    render: Render,
    newline: str,
    profile: xr.DataArray | xr.Dataset,
    path: str | PathLike[str],
    *,
    draws: int = 0,
    lat: float | None = None,
    lon: float | None = None,
    date: object = None,
    **options: Any,
) -> list[Path]:
    """Write a profile and any files that go with it, either all of them or none.

    `draws` more profiles go beside it, as `NAME_001` and so on. `lat`, `lon` and `date` stand in
    for the profile's own.
    """
    path = Path(path)
    if unknown := options.keys() - inspect.signature(render).parameters.keys():
        raise InputError(f"{path}: {path.suffix} takes no option {min(unknown)}: leave it out")
    water = with_place(as_water(profile), lat=lat, lon=lon, date=date)
    files = {}
    for name, version in _versions(water, path, draws):
        for suffix, lines in render(version.assign_attrs(file_name=name.name), **options).items():
            files[name.with_suffix(suffix or name.suffix)] = lines
    with ExitStack() as drafts:
        for name, lines in files.items():
            draft = drafts.enter_context(replacing(name))
            draft.write_text("\n".join([*lines, ""]), encoding="utf-8", newline=newline)
    return list(files)


def _versions(water: xr.Dataset, path: Path, draws: int) -> Iterator[tuple[Path, xr.Dataset]]:
    water = showing_draws(water) if draws else water
    require_whole(draws, "the number of draws to export", 0, water.sizes.get("draw", 0))
    mean = water.drop_dims("draw", errors="ignore")
    yield path, mean
    for draw in range(draws):
        drawn = mean.assign(sound_speed=water[DRAWS].isel(draw=draw, drop=True))
        yield path.with_stem(f"{path.stem}_{draw + 1:03d}"), drawn


def _sounder(lines: Callable[[xr.Dataset], list[str]]) -> Render:
    return lambda water: {"": lines(_stamped(water))}


def _caris(water: xr.Dataset) -> dict[str, list[str]]:
    """This format alone holds many profiles: a set of casts, or the months of a forecast."""
    columns = [water]
    if len(others := [dim for dim in water.sound_speed.dims if dim != "depth"]) == 1:
        wet = np.flatnonzero(water.sound_speed.notnull().any("depth"))
        columns = [water.isel({others[0]: index}) for index in wet] or columns
    sections = (line for column in columns for line in sounders.caris(_stamped(column)))
    return {"": [*sounders.caris_header(water.attrs["file_name"]), *sections]}


def _stamped(water: xr.Dataset) -> xr.Dataset:
    if "floor" in water.variables and "station" in water.dims:
        raise InputError(
            "this format holds one profile, not a section: write .env, .svp, .nc or .csv, "
            "or leave out --to"
        )
    column = one_column(water)
    for name, option in {"lat": "lat", "lon": "lon", "time": "date"}.items():
        if name not in column.variables or column[name].isnull():
            raise InputError(
                f"{label(column)} has no {name}, which the file's header needs: give {option}="
            )
    return column


WRITERS: dict[str, Callable[..., list[Path]]] = {
    ".asvp": partial(_write, _sounder(sounders.kongsberg), "\r\n"),
    ".svp": partial(_write, _caris, "\r\n"),
    ".vel": partial(_write, _sounder(sounders.hypack), "\r\n"),
    ".mbsvp": partial(_write, _sounder(sounders.mb_system), "\n"),
    ".env": partial(_write, bellhop, "\n"),
}
