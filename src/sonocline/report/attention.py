"""A network's attention weights."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from sonocline.report import style


def attention(weights: xr.Dataset, *, title: str = "Attention weights") -> Figure:
    """The weight of each month of the window and, if the network has them, of each depth.

    Args:
        weights: What `sonocline.neural.attention.attention` returns. Over a region, a depth's
            weight is the sum over its cells.
        title: The figure's title.
    """
    panels = {"By month": _summed(weights.temporal_weight, "time", weights)}
    if "spatial_weight" in weights:
        panels["By depth"] = _summed(weights.spatial_weight, "depth", weights)
    figure, drawn = style.layout(panels, title=title, size=(4.0, 3.0))
    ax, months = drawn[0]
    before = np.arange(len(months), 0, -1)
    ax.bar(before, months.values, color=style.COLOURS[0], width=0.8)
    ax.axhline(1 / len(months), label="equal weights", **style.REFERENCES["climatology"])
    style.along(ax, "x", xr.DataArray(before, name="months before the forecast"))
    ax.set(ylabel=style.label(months), xlim=(len(months) + 0.6, 0.4))
    for ax, depths in drawn[1:]:
        ax.plot(depths.values, depths.depth.values, color=style.COLOURS[0])
        ax.set(xlabel=style.label(depths), xlim=(0, 1.15 * float(depths.max())))
        ax.margins(y=0)
        ax.locator_params("x", nbins=5)
        style.along(ax, "y", depths.depth)
    style.legend(figure)
    return figure


def _summed(weight: xr.DataArray, dim: str, weights: xr.Dataset) -> xr.DataArray:
    total = weight.sum([other for other in weight.dims if other != dim], min_count=1)
    return total.assign_attrs(weights.attrs | weight.attrs, long_name="share of attention")
