"""Depth against time, or against distance, in colour."""

from matplotlib.figure import Figure

from sonocline.report import colours, style


def sections(panels: style.Panels, *, title: str = "", shared: bool = True) -> Figure:
    """Arrays on `depth` and one more dimension, one above another. Gaps are grey.

    If `shared`, panels of the same name have one colour scale.
    """
    figure, drawn = style.layout(panels, title=title, size=(7.0, 2.2), columns=1, sharex=True)
    for (ax, data), scale in zip(drawn, colours.scales(drawn, shared), strict=True):
        data = data.transpose("depth", ...)
        across = data[data.dims[1]]
        ax.set_facecolor(style.NO_DATA)
        ax.grid(False)
        ax.pcolormesh(
            across.values,
            data.depth.values,
            data.values,
            shading="nearest",
            rasterized=True,
            **colours.keywords(scale),
        )
        ax.set_ylim(top=max(ax.get_ylim()), bottom=max(0, min(ax.get_ylim())))
        style.along(ax, "y", data.depth)
        style.along(ax, "x", across)
        ax.label_outer()
    return figure
