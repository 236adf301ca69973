"""Colour scales: cmocean's map for each quantity, and the bar that explains it."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, ListedColormap, Normalize

from sonocline.report import style

# By a variable's name, or else the first of these words in it. "balance" is centred on zero.
MAPS = {
    "rmse": "amp",
    "mae": "amp",
    "width": "amp",
    "error": "balance",
    "bias": "balance",
    "anomaly": "balance",
    "skill": "balance_r",
    "temperature": "thermal",
    "salinity": "haline",
    "speed": "haline",
    "depth": "deep",
    "top": "deep",
    "bottom": "deep",
    "thickness": "deep",
    "strength": "matter",
}


@cache
def colour_map(name: str) -> Colormap:
    """One of cmocean's maps, reversed if its name ends in `_r`.

    Its table is read directly. Importing cmocean loads pyplot, registers every map, and calls
    Matplotlib in ways that are deprecated. A test holds the table to cmocean's own map.
    """
    table = distribution("cmocean").locate_file(f"cmocean/rgb/{name.removesuffix('_r')}-rgb.txt")
    return ListedColormap(np.loadtxt(str(table))[:: -1 if name.endswith("_r") else 1], name)


def scale(fields: Sequence[xr.DataArray]) -> ScalarMappable:
    """One colour scale that spans all of `fields`, which hold the same quantity."""
    words = str(fields[0].name).split("_")
    name = next((name for word, name in MAPS.items() if word in words), "tempo")
    ends = np.array([[field.min(), field.max()] for field in fields], float)
    low, high = (np.nanmin(ends), np.nanmax(ends)) if np.isfinite(ends).any() else (0, 1)
    if name.startswith("balance"):
        high = max(-low, high) or 1
        low = -high
    return ScalarMappable(Normalize(low, high), colour_map(name))


def keywords(colours: ScalarMappable) -> dict[str, Any]:
    """A scale as matplotlib's drawing methods take it."""
    return {"cmap": colours.cmap, "norm": colours.norm}


def scales(drawn: Sequence[tuple[Axes, xr.DataArray]], shared: bool) -> list[ScalarMappable]:
    """Each panel's scale, with its bar drawn. If `shared`, panels of one name have one scale."""
    groups: dict[object, list[int]] = {}
    for index, (_, field) in enumerate(drawn):
        groups.setdefault(field.name if shared else index, []).append(index)
    found: dict[int, ScalarMappable] = {}
    for members in groups.values():
        axes, fields = zip(*(drawn[index] for index in members), strict=True)
        colours = scale(fields)
        bar = axes[0].figure.colorbar(colours, ax=list(axes), aspect=22, pad=0.02, shrink=0.92)
        bar.set_label(style.label(fields[0]), size=style.SMALL, color=style.INK)
        bar.ax.tick_params(labelsize=style.SMALL, color=style.FAINT, labelcolor=style.INK)
        bar.ax.ticklabel_format(useOffset=False)
        bar.outline.set_visible(False)
        found |= dict.fromkeys(members, colours)
    return [found[index] for index in range(len(drawn))]
