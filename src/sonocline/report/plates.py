"""The general figures cut to one small size, and those among them that change month by month."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator

from sonocline.report import colours, lines, maps, style
from sonocline.report.sampling import is_grid

Draw: TypeAlias = Callable[[int], list[Artist]]

# Inches. At this width the labels can still be read on a phone.
WIDTH, HEIGHT = 4.3, 3.4
BAND = {"color": style.COLOURS[0], "alpha": 0.18, "lw": 0}
GUIDE: dict[str, Any] = {"color": style.FAINT, "lw": 0.8, "zorder": 1.7}
STRETCHED = "The depth axis is stretched near the surface."
_DEPTH_TICKS = np.array([0, 10, 25, 50, 100, 200, 500, 1000, 2000, 3000, 5000, 10000])


def small(figure: Figure, height: float = HEIGHT) -> Figure:
    """Give a figure of one panel the size of a plate, with its legend above the axes."""
    ax = figure.axes[0]
    figure.legends.clear()
    entries = {style.plain(n): h for h, n in zip(*ax.get_legend_handles_labels(), strict=True)}
    if entries:
        columns = max(1, 54 // (max(map(len, entries)) + 4))
        ax.legend(
            entries.values(),
            entries,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=columns,
            frameon=False,
            fontsize=style.SMALL,
            labelcolor=style.INK,
            borderaxespad=0.1,
            handlelength=1.5,
            handletextpad=0.5,
            columnspacing=1.1,
        )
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


def stretch_depth(ax: Axes) -> None:
    """Give the upper ocean, where most happens, more of the axis: a square-root scale."""
    deep, shallow = max(ax.get_ylim()), max(0, min(ax.get_ylim()))
    ax.set_yscale("function", functions=(lambda z: np.sqrt(np.maximum(z, 0)), np.square))
    apart = np.diff(np.sqrt(_DEPTH_TICKS), prepend=-np.inf) > np.sqrt(deep) / 20
    ax.yaxis.set_major_locator(FixedLocator(_DEPTH_TICKS[apart].tolist()))
    ax.set_ylim(deep, shallow)


def moving_profiles(
    curves: xr.DataArray, band: tuple[xr.DataArray, xr.DataArray] | None = None, label: str = ""
) -> tuple[Figure, Draw]:
    """Lines on `(step, line, depth)` and a band on `(step, depth)`, in axes that hold all steps."""
    first = (band[0][0], band[1][0]) if band else None
    figure = lines.profiles(curves[0], band=first, band_label=label)
    ax, depth = figure.axes[0], curves.depth.values
    ends = np.array([[x.min(), x.max()] for x in (curves, *(band or ()))], float).ravel()
    ax.update_datalim([(end, depth[0]) for end in ends])
    ax.autoscale_view()
    ax.set_autoscale_on(False)
    looks = list(ax.lines)
    for look in looks:  # these stay only for the legend
        look.set_data([], [])
    for fill in ax.collections:
        fill.set_paths([])

    def draw(step: int) -> list[Artist]:
        drawn: list[Artist] = []
        for look, values in zip(looks, curves.values[step], strict=True):
            seen = np.isfinite(values)
            (line,) = ax.plot(values[seen], depth[seen])
            line.update_from(look)
            line.set(zorder=look.get_zorder(), label="", marker="o" if seen.sum() == 1 else "")
            drawn.append(line)
        if band:
            lower, upper = (end.values[step] for end in band)
            seen = np.isfinite(lower)
            drawn.append(ax.fill_betweenx(depth[seen], lower[seen], upper[seen], **BAND))
        return drawn

    return small(figure), draw


def moving_map(
    field: xr.DataArray,
    *,
    limits: tuple[float, float] | None = None,
    inside: xr.DataArray | None = None,
) -> tuple[Figure, Draw]:
    """A map of `field`, whose first dimension is the step, with one colour scale for all steps.

    Args:
        field: On a grid or on stations.
        limits: The ends of the colour scale, if not those of the values.
        inside: A mask like `field`, whose edge is drawn.
    """
    figure = maps.maps(field[0])
    ax = figure.axes[0]
    shown = ax.collections[0]
    norm = colours.scale([field]).norm
    shown.set_clim(*limits or (norm.vmin, norm.vmax))
    shown.remove()
    ax.set_autoscale_on(False)
    look = {"cmap": shown.cmap, "norm": shown.norm}
    (west, east), (south, north), aspect = ax.get_xlim(), ax.get_ylim(), float(ax.get_aspect())
    if is_grid(field):
        cells, extent = _as_pixels(field)
        look |= {"extent": extent, "origin": "lower", "interpolation": "none", "aspect": aspect}
    else:
        values, lat, lon = (x.values for x in xr.broadcast(field, field.lat, field.lon))

    def draw(step: int) -> list[Artist]:
        if not is_grid(field):
            edge = {"edgecolors": style.INK, "linewidths": 0.3, "zorder": 3}
            return [ax.scatter(lon[step], lat[step], 40, values[step], **look | edge)]
        image = ax.imshow(cells[step], **look)
        return [image, *([] if inside is None else edge_of(ax, inside[step], style.INK))]

    height = (WIDTH - 1.4) * aspect * (north - south) / (east - west) + 0.6
    return small(figure, float(np.clip(height, 2.1, HEIGHT))), draw


def edge_of(ax: Axes, inside: xr.DataArray, colour: str) -> list[Artist]:
    """Outline a mask on a grid. Where it is NaN, as it is on land, there is no edge."""
    values = inside.transpose("lat", "lon").values.astype(float)
    if not ((values == 0).any() and (values == 1).any()):
        return []
    return [ax.contour(inside.lon, inside.lat, values, [0.5], colors=[colour], linewidths=1.1)]


def cursor(figure: Figure, steps: xr.DataArray) -> Draw | None:
    """An upright line that shows where the reader is in a series."""
    ax = figure.axes[0]
    if steps.size < 2:
        return None
    return lambda step: [ax.axvline(steps.values[step], color=style.COLOURS[1], lw=0.9, zorder=1.6)]


def _as_pixels(field: xr.DataArray) -> tuple[np.ndarray, list[float]]:
    """The cells at even spacing, as an image needs them, and the edges of that image."""
    even, extent = {}, []
    for name in ("lon", "lat"):
        axis = field[name].values
        gap = np.abs(np.diff(axis))
        count = min(round(np.ptp(axis) / gap.min()) + 1, 4 * len(axis))
        even[name], gap = np.linspace(axis.min(), axis.max(), count, retstep=True)
        extent += [axis.min() - gap / 2, axis.max() + gap / 2]
    return field.sel(even, method="nearest").transpose(..., "lat", "lon").values, extent
