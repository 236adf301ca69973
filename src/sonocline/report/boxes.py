"""Box plots."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from sonocline.report import style


def boxes(data: xr.DataArray, by: str, *, title: str = "") -> Figure:
    """One box for each label of `by`, over the other dimensions, with every value as a dot.

    A box spans the quartiles. Its line is the median, and its diamond the mean.
    """
    groups = {name: g.values[np.isfinite(g.values)] for name, g in style.split(data, by).items()}
    figure, [(ax, _)] = style.layout(data, title=title, size=(5.6, 0.42 * len(groups) + 0.4))
    for row, (name, look) in enumerate(style.line_styles(groups).items()):
        values, line = groups[name], {"color": look["color"]}
        ax.boxplot(
            values,
            positions=[row],
            widths=0.6,
            orientation="horizontal",
            patch_artist=True,
            showfliers=False,
            showmeans=True,
            boxprops={"facecolor": (look["color"], 0.2), "edgecolor": look["color"]},
            medianprops=line | {"linewidth": 1.6},
            whiskerprops=line,
            capprops=line,
            meanprops={"marker": "D", "mfc": "white", "mec": style.INK, "ms": 4.5, "zorder": 4},
        )
        ax.scatter(values, row + np.linspace(-0.2, 0.2, len(values)), 7, alpha=0.6, lw=0, **line)
    ax.set_yticks(range(len(groups)), [style.plain(name) for name in groups])
    ax.set(xlabel=style.label(data), ylim=(len(groups) - 0.5, -0.5))
    ax.grid(False, axis="y")
    return figure
