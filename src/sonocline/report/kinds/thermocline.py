"""The report of a thermocline: through time, cast by cast, or as maps with its edge."""

from math import prod

import numpy as np
import xarray as xr

from sonocline.report import sampling
from sonocline.report.content import Plate, Report, month_name, sift, summary_of
from sonocline.report.kinds import thermocline_bars, thermocline_maps
from sonocline.stratification.boundary import covered, with_extent

MOST_BARS, MOST_LINES = 1500, 6
_LAYER = ["present", "observed", "top", "bottom", "core_depth", "strength", "thickness"]
_OPTIONAL = ["main", "probability", "core_depth_lower", "core_depth_upper", "mixed_layer_depth"]
# The summary's sentences that give further figures. Any other is taken to bear on trust.
_DETAILS = r"^(Its boundary|The linear trend)"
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
        drawn, steps = thermocline_bars.profiles(shown, _main(shown), cline), []

    first, *rest = summary_of(result) or [""]
    details, trust = sift(rest, _DETAILS)
    # The summary of a lazy result holds no figures.
    answer = str(first) if first and not str(first).startswith("Maps") else _answer(shown, cline)
    return Report(
        title=f"Forecast of the {cline}" if "probability" in result else cline.capitalize(),
        answer=answer,
        trust=[*(trust or [_method(result)]), _RESOLUTION],
        plates=drawn,
        steps=steps,
        details=details,
        left_out=sampling.caveats(layers.observed, shown.observed),
        opening=_opening(shown) if steps else 0,
    )


def _answer(shown: xr.Dataset, cline: str) -> str:
    main = _main(shown)
    found, judged = int(main.present.sum()), int(main.observed.sum())
    verb = "forecast" if "probability" in shown else "found"
    if not found:
        return f"No {cline} is {verb}" + f" in the {judged:,} profiles shown" * (judged > 1) + "."
    top, bottom, core = (float(main[name].median()) for name in ("top", "bottom", "core_depth"))
    share = f"in {found / judged:.0%} of the {judged:,} profiles shown; the median one lies "
    return (
        f"A {cline} is {verb} {share * (judged > 1)}from {top:.0f} to {bottom:.0f} m, "
        f"with its core at {core:.0f} m."
    )


def _method(result: xr.Dataset) -> str:
    told = (name for name in ("method", "threshold", "isotherm") if name in result.attrs)
    return f"It was sought with {', '.join(f'{name} {result.attrs[name]}' for name in told)}."


def _opening(shown: xr.Dataset) -> int:
    """The first month with at least the usual extent, so that a print does not show empty maps."""
    extent = shown.present.sum(sampling.places(shown.present)).values
    return int(np.argmax(extent >= max(np.median(extent), 1)))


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
    core = main.core_depth
    by_station = space == ["station"] and main.sizes["station"] <= MOST_LINES
    core = core if by_station else core.mean(space)
    series = overall.assign(core=core)
    shown, whole, series = sampling.computed(
        shown=main.isel(time=sampling.steps_for(main.sizes["time"], main.observed)),
        whole=whole,
        series=series if dated else xr.Dataset(),
    )
    located = sampling.is_located(shown)
    drawn = thermocline_maps.maps(shown, cline) if located else {}
    if shown.sizes["time"] > 1 and series.core.notnull().any():
        drawn |= {"frequency": thermocline_maps.frequency(whole.share, cline)} if located else {}
        drawn |= thermocline_maps.edges(shown) if sampling.is_grid(shown) else {}
        drawn |= thermocline_maps.extent(series, shown.time)
    steps = [month_name(time) for time in shown.time.values] if dated else []
    return shown, drawn or thermocline_bars.profiles(shown, _main(shown), cline), steps
