"""Paper 3's Figs. 4 to 7: February as it was observed, refined and forecast."""

from collections.abc import Iterator

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from sonocline.conventions import month_label
from sonocline.experiments import papers
from sonocline.experiments.exhibits import Exhibit
from sonocline.experiments.places import nearest, space, where
from sonocline.experiments.scores import described
from sonocline.report import style
from sonocline.report.lines import profiles
from sonocline.report.maps import maps
from sonocline.report.sections import sections
from sonocline.stratification.boundary import is_map
from sonocline.stratification.refinement import AXES
from sonocline.stratification.thermocline import Definition

OUTLINE_DEPTHS = list(range(25, 500, 25))
METHODS = ["svr", "linear", "pchip"]


def februaries(
    raw: xr.DataArray,
    refined: xr.Dataset,
    ahead: list[xr.Dataset],
    rule: Definition,
    *,
    model: str,
    place: dict[str, float],
) -> Iterator[Exhibit]:
    """The figures and tables of one observed month, and of the refined forecasts `ahead`."""
    month, coarse = month_label(raw.time.values), rule.main_layer(raw)
    coarse["temperature"] = raw.isel(depth=0, drop=True) if is_map(coarse) else raw
    at = f", {raw.depth.values[0]:.0f} m" if is_map(coarse) else ""
    fields = {"observed": coarse, "refined": refined}
    yield Exhibit("fig04_refinement.png", _fields(fields, f"{month}{at}: observed and refined"))
    yield Exhibit("refinement.csv", _left_out(refined.temperature), "Refinement: left-out RMSE")
    fields[f"{model} forecast, refined"] = ahead[0]
    title = f"{month}{at}: observed, refined and forecast"
    yield Exhibit("fig05_forecast.png", _fields(fields, title))

    column = nearest(raw, place)
    lines = {"observed": column, "refined": refined.profile, model: ahead[0].profile}
    dots = {"observed": {"color": style.INK, "marker": "o", "ms": 3.5, "ls": "", "zorder": 3}}
    figure = profiles(_stacked(lines), title=f"{month} at {where(column)}", styles=dots)
    yield Exhibit("fig06_profile.png", figure)

    years = {month_label(each.time.values): each for each in ahead}
    title = f"{model} forecast of each February{at}"
    yield Exhibit("fig07_februaries.png", _fields(years, title, columns=2))
    every = xr.concat([each.drop_vars("profile") for each in ahead], "time", data_vars="all")
    published = papers.WARMEST_3 if model == papers.SVR_THERMOCLINE.model else None
    yield Exhibit("fig07_februaries.csv", _sizes(every), f"Fig. 7. {title}, refined", published)
    if is_map(every):
        yield Exhibit("fig07_boundaries.geojson", every.assign_attrs(levels=OUTLINE_DEPTHS))


def _fields(fields: dict[str, xr.Dataset], title: str, columns: int = 3) -> Figure:
    """Maps of a grid, with the thermocline's edge; sections of stations; or else profiles."""
    panels = {name: field.temperature for name, field in fields.items()}
    first = next(iter(fields.values()))
    if is_map(first):
        edges = {name: field.present.where(field.observed) for name, field in fields.items()}
        label = "thermocline"
        return maps(panels, title=title, outlines=edges, outline_label=label, columns=columns)
    if space(first):
        return sections({name: _numbered(panel) for name, panel in panels.items()}, title=title)
    return profiles(_stacked(panels), title=title)


def _numbered(section: xr.DataArray) -> xr.DataArray:
    """Stations may have names, which have no place on an axis."""
    section = section.squeeze()
    if "station" not in section.dims:
        return section
    return section.assign_coords(station=np.arange(section.sizes["station"]) + 1)


def _stacked(lines: dict[str, xr.DataArray]) -> xr.DataArray:
    """Profiles on different levels as one array."""
    bare = [line.reset_coords(drop=True).rename("temperature") for line in lines.values()]
    return xr.concat(bare, "model", join="outer").assign_coords(model=list(lines))


def _left_out(fine: xr.DataArray) -> xr.Dataset:
    axes = [axis for axis in AXES if f"{axis}_C" in fine.attrs]

    def column(key: str, long_name: str, units: str, decimals: int) -> xr.DataArray:
        values = xr.DataArray([fine.attrs[f"{axis}_{key}"] for axis in axes], {"axis": axes})
        return described(values, long_name, units, decimals)

    errors = {m: column(f"left_out_rmse_{m}", m, "degree_Celsius", decimals=4) for m in METHODS}
    return xr.Dataset(errors).assign(
        C=column("C", "SVR's C", "degree_Celsius", decimals=1),
        epsilon=column("epsilon", "SVR's ε", "degree_Celsius", decimals=4),
        sigma=column("sigma", "SVR's σ", "grid steps", decimals=1),
    )


def _sizes(every: xr.Dataset) -> xr.Dataset:
    warmest = every.temperature.max([dim for dim in every.temperature.dims if dim != "time"])
    table = xr.Dataset(
        {
            "warmest": described(warmest, "warmest water", "degree_Celsius", 1),
            "core_depth": described(every.core_depth.mean(space(every)), "mean core depth", "m", 1),
        }
    )
    return table.assign(every[["area", "volume"]]) if is_map(every) else table
