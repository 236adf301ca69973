"""The general figures, cut to the one small size that a report has them in."""

from collections.abc import Mapping
from math import ceil

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.dates import AutoDateLocator, MonthLocator
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator

from sonocline.report import style

# Inches. At this width the labels can still be read on a phone.
WIDTH, HEIGHT = 4.3, 3.4
_DEPTH_TICKS = (0, 20, 50, 100, 200, 300, 500, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 10000)
_LETTERS_IN_AXES, _LETTERS_IN_A_FIGURE = 56, 62


def small(figure: Figure, height: float = HEIGHT) -> Figure:
    """Give a figure of one panel the size of a plate, with its legend above the axes."""
    ax = figure.axes[0]
    figure.legends.clear()
    entries = {style.plain(n): h for h, n in zip(*ax.get_legend_handles_labels(), strict=True)}
    if entries:
        letters = sum(len(name) + 6 for name in entries)
        rows = ceil(letters / _LETTERS_IN_A_FIGURE)
        wide = _LETTERS_IN_AXES < letters <= _LETTERS_IN_A_FIGURE  # it takes the margin too
        ax.legend(
            entries.values(),
            entries,
            loc="lower right" if wide else "lower left",
            bbox_to_anchor=(int(wide), 1),
            ncols=ceil(len(entries) / rows),
            frameon=False,
            fontsize=style.SMALL,
            labelcolor=style.INK,
            borderaxespad=0.1,
            handlelength=1.5,
            handletextpad=0.5,
            columnspacing=1.1,
        )
    if (
        isinstance(ax.xaxis.get_major_locator(), AutoDateLocator)
        and 25 < np.ptp(ax.get_xlim()) < 200
    ):
        ax.xaxis.set_major_locator(MonthLocator())  # not the 15th: the values are of whole months
    figure.set_size_inches(WIDTH, height)
    return figure


def named(data: xr.DataArray, name: str, long_name: str, like: xr.DataArray) -> xr.DataArray:
    """`data` in the units of `like`, under a name that picks its colours, and an axis label."""
    units = {"units": like.attrs["units"]} if "units" in like.attrs else {}
    return data.rename(name).drop_attrs(deep=False).assign_attrs(units, long_name=long_name)


def together(curves: Mapping[str, xr.DataArray]) -> xr.DataArray:
    """Several curves as one array, which has a line for each and the axis label of the first."""
    bare = [curve.reset_coords(drop=True) for curve in curves.values()]
    return xr.concat(bare, pd.Index(list(curves), name="line"), combine_attrs="override")


def stretch_depth(figure: Figure) -> str:
    """Give the upper ocean more of the axis, by a square-root scale, and return the caption."""
    ax = figure.axes[0]
    deep, shallow = max(ax.get_ylim()), max(0, min(ax.get_ylim()))
    if deep < 100:
        return ""
    ax.set_yscale("function", functions=(lambda z: np.sqrt(np.maximum(z, 0)), np.square))
    ticks = [0]
    for tick in _DEPTH_TICKS:
        if tick**0.5 - ticks[-1] ** 0.5 > deep**0.5 / 13:  # room for its label
            ticks.append(tick)
    ax.yaxis.set_major_locator(FixedLocator(ticks))
    ax.set_ylim(deep, shallow)
    return "The depth axis is stretched near the surface."
