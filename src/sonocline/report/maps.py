"""Maps of a grid or of stations, with land."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure

from sonocline.atlas.floor import sea_floor
from sonocline.report import colours, style
from sonocline.report.sampling import is_grid

HATCH = "///"
COAST_POINTS = 300
STATION_MARGIN = 2.0  # degrees
FLATTEST = 0.6  # a panel's height over its width, which leaves room for a colour bar's label


def maps(
    panels: style.Panels,
    *,
    title: str = "",
    outlines: style.Panels | None = None,
    outline_label: str = "",
    columns: int = 3,
    shared: bool = True,
) -> Figure:
    """One map for each array on `(lat, lon)`, or on `station`. Cells without a value are grey.

    Args:
        panels: The arrays to colour.
        title: The figure's title.
        outlines: For each panel a mask on a grid, which is hatched and edged.
        outline_label: What the legend calls it.
        columns: The most maps side by side.
        shared: Whether panels of the same name have one colour scale.
    """
    first = next(iter(style.as_panels(panels).values()))
    west, east, south, north = box = _extent(first)
    stretch = 1 / np.cos(np.radians(np.clip((south + north) / 2, -75, 75)))
    shape = float(np.clip((north - south) * stretch / (east - west), FLATTEST, 1.4))
    width = 5.2 if len(style.as_panels(panels)) == 1 else 2.9
    one_bar = shared and len({data.name for data in style.as_panels(panels).values()}) == 1
    size = (width + (0.4 if one_bar else 1.1), width * shape + 0.35)
    figure, drawn = style.layout(panels, title=title, size=size, columns=columns)
    figure.set_layout_engine("compressed")  # maps keep their shape, and would drift apart
    land = _land(*box)
    for (ax, data), scale in zip(drawn, colours.scales(drawn, shared), strict=True):
        _colour(ax, data, scale)
        if land.any():
            ax.contourf(land.lon, land.lat, land, [0.5, 1.5], colors=[style.LAND])
            ax.contour(land.lon, land.lat, land, [0.5], colors=[style.FAINT], linewidths=0.4)
        ax.set(xlim=(west, east), ylim=(south, north), aspect=stretch)
        ax.spines[:].set_visible(True)
        style.along(ax, "x", data.lon)
        style.along(ax, "y", data.lat)
    if outlines is not None:
        for (ax, _), mask in zip(drawn, style.as_panels(outlines).values(), strict=True):
            _outline(ax, mask, outline_label)
    style.legend(figure)
    return figure


def _colour(ax: Axes, data: xr.DataArray, scale: ScalarMappable) -> None:
    look = colours.keywords(scale)
    if is_grid(data):
        ax.set_facecolor(style.NO_DATA)
        ax.grid(False)
        values = data.transpose("lat", "lon").values
        ax.pcolormesh(data.lon, data.lat, values, shading="nearest", rasterized=True, **look)
    else:
        lat, lon, values = (x.values.ravel() for x in xr.broadcast(data.lat, data.lon, data))
        ax.scatter(lon, lat, 36, values, edgecolors=style.INK, linewidths=0.3, zorder=3, **look)


def _outline(ax: Axes, mask: xr.DataArray, label: str) -> None:
    """Hatch the inside. Where the mask is NaN, as it is on land, no edge is drawn."""
    if not (is_grid(mask) and mask.max() > 0):
        return
    grid = (mask.lon, mask.lat, mask.transpose("lat", "lon").values.astype(float))
    inside = ax.contourf(*grid, [0.5, 1.5], colors="none", hatches=[HATCH])
    inside.set(edgecolor=(style.INK, 0.45), linewidth=0, hatch_linewidth=0.5)
    ax.fill([], [], fill=False, hatch=HATCH, edgecolor=style.INK, hatch_linewidth=0.5, label=label)
    if mask.min() < 1:
        for colour, width in (("white", 1.8), (style.INK, 0.9)):  # legible on any colour
            ax.contour(*grid, [0.5], colors=[colour], linewidths=width)


def _extent(data: xr.DataArray) -> tuple[float, float, float, float]:
    ends = []
    for axis in (data.lon.values, data.lat.values):
        margin = np.ptp(axis) / (axis.size - 1) / 2 if is_grid(data) else STATION_MARGIN
        ends += [float(axis.min() - margin), float(axis.max() + margin)]
    west, east, south, north = ends
    if not is_grid(data):  # a row of moorings still gets some sea above and below it
        short = max(0, FLATTEST * (east - west) - (north - south)) / 2
        south, north = south - short, north + short
    return west, east, max(south, -90), min(north, 90)


def _land(west: float, east: float, south: float, north: float) -> xr.DataArray:
    lat, lon = np.linspace(south, north, COAST_POINTS), np.linspace(west, east, COAST_POINTS)
    return sea_floor(lat=lat, lon=lon).isnull().astype(float)
