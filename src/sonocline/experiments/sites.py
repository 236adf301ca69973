"""Cut a paper's point, region and years out of the data, or else what stands in for them."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from sonocline.atlas.boa_layout import PRESSURES
from sonocline.conventions import month_number, place_label, wrap_longitude
from sonocline.errors import InputError
from sonocline.experiments.papers import Paper
from sonocline.experiments.places import column_at, km_from, nearest, space
from sonocline.io.computing import compute, is_lazy
from sonocline.io.reader import read
from sonocline.limits import require_memory
from sonocline.models.history import FEWEST_MONTHS, as_history, origin_of, provenance
from sonocline.seawater.depth import depth_from_pressure
from sonocline.seawater.speed import formula_name, sound_speed

SHORTEST = FEWEST_MONTHS + 2  # to fit on, and then a January and a February to test on
NEAR_KM = 60  # about half a BOA-Argo cell
SLACK = 1e-3  # degrees


@dataclass(frozen=True)
class Sites:
    """A study's data, in memory.

    Attributes:
        point: The history of one water column.
        region: That of a grid or of stations. None if the data hold a single column.
        departures: How the place and the years differ from the paper's.
    """

    point: xr.Dataset
    region: xr.Dataset | None
    departures: list[str]


def find_sites(
    paper: Paper, source: Any, reading: dict[str, Any], most_across: int | None
) -> Sites:
    """The paper's own sites where the data hold them, or else all the data and their middle.

    A `lat` or `lon` in `reading` takes the place of the paper's. A region is thinned to at most
    `most_across` columns each way.
    """
    formula = paper.formula and formula_name(reading.get("formula") or paper.formula)
    whole, single = _read(paper, source, reading | ({"formula": formula} if formula else {}))
    is_papers_region = _fills(whole, paper)
    whole = _prepared(paper, _thinned(whole, most_across), formula)
    if single is not None:
        single = _prepared(paper, single, formula)
    if single is None or not _is_observed(single):
        single = column_at(whole, north=0.5, east=0.5)
    if not _is_observed(single):
        raise InputError(
            f"{origin_of(whole)} has under {FEWEST_MONTHS} observed months: give a fuller history"
        )
    region = whole if space(whole) else None

    departures = []
    if not km_from(single, paper.point) <= NEAR_KM:
        departures.append(f"the point is not the paper's {place_label(**paper.point)}")
    if region is None and not paper.point_alone:
        departures.append("there is no region")
    if region is not None and not is_papers_region:
        departures.append("the region is not the paper's")
    levels = np.count_nonzero(np.less_equal(PRESSURES, paper.deepest or np.inf))
    if single.sizes["depth"] != levels:
        departures.append(f"the levels are not BOA-Argo's {levels}")
    if not _spans(single, paper):
        departures.append(f"the data do not span the paper's {' to '.join(paper.period)}")
    elif gaps := _missing_months(single, paper):
        departures.append(f"{gaps} of the paper's months are missing")
    if paper.formula and formula != paper.formula:
        departures.append(f"the formula is not the paper's {paper.formula}")
    return Sites(single, region, departures)


def _read(
    paper: Paper, source: Any, reading: dict[str, Any]
) -> tuple[xr.Dataset, xr.Dataset | None]:
    """The region, and the paper's point if the data have it."""
    if isinstance(source, xr.Dataset | xr.DataArray):
        if unused := sorted(reading.keys() - {"formula"}):
            raise InputError(f"the data are already read: give {unused[0]}= to read() instead")
        data = as_history(source, _variable(paper))
        data = data.assign_coords({name: np.nan for name in paper.point if name not in data.coords})
        return _boxed(data, paper), _holding(data, paper.point)
    if reading.get("lat") is not None or reading.get("lon") is not None:
        data = read(source, **reading)
        return data, _holding(data, paper.point)
    try:
        data = read(source, **_at(reading, paper.region))
    except InputError:  # any fault but that of the place is met again here
        data = read(source, **reading)
    single = _holding(data, paper.point)
    if single is None and space(data):
        with suppress(InputError):  # paper 2's point lies outside its region
            single = read(source, **_at(reading, paper.point))
    return data, single


def _at(reading: dict[str, Any], place: dict[str, Any]) -> dict[str, Any]:
    return reading | place


def _holding(data: xr.Dataset, place: dict[str, float]) -> xr.Dataset | None:
    return nearest(data, place) if km_from(data, place).min() <= NEAR_KM else None


def _boxed(data: xr.Dataset, paper: Paper) -> xr.Dataset:
    """The part of a grid that is in the paper's region, if there is one."""
    if space(data) != ["lat", "lon"]:
        return data
    (south, north), (west, east) = paper.region.values()
    rows = (south - SLACK <= data.lat) & (data.lat <= north + SLACK)
    columns = wrap_longitude(data.lon, west - SLACK) <= east + SLACK
    return data.isel(lat=rows.values, lon=columns.values) if rows.any() and columns.any() else data


def _thinned(data: xr.Dataset, most: int | None) -> xr.Dataset:
    """Evenly spaced columns, so that a small run still sees the whole extent."""
    sizes = {dim: data.sizes[dim] for dim in space(data) if most and data.sizes[dim] > most}
    return data.isel(
        {d: np.linspace(0, n - 1, most or n).round().astype(int) for d, n in sizes.items()}
    )


def _prepared(paper: Paper, data: xr.Dataset, formula: str | None) -> xr.Dataset:
    """The paper's years, depths and formula, in memory."""
    data = as_history(data).sel(depth=slice(None, paper.deepest))
    if all(data.sizes[dim] == 1 for dim in space(data)):
        data = data.squeeze(space(data))
    if _spans(data, paper):
        first, last = month_number(paper.period) - month_number(data.time.values[0])
        data = data.isel(time=slice(first, last + paper.run_on + 1))
    if data.sizes["time"] < SHORTEST:
        raise InputError(
            f"{origin_of(data)} has {data.sizes['time']} months, too short a history for this "
            f"study: give at least {SHORTEST}"
        )
    require_memory(20 * data.nbytes, what="the study", mend="choose a smaller box, or --quick")
    data = compute(data, "Reading") if is_lazy(data) else data
    if formula and {"temperature", "salinity"} <= set(data):
        data = data.assign(sound_speed=_speed(data, formula, paper.depth_method))
    name = _variable(paper)
    if name not in data or not data[name].notnull().any():
        raise InputError(
            f"{origin_of(data)} has no {name}, which this study needs: give other data"
        )
    data = data[[name, *(other for other in data if other != name)]]
    return data.assign({k: v.assign_attrs(provenance(data)) for k, v in data.items()})


def _speed(data: xr.Dataset, formula: str, method: str) -> xr.DataArray:
    """Where there is no temperature, the data's own sound speed stays."""
    depth = data.depth
    if "pressure" in data.coords:
        depth = depth_from_pressure(data.pressure, lat=data.lat, method=method)
    water = {"temperature": data.temperature, "salinity": data.salinity}
    speed = sound_speed(**water, depth=depth, formula=formula)
    speed = speed.fillna(data.sound_speed) if "sound_speed" in data else speed
    return speed.transpose(*data.temperature.dims).astype(np.float32)


def _variable(paper: Paper) -> str:
    return "sound_speed" if paper.formula else "temperature"


def _is_observed(column: xr.Dataset) -> bool:
    return bool(next(iter(column.values())).notnull().any("depth").sum() >= FEWEST_MONTHS)


def _spans(data: xr.Dataset, paper: Paper) -> bool:
    first, last = month_number(data.time.values[[0, -1]]) - month_number(paper.period)
    return bool(first <= 0 <= last)


def _missing_months(column: xr.Dataset, paper: Paper) -> int:
    return int(column[_variable(paper)].sel(time=slice(*paper.period)).isnull().all("depth").sum())


def _fills(data: xr.Dataset, paper: Paper) -> bool:
    """Whether the data are the paper's region in cells of 1°, to half a cell at each side."""
    return space(data) == ["lat", "lon"] and all(
        np.allclose(np.diff(data[name]), 1, atol=SLACK)
        and np.abs(wrap_longitude(data[name].values[[0, -1]] - ends)).max() <= 0.5 + SLACK
        for name, ends in paper.region.items()
    )
