"""The thermocline profile by profile."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from sonocline.report import lines, plates, style
from sonocline.report.content import Plate


def profiles(layers: xr.Dataset, main: xr.Dataset, cline: str) -> dict[str, Plate]:
    """A record, casts or one profile: a bar for each layer, and the main one's strength."""
    layers, main = _in_a_row(layers), _in_a_row(main)
    (x,) = main.observed.dims
    caption = "A bar spans a layer, and its dot is the core."
    drawn = {"layers": Plate(f"Depth of the {cline}", _bars(layers, main), caption)}
    if layers.sizes[x] == 1:
        return drawn
    for name, title in (("strength", "Strength"), ("probability", f"Chance of a {cline}")):
        if name in main:
            figure = lines.series(plates.named(main[name], name, name, main[name]), str(x))
            ax = figure.axes[0]
            ax.lines[0].set(marker="o", ms=3 if layers.sizes[x] < 60 else 1.8, lw=0.7)
            ax.set_ylim(0, 1.05 if name == "probability" else None)
            drawn[name] = Plate(title, plates.small(figure))
    return drawn


def _in_a_row(layers: xr.Dataset) -> xr.Dataset:
    """The profiles along one dimension: `time` if each has its own, else their number."""
    dims = layers.observed.dims
    row = layers.stack(profile=dims, create_index=False) if dims else layers.expand_dims("profile")
    if (
        "time" in row.coords
        and row.time.size > 1
        and row.time.to_series().dropna().nunique() == row.time.size
    ):
        return row.swap_dims(profile="time").sortby("time")
    return row.assign_coords(profile=np.arange(1, row.sizes["profile"] + 1))


def _bars(layers: xr.Dataset, main: xr.Dataset) -> Figure:
    (x,) = main.observed.dims
    core = plates.named(main.core_depth, "depth", "depth", main.core_depth)
    ends = [main[name] for name in ("core_depth_lower", "core_depth_upper") if name in main]
    figure = lines.series(core, str(x))
    ax, count = figure.axes[0], main.sizes[x]
    width = float(np.clip(170 / count, 0.6, 14))
    ax.lines[0].set(
        ls="", marker="o", ms=np.clip(width, 1.8, 4.5), mew=0, color=style.INK, zorder=3
    )
    at, top, bottom = (v.values.ravel() for v in xr.broadcast(layers[x], layers.top, layers.bottom))
    seen = np.isfinite(top)
    ax.vlines(at[seen], top[seen], bottom[seen], style.COLOURS[0], lw=width, alpha=0.4)
    if ends:
        label = f"core, {100 * layers.attrs.get('level', 0.9):g}% interval"
        ax.vlines(main[x].values, ends[0].values, ends[1].values, style.INK, lw=0.9, label=label)
    if "mixed_layer_depth" in main:
        look: dict[str, Any] = {"color": style.COLOURS[1], "lw": 0.9, "marker": "_", "ms": width}
        ax.plot(main[x].values, main.mixed_layer_depth.values, label="mixed layer", **look)
    if count == 1:
        ax.set(xticks=[], xlabel="")
    ax.set_ylim(max(*ax.get_ylim(), 10), 0)
    return plates.small(figure)
