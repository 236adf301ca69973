"""The report of a thermocline: through time, cast by cast, or as maps with its edge."""

from math import prod

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from sonocline.report import lines, plates, sampling, style
from sonocline.report.content import Plate, Report, month_name, sift, summary_of
from sonocline.stratification.boundary import covered, with_extent

MOST_BARS, MOST_EDGES = 1500, 4
_LAYER = ["present", "observed", "top", "bottom", "core_depth", "strength", "thickness"]
_OPTIONAL = ["main", "probability", "core_depth_lower", "core_depth_upper", "mixed_layer_depth"]
_TRUST = r"^(Method|It is sought|The history can)"
_RESOLUTION = (
    "A layer's depths are no finer than the levels of the data, and a mean over a month or a "
    "cell has weaker gradients than one cast."
)


def report(result: xr.Dataset) -> Report:
    """What `thermocline`, `lateral_boundary` or `thermocline_forecast` returned, as a report."""
    if sampling.is_grid(result) and "area" not in result:
        result = with_extent(result)
    if "time" in result.coords and not result.time.ndim and result.time.notnull():
        result = result.expand_dims("time")
    cline = str(result.attrs.get("cline", "thermocline"))
    layers = result[_LAYER + [name for name in _OPTIONAL if name in result]]
    space = sampling.places(layers.observed)
    many = prod(result.sizes[dim] for dim in space) > 1 and "cast" not in result.dims
    if many and (sampling.is_located(result) or "time" in result.dims):
        shown, drawn, steps = _region(layers, result, cline)
    else:
        (shown,) = sampling.computed(
            shown=sampling.thinned(layers, layers.observed.dims, MOST_BARS)
        )
        drawn, steps = _profiles(shown, cline), []

    first, *rest = summary_of(result) or [""]
    trust, details = sift(rest, _TRUST)
    # The summary of a lazy result holds no figures, and that of a slice is of the whole.
    answer = str(first) if first and not str(first).startswith("Maps") else _answer(shown, cline)
    return Report(
        title=f"Forecast of the {cline}" if "probability" in result else cline.capitalize(),
        answer=answer,
        trust=[*(trust or [f"Method: {result.attrs.get('method', 'unknown')}."]), _RESOLUTION],
        plates=drawn,
        steps=steps,
        details=[*details, *sampling.caveats(layers.observed, shown.observed)],
    )


def _answer(shown: xr.Dataset, cline: str) -> str:
    main = _main(shown)
    found, judged = int(main.present.sum()), int(main.observed.sum())
    verb = "forecast" if "probability" in shown else "found"
    if not found:
        return f"No {cline} is {verb} in what is shown."
    top, bottom, core = (float(main[name].median()) for name in ("top", "bottom", "core_depth"))
    share = f"in {found / judged:.0%} of the {judged:,} profiles shown; the median one lies "
    return (
        f"A {cline} is {verb} {share * (judged > 1)}from {top:.0f} to {bottom:.0f} m, "
        f"with its core at {core:.0f} m."
    )


def _main(layers: xr.Dataset) -> xr.Dataset:
    """The main layer of each column, if all layers were kept."""
    if "layer" not in layers.dims:
        return layers
    stacked = [name for name, variable in layers.items() if "layer" in variable.dims]
    main = layers[stacked].astype(float).where(layers.main).max("layer", keep_attrs=True)
    return layers.drop_dims("layer").assign(main.data_vars).assign(present=covered(layers.present))


def _region(
    layers: xr.Dataset, result: xr.Dataset, cline: str
) -> tuple[xr.Dataset, dict[str, Plate], list[str]]:
    """What is shown of a grid or of stations, its plates, and the names of its months."""
    dated, space = "time" in layers.dims, sampling.places(layers.observed)
    main = _main(sampling.for_maps(layers, space))
    main = (main if dated else main.expand_dims("time")).transpose("time", ...)
    judged = main.observed.sum("time")
    overall = xr.Dataset({name: result[name] for name in ("area", "volume") if name in result})
    whole = xr.Dataset({"share": main.present.sum("time") / judged.where(judged > 0)})
    series = overall.assign(seen=layers.observed.any(space), core=main.core_depth.mean(space))
    shown, whole, series = sampling.computed(
        shown=main.isel(time=sampling.steps_for(main.sizes["time"], main.observed)),
        whole=whole,
        series=series if dated else xr.Dataset(),
    )
    located = sampling.is_located(shown)
    drawn = _maps(shown, cline) if located else {}
    if shown.sizes["time"] > 1:
        drawn |= {"edges": _edges(shown, whole.share, cline)} if located else {}
        drawn |= _extent(series.where(series.seen), shown.time)
    steps = [month_name(time) for time in shown.time.values] if dated else []
    return shown, drawn or _profiles(shown, cline), steps


def _maps(shown: xr.Dataset, cline: str) -> dict[str, Plate]:
    inside = shown.present.where(shown.observed) if sampling.is_grid(shown) else None
    titles = {
        "probability": f"Chance of a {cline}",
        "core_depth": "Depth of the core",
        "strength": "Strength",
        "thickness": "Thickness",
        "mixed_layer_depth": "Mixed layer depth",
    }
    drawn = {}
    for name in (name for name in titles if name in shown):
        field = plates.named(shown[name], name, name.replace("_", " "), shown[name])
        limits = (0, 1) if name == "probability" else None
        edged = inside is not None and not drawn
        figure, draw = plates.moving_map(field, limits=limits, inside=inside if edged else None)
        caption = f"A black line is the {cline}'s edge. " * edged
        caption += "Grey is no layer, or no data." * (name == "core_depth")
        drawn[f"{name}_map"] = Plate(titles[name], figure, caption, draw)
    return drawn


def _edges(shown: xr.Dataset, share: xr.DataArray, cline: str) -> Plate:
    share = (100 * share).rename("share").assign_attrs(long_name="months with a layer", units="%")
    figure, draw = plates.moving_map(share.expand_dims("time"), limits=(0, 100))
    for artist in draw(0):
        artist.set_alpha(0.55 if sampling.is_grid(shown) else 1)
    ax, count = figure.axes[0], shown.sizes["time"]
    if sampling.is_grid(shown):
        # Over several years, the same calendar month: else the seasons would hide the change.
        same = np.flatnonzero(shown.time.dt.month == shown.time.dt.month[0])
        months = same if len(same) > 2 else np.arange(min(count, 12))
        months = months[:: -(-len(months) // MOST_EDGES)]
        for month, colour in zip(months, (*style.COLOURS[1::2], style.INK)[-5:], strict=False):
            at = shown.isel(time=month)
            if plates.edge_of(ax, at.present.where(at.observed), colour):
                ax.plot([], [], color=colour, label=month_name(at.time.values))
    edged = bool(ax.lines)
    title = "The edge through time" if edged else f"How often there is a {cline}"
    return Plate(title, plates.small(figure, figure.get_figheight() + 0.3 * edged))


def _extent(series: xr.Dataset, steps: xr.DataArray) -> dict[str, Plate]:
    drawn = {}
    for name in (name for name in ("area", "volume") if name in series):
        power = min(int(np.log10(np.nanmax([series[name].max(), 1]))) // 3, 2)
        units = ("", "thousand ", "million ")[power] + ("km²" if name == "area" else "km³")
        scaled = (series[name] / 1000**power).assign_attrs(long_name=name, units=units)
        figure = plates.small(lines.series(scaled, "time"), 2.7)
        title = f"{name.capitalize()} inside the edge"
        drawn[name] = Plate(title, figure, "", plates.cursor(figure, steps), dated=False)
    core = series.core.assign_attrs(long_name="core depth", units="m")
    figure = plates.small(lines.series(core, "time"), 2.7)
    figure.axes[0].invert_yaxis()
    draw = plates.cursor(figure, steps)
    return drawn | {"core_depth": Plate("Mean depth of the core", figure, "", draw, dated=False)}


def _profiles(layers: xr.Dataset, cline: str) -> dict[str, Plate]:
    """A record, casts or one profile: a bar for each layer, and the main one's strength."""
    layers = _in_a_row(layers)
    main, (x,) = _main(layers), layers.observed.dims
    caption = "A bar spans a layer, and its dot is the core."
    drawn = {"layers": Plate(f"Depth of the {cline}", _bars(layers, main), caption)}
    if layers.sizes[x] == 1:
        return drawn
    for name, title in (("strength", "Strength"), ("probability", f"Chance of a {cline}")):
        if name in main:
            figure = lines.series(plates.named(main[name], name, name, main[name]), str(x))
            ax = figure.axes[0]
            ax.lines[0].set(marker="o", ms=3 if layers.sizes[x] < 60 else 1.8, lw=0.7)
            ax.set_ylim(0, 1.05 if name == "probability" else None)
            drawn[name] = Plate(title, plates.small(figure))
    return drawn


def _in_a_row(layers: xr.Dataset) -> xr.Dataset:
    """The profiles along one dimension: `time` if each has its own, else their number."""
    dims = layers.observed.dims
    row = layers.stack(profile=dims, create_index=False) if dims else layers.expand_dims("profile")
    if (
        "time" in row.coords
        and row.time.size > 1
        and row.time.to_series().dropna().nunique() == row.time.size
    ):
        return row.swap_dims(profile="time").sortby("time")
    return row.assign_coords(profile=np.arange(1, row.sizes["profile"] + 1))


def _bars(layers: xr.Dataset, main: xr.Dataset) -> Figure:
    (x,) = main.observed.dims
    core = plates.named(main.core_depth, "depth", "depth", main.core_depth)
    ends = [main[name] for name in ("core_depth_lower", "core_depth_upper") if name in main]
    figure = lines.series(core, str(x))
    ax, count = figure.axes[0], main.sizes[x]
    width = float(np.clip(170 / count, 0.6, 14))
    ax.lines[0].set(
        ls="", marker="o", ms=np.clip(width, 1.8, 4.5), mew=0, color=style.INK, zorder=3
    )
    at, top, bottom = (v.values.ravel() for v in xr.broadcast(layers[x], layers.top, layers.bottom))
    seen = np.isfinite(top)
    ax.vlines(at[seen], top[seen], bottom[seen], style.COLOURS[0], lw=width, alpha=0.4)
    if ends:
        label = f"core, {100 * layers.attrs.get('level', 0.9):g}% interval"
        ax.vlines(main[x].values, ends[0].values, ends[1].values, style.INK, lw=0.9, label=label)
    if "mixed_layer_depth" in main:
        look = {"color": style.COLOURS[1], "lw": 0.9, "marker": "_", "ms": width}
        ax.plot(main[x].values, main.mixed_layer_depth.values, label="mixed layer", **look)
    if count == 1:
        ax.set(xticks=[], xlabel="")
    ax.set_ylim(max(*ax.get_ylim(), 10), 0)
    return plates.small(figure)
