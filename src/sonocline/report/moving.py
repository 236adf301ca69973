"""Figures that change month by month: the axes are made once, and a function draws each step."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from sonocline.conventions import Floats
from sonocline.report import colours, lines, maps, plates, sections, style
from sonocline.report.content import Draw
from sonocline.report.sampling import is_grid

_IMAGE: dict[str, Any] = {"origin": "lower", "interpolation": "none"}


def profiles(
    curves: xr.DataArray, band: tuple[xr.DataArray, xr.DataArray] | None = None, label: str = ""
) -> tuple[Figure, Draw]:
    """Lines on `(step, line, depth)` and a band on `(step, depth)`, in axes that hold all steps."""
    first = (band[0][0], band[1][0]) if band else None
    figure = lines.profiles(curves[0], band=first, band_label=label)
    ax, depth = figure.axes[0], curves.depth.values
    ends = np.array([[x.min(), x.max()] for x in (curves, *(band or ()))], float).ravel()
    ax.update_datalim([(end, level) for end in ends for level in depth[[0, -1]]])
    ax.autoscale_view()
    ax.set_autoscale_on(False)
    looks, shades = list(ax.lines), [fill.get_facecolor() for fill in ax.collections]
    for look in looks:  # emptied, they stay for the legend, and as the model for each step's own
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
            drawn.append(
                ax.fill_betweenx(depth[seen], lower[seen], upper[seen], fc=shades[0], lw=0)
            )
        return drawn

    return plates.small(figure), draw


def section(field: xr.DataArray) -> tuple[Figure, Draw]:
    """A field on `(step, depth, station)`. Stations stand evenly apart, and a few are named."""
    names, count = [str(name) for name in field.station.values], field.sizes["station"]
    field = field.assign_coords(station=np.arange(1, count + 1))
    figure = sections.sections(field[0])
    ax = figure.axes[0]
    look = _emptied(ax, field) | _IMAGE
    if sum(map(len, names)) + 2 * count < 45:
        ax.set_xticks(field.station.values, map(style.plain, names))
    cells, extent = _as_pixels(field, "station", "depth")
    ax.set_ylim(extent[3], max(extent[2], 0))
    return plates.small(figure), lambda i: [
        ax.imshow(cells[i], extent=extent, aspect="auto", **look)
    ]


def chart(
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
    look = _emptied(ax, field, limits)
    (west, east), (south, north), aspect = ax.get_xlim(), ax.get_ylim(), float(ax.get_aspect())
    height = (plates.WIDTH - 1.4) * aspect * (north - south) / (east - west) + 0.6
    plates.small(figure, float(np.clip(height, 1.9, plates.HEIGHT)))
    if not is_grid(field):
        points = xr.broadcast(field, field.lat, field.lon)
        values, lat, lon = (x.values.reshape(len(field), -1) for x in points)
        look |= {"edgecolors": style.INK, "linewidths": 0.3, "zorder": 3}
        return figure, lambda step: [ax.scatter(lon[step], lat[step], 40, values[step], **look)]
    cells, extent = _as_pixels(field, "lon", "lat")

    def draw(step: int) -> list[Artist]:
        image = ax.imshow(cells[step], extent=extent, aspect=aspect, **look | _IMAGE)
        return [image] if inside is None else [image, edge(ax, inside[step], color=style.INK)]

    return figure, draw


def whiten(ax: Axes, sea: xr.DataArray) -> None:
    """Paint these cells of a map white, under all else, so that grey is left to mean no data."""
    cells, extent = _as_pixels(sea.where(sea), "lon", "lat")
    white = ListedColormap(["white"])
    ax.imshow(cells, white, extent=extent, aspect=ax.get_aspect(), zorder=-1, **_IMAGE)


def edge(ax: Axes, inside: xr.DataArray, weight: float = 1, **look: Any) -> Artist:
    """Draw the sides that part a cell of 1 from a cell of 0. Beside NaN, as at land, none is."""
    cells, (west, east, south, north) = _as_pixels(inside, "lon", "lat")
    lat, lon = np.linspace(south, north, len(cells) + 1), np.linspace(west, east, len(cells.T) + 1)
    level, upright = _sides(cells, lon, lat), _sides(cells.T, lat, lon)[::-1]
    width = weight * float(np.clip(60 / max(cells.shape), 0.45, 1))  # or it would hide small cells
    return ax.plot(*np.hstack([level, upright]), lw=width, zorder=2.5, **look)[0]


def cursor(figure: Figure, steps: xr.DataArray) -> Draw | None:
    """An upright line that shows where the reader is in a series."""
    ax, at = figure.axes[0], steps.values
    if len(at) < 2:
        return None
    return lambda step: [ax.axvline(at[step], color=style.COLOURS[1], lw=0.9, zorder=1.6)]


def _sides(cells: Floats, x: Floats, y: Floats) -> Floats:
    """The runs of sides between rows that differ, as the x and y of a line that NaN breaks."""
    differs = np.abs(np.diff(cells.astype(float), axis=0)) == 1
    row, turn = np.nonzero(np.diff(differs, prepend=False, append=False))
    runs = np.stack([x[turn], y[row + 1]]).reshape(2, -1, 2)
    return np.pad(runs, [(0, 0), (0, 0), (0, 1)], constant_values=np.nan).reshape(2, -1)


def _emptied(
    ax: Axes, field: xr.DataArray, limits: Sequence[float] | None = None
) -> dict[str, Any]:
    """Take the first step's colours out of `ax`, and widen their scale and its bar to all steps."""
    shown, norm = ax.collections[0], colours.scale([field]).norm
    shown.set_clim(*limits or (norm.vmin, norm.vmax))
    shown.remove()
    ax.set_autoscale_on(False)
    return {"cmap": shown.cmap, "norm": shown.norm}


def _as_pixels(field: xr.DataArray, x: str, y: str) -> tuple[Floats, Any]:
    """The cells at even spacing, as an image needs them, and the edges of that image."""
    nearest, extent = {}, []
    for dim in (x, y):
        axis = field[dim].values.astype(float)
        count = min(round(np.ptp(axis) / np.abs(np.diff(axis)).min()) + 1, 4 * len(axis))
        even, gap = np.linspace(axis.min(), axis.max(), count, retstep=True)
        nearest[dim] = np.abs(even[:, None] - axis).argmin(1)
        extent += [even[0] - gap / 2, even[-1] + gap / 2]
    return field.variable.isel(nearest).transpose(..., y, x).values, tuple(extent)
