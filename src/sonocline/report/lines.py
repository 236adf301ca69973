"""Lines with bands: profiles, which run down, and series, which run across."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sonocline.report import style

Band: TypeAlias = tuple[style.Panels, style.Panels]
COLUMNS = 4  # of profiles side by side
DOTS: dict[str, Any] = {"marker": "o", "ms": 3}
MOST_MARKERS = 24
DOWNWARD = ("core_depth", "top", "bottom")


def profiles(
    panels: style.Panels,
    *,
    title: str = "",
    band: Band | None = None,
    band_label: str = "",
    styles: Mapping[str, dict[str, Any]] | None = None,
    shared: bool = False,
) -> Figure:
    """Values against depth, which points down.

    Args:
        panels: Arrays on `depth`. A second dimension gives one line for each of its labels.
        title: The figure's title.
        band: The lower and upper ends of a shaded band, each shaped like `panels`. A band on
            `depth` alone belongs to the first line.
        band_label: What the legend calls the band.
        styles: Matplotlib's line properties by label, in place of the usual ones.
        shared: Whether all panels have one range of values.
    """
    sharing = {"sharex": shared, "sharey": True}
    figure, drawn = style.layout(panels, title=title, size=(2.7, 4.2), columns=COLUMNS, **sharing)
    _draw(drawn, "depth", band, band_label, styles, down=True)
    for index, (ax, data) in enumerate(drawn):
        ax.set_xlabel(style.label(data))
        ax.locator_params("x", nbins=4)
        ax.margins(y=0)
        if index % COLUMNS == 0:
            style.along(ax, "y", data.depth)
    style.legend(figure)
    return figure


def series(
    panels: style.Panels,
    x: str,
    *,
    title: str = "",
    band: Band | None = None,
    band_label: str = "",
    styles: Mapping[str, dict[str, Any]] | None = None,
    shared: bool = False,
) -> Figure:
    """Values against the dimension `x`, such as `lead` or `time`. The rest is as in `profiles`."""
    size, columns = {1: ((5.6, 3.0), 1), 4: ((4.6, 2.7), 2)}.get(
        len(style.as_panels(panels)), ((3.5, 2.7), 3)
    )
    figure, drawn = style.layout(panels, title=title, size=size, columns=columns, sharey=shared)
    _draw(drawn, x, band, band_label, styles, down=False)
    for ax, data in drawn:
        ax.set_ylabel(style.label(data))
        style.along(ax, "x", data[x])
        ends = ax.convert_xunits(data[x].values[[0, -1]])
        ax.update_datalim(np.c_[ends, [0, 0]], updatey=False)  # gaps at either end stay in view
        ax.autoscale_view()
        ax.yaxis.set_inverted(data.name in DOWNWARD)
        if data.isnull().all():
            ax.set_yticks([])
            ax.text(0.5, 0.5, "none", transform=ax.transAxes, ha="center", color=style.FAINT)
    style.legend(figure)
    return figure


def _draw(
    drawn: list[tuple[Axes, xr.DataArray]],
    dim: str,
    band: Band | None,
    band_label: str,
    styles: Mapping[str, dict[str, Any]] | None,
    down: bool,
) -> None:
    lines = [_lines(data, dim) for _, data in drawn]
    looks = style.line_styles(name for panel in lines for name in panel) | dict(styles or {})
    ends = [list(style.as_panels(end).values()) for end in band or ()]
    for index, ((ax, data), panel) in enumerate(zip(drawn, lines, strict=True)):
        places = data[dim].values
        for name, line in panel.items():
            sparse = line.count() <= MOST_MARKERS  # a value between two gaps makes no line
            look = DOTS if sparse and not down else {}
            seen = np.isfinite(line.values) if down else slice(None)  # a cast skips levels
            points = (places[seen], line.values[seen])
            ax.plot(*points[:: -1 if down else 1], label=name, **look | looks[name])
        if ends:
            lower, upper = (_lines(end[index], dim) for end in ends)
            fill = ax.fill_betweenx if down else ax.fill_between
            for name in lower:
                colour = looks[name or next(iter(panel))]["color"]
                limits = (lower[name].values, upper[name].values)
                fill(places, *limits, color=colour, alpha=0.18, lw=0, label=band_label)


def _lines(data: xr.DataArray, dim: str) -> dict[str, xr.DataArray]:
    others = [other for other in data.dims if other != dim]
    return style.split(data, *others) if others else {"": data}
