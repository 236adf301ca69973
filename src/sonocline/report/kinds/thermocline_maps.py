"""The thermocline over a grid or stations: its maps, its edge and its size."""

import numpy as np
import xarray as xr

from sonocline.conventions import month_label
from sonocline.report import lines, moving, plates, sampling, style
from sonocline.report.content import Plate

MOST_EDGES = 3


def maps(shown: xr.Dataset, cline: str) -> dict[str, Plate]:
    """The main layer month by month."""
    inside = shown.present.where(shown.observed) if sampling.is_grid(shown) else None
    if "core_depth_upper" in shown:
        width = shown.core_depth_upper - shown.core_depth_lower
        shown = shown.assign(interval_width=width.assign_attrs(units="m"))
    titles = {
        "probability": f"Chance of a {cline}",
        "core_depth": "Depth of the core",
        "interval_width": f"The core's {100 * shown.attrs.get('level', 0.9):g}% interval",
        "strength": "Strength",
        "thickness": "Thickness",
        "mixed_layer_depth": "Mixed layer depth",
    }
    drawn: dict[str, Plate] = {}
    for name in titles:
        if name not in shown or (name != "core_depth" and shown[name].isnull().all()):
            continue
        field = plates.named(shown[name], name, name.replace("_", " "), shown[name])
        limits = (0, 1) if name == "probability" else None
        edged = name == "core_depth"
        figure, draw = moving.chart(field, limits=limits, inside=inside if edged else None)
        caption = ""
        if inside is not None:
            moving.whiten(figure.axes[0], shown.observed.any("time"))
            caption = "A black line is the edge. White is no layer, and grey no data." * edged
        drawn[f"{name}_map"] = Plate(titles[name], figure, caption, draw)
    return drawn


def frequency(share: xr.DataArray, cline: str) -> Plate:
    """The share of all months that have a layer."""
    share = (100 * share).rename("share").assign_attrs(long_name="share of months", units="%")
    figure, draw = moving.chart(share.expand_dims("time"), limits=(0, 100))
    draw(0)
    return Plate(f"How often there is a {cline}", figure)


def edges(shown: xr.Dataset) -> dict[str, Plate]:
    """The edge in a few months, on one map."""
    inside = shown.present.where(shown.observed)
    parted = (inside.max(["lat", "lon"]) > inside.min(["lat", "lon"])).values
    months, calendar = np.flatnonzero(parted), shown.time.dt.month.values
    if not len(months):
        return {}
    # Over several years, one calendar month: else the seasons would hide the change.
    balance = np.nan_to_num(inside.var(["lat", "lon"]).values)
    same = months[calendar[months] == np.bincount(calendar, balance).argmax()]
    months = same if len(same) > 2 else months
    months = months[np.unique(np.linspace(0, len(months) - 1, MOST_EDGES).round().astype(int))]
    figure, _ = moving.chart(inside)
    ax, bar = figure.axes
    bar.set_visible(False)
    moving.whiten(ax, shown.observed.any("time"))
    for rank, month in enumerate(months):  # each thinner than the last, which it may lie on
        label = month_label(shown.time.values[month])
        moving.edge(ax, inside[month], 2 - 0.55 * rank, color=style.COLOURS[rank], label=label)
    return {
        "edges": Plate("The edge through time", plates.small(figure, figure.get_figheight() + 0.2))
    }


def extent(series: xr.Dataset, steps: xr.DataArray) -> dict[str, Plate]:
    """Area, volume and the core's depth through time, as far as `series` holds them."""
    drawn = {}
    for name in (name for name in ("area", "volume") if name in series):
        power = min(int(np.log10(np.nanmax([series[name].max(), 1]))) // 3, 2)
        units = ("", "thousand ", "million ")[power] + ("km²" if name == "area" else "km³")
        scaled = (series[name] / 1000**power).assign_attrs(long_name=name, units=units)
        figure = plates.small(lines.series(scaled, "time"), 2.7)
        title = f"{name.capitalize()} inside the edge"
        drawn[name] = Plate(title, figure, "", moving.cursor(figure, steps), dated=False)
    core = series.core.assign_attrs(long_name="core depth", units="m")
    figure = plates.small(lines.series(core, "time"), 2.7)
    figure.axes[0].yaxis.set_inverted(True)
    draw = moving.cursor(figure, steps)
    title = "Depth of the core through time" if core.ndim > 1 else "Mean depth of the core"
    return drawn | {"core_depth": Plate(title, figure, "", draw, dated=False)}
