"""The look that all figures share. Nothing here touches pyplot or matplotlib's global settings."""

from collections.abc import Hashable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from sonocline.conventions import ATTRIBUTES, month_label, spoken_units, wrap_longitude
from sonocline.io.atomic import replacing

# One array is one panel. A Dataset has a panel for each variable; a dict's keys are their titles.
Panels: TypeAlias = xr.DataArray | Mapping[Any, xr.DataArray]

INK, FAINT, GRID, LAND, NO_DATA = "#1d2733", "#66717e", "#e4e7eb", "#cfc6b0", "#eeeeee"
# Okabe and Ito's colours, which readers with any colour vision can tell apart, and two more.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#999933")
REFERENCES: dict[str, dict[str, Any]] = {
    "observed": {"color": INK, "linewidth": 1.8, "zorder": 1.9},
    "climatology": {"color": FAINT, "linestyle": "--", "linewidth": 1.1, "zorder": 1.8},
    "damped": {"color": "#8a94a0", "linestyle": ":", "linewidth": 1.4, "zorder": 1.8},
}
_UNITS = {"km2": "km²", "km3": "km³", "K m-1": "°C/m"}
TEXT, SMALL, DOTS_PER_INCH = 9.5, 8.5, 150


def as_panels(panels: Panels) -> dict[str, xr.DataArray]:
    """Each panel's array under its title. A lone array has an empty one."""
    if isinstance(panels, xr.DataArray):
        return {"": panels}
    return {str(name): data for name, data in panels.items()}


def split(data: xr.DataArray, dim: Hashable) -> dict[str, xr.DataArray]:
    """The slices of `data` along `dim`, under labels such as "400 m" or "2016-02"."""
    return {_value_label(part[dim]): part for part in data.transpose(dim, ...)}


def layout(
    panels: Panels,
    *,
    title: str,
    size: tuple[float, float],
    columns: int | None = None,
    **sharing: Any,
) -> tuple[Figure, list[tuple[Axes, xr.DataArray]]]:
    """A figure with styled axes for each panel, stamped if any of its data is simulated.

    `size` is one panel's width and height in inches; `sharing` is `sharex=` and `sharey=`.
    """
    named = as_panels(panels)
    columns = min(columns or len(named), len(named))
    rows = -(-len(named) // columns)
    width = max(size[0] * columns + 0.7, 0.095 * max(map(len, title.split("\n"))) + 0.4)
    figure = Figure((width, size[1] * rows + 0.8), DOTS_PER_INCH, layout="constrained")
    axes = figure.subplots(rows, columns, squeeze=False, **sharing).ravel()
    for spare in axes[len(named) :]:
        spare.remove()
    for ax, name in zip(axes, named, strict=False):
        _dress(ax, "" if isinstance(panels, xr.Dataset) else name)
    if title:
        figure.suptitle(plain(title), x=0.01, ha="left", size=11, weight="bold", color=INK)
    if any(str(data.attrs.get("simulated")).lower() == "true" for data in named.values()):
        footnote(figure, "SIMULATED DATA")
    return figure, list(zip(axes, named.values(), strict=False))


def label(data: xr.DataArray) -> str:
    """What an axis or a colour bar says of `data`.

    >>> label(xr.DataArray(0, name="sound_speed"))
    'Sound speed (m/s)'
    """
    data = data.copy(deep=False)
    data.attrs = ATTRIBUTES.get(str(data.name), {}) | data.attrs
    name = str(data.attrs.get("long_name", data.name or "")).replace("_", " ")
    units = _UNITS.get(spoken_units(data), spoken_units(data))
    return plain(name[:1].upper() + name[1:] + (f" ({units})" if units else ""))


def plain(text: str) -> str:
    """Text that matplotlib will not take for a formula."""
    return text.replace("$", r"\$")


def along(ax: Axes, which: str, coordinate: xr.DataArray) -> None:
    """Label the `which` ("x" or "y") axis for a coordinate. Depth points down."""
    axis = ax.xaxis if which == "x" else ax.yaxis
    if coordinate.name in ("lat", "lon"):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(FuncFormatter(lambda x, _: _degrees(x, str(coordinate.name))))
    elif coordinate.dtype.kind == "M":
        locator = AutoDateLocator(minticks=3, maxticks=8)
        axis.set_major_locator(locator)
        axis.set_major_formatter(ConciseDateFormatter(locator, show_offset=False))
    else:
        axis.set_label_text(label(coordinate))
        if coordinate.dtype.kind in "iu":
            axis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 2, 3, 6, 10]))
    if which == "y" and coordinate.name == "depth":
        axis.set_inverted(True)


def line_styles(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A colour for each name. Observations are black, and the baselines grey, in every figure."""
    names = list(dict.fromkeys(names))
    others = [name for name in names if name not in REFERENCES]
    colours = {name: COLOURS[i % len(COLOURS)] for i, name in enumerate(others)}
    return {name: REFERENCES.get(name) or {"color": colours[name], "lw": 1.3} for name in names}


def legend(figure: Figure) -> None:
    """One legend for all panels, beside them, if anything is named."""
    entries = {
        plain(name): handle
        for ax in figure.axes
        for handle, name in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    if entries:
        figure.set_figwidth(figure.get_figwidth() + 0.6 + 0.065 * max(map(len, entries)))
        figure.legend(
            entries.values(), entries, loc="outside right center", frameon=False, fontsize=SMALL
        )


def footnote(figure: Figure, text: str) -> None:
    """Set the stamp in the lower right corner."""
    colour = COLOURS[1] if "SIMULATED" in text else FAINT
    figure.supxlabel(plain(text), x=0.99, ha="right", size=SMALL, color=colour)


def save(figure: Figure, path: str | PathLike[str]) -> None:
    """Write a figure in the format that the name's ending gives, such as .png, .pdf or .svg."""
    with replacing(path) as draft:
        figure.savefig(draft, format=Path(path).suffix[1:].lower())


def _dress(ax: Axes, title: str) -> None:
    ax.set_title(plain(title), loc="left", size=TEXT, color=INK)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color(FAINT)
    ax.tick_params(labelsize=SMALL, color=FAINT, labelcolor=INK)
    ax.ticklabel_format(useOffset=False, style="plain")
    ax.grid(color=GRID, linewidth=0.6)
    ax.set_axisbelow(True)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set(size=TEXT, color=INK)


def _value_label(value: xr.DataArray) -> str:
    if value.dtype.kind == "M":
        return month_label(value.values)
    if value.dtype.kind not in "fiu":
        return str(value.values)
    if value.name == "depth":
        return f"{np.round(value.item(), 0 if value >= 10 else 1):g} m"
    return f"{value.item():g} {spoken_units(value)}".strip()


def _degrees(value: float, name: str) -> str:
    value = round(wrap_longitude(value) if name == "lon" else value, 6)
    hemisphere = ("NS" if name == "lat" else "EW")[int(value < 0)] if value % 180 else ""
    return f"{abs(value):g}°{hemisphere}"
