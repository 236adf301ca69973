"""The thermocline as it was observed, and as it is forecast."""

from functools import partial
from os import PathLike
from typing import Any

import numpy as np
import xarray as xr

from sonocline.conventions import (
    Labelled,
    month_label,
    month_number,
    month_start,
    parse_month,
)
from sonocline.errors import InputError
from sonocline.io.computing import compute, is_lazy
from sonocline.io.reader import holds_casts, read, read_casts
from sonocline.io.sources import Source, find_files
from sonocline.models.base import Model
from sonocline.models.checks import require_level, require_whole
from sonocline.models.fitted import MOST_DRAWS, FittedModel
from sonocline.stratification import refinement
from sonocline.stratification.boundary import is_map, with_extent
from sonocline.stratification.ensemble import LIKELY, consensus
from sonocline.stratification.futures import layers_of_futures
from sonocline.stratification.mixed_layer import mixed_layer_depth
from sonocline.stratification.thermocline import SCORED, Definition, definition, thermocline
from sonocline.stratification.variables import select
from sonocline.workflows.forecast import fitted_model, load_if_file
from sonocline.workflows.thermocline_summary import summarise

# The spacing in depth that goes with a refinement in latitude and longitude, unless one is given.
METRES = 5.0
# A lazy result up to this size is computed at once, so that its summary can give figures.
IN_MEMORY_BYTES = 200e6


def read_profiles(source: Source, **options: Any) -> xr.Dataset:
    """What `read_casts` gives for observations, and `read` for anything else."""
    return (read_casts if holds_casts(find_files(source)) else read)(source, **options)


def observed_thermocline(
    data: xr.DataArray | xr.Dataset,
    *,
    time: object = None,
    variable: str | None = None,
    refine: float | None = None,
    metres: float | None = None,
    interpolation: str = "svr",
    mixed_layer: str | None = None,
    **options: Any,
) -> xr.Dataset:
    """`thermocline` as the command gives it: for chosen months, refined, and with a summary.

    Args:
        data: A history or casts.
        time: A month, a year, or a range such as "2016-01:2016-12". By default all.
        variable: As for `thermocline`.
        refine: First refine to this many degrees, and to `metres`.
        metres: First refine to this spacing in depth; 5 m if only `refine` is given.
        interpolation: The method of `refine`.
        mixed_layer: Add `mixed_layer_depth` on the data's own levels: "temperature" or "density".
        **options: Those of `thermocline`.

    Returns:
        What `thermocline` returns. A map also has the `area` and `volume` inside its boundary.
    """
    data = data if time is None else _during(data, str(time))
    values = select(data, variable)
    if refine is not None or metres is not None:
        metres = METRES if metres is None else metres
        values = refinement.refine(values, degrees=refine, metres=metres, method=interpolation)
    result = thermocline(values, **options)
    result.attrs |= {k: v for k, v in values.attrs.items() if k == "refinement" or "left_out" in k}
    if mixed_layer:
        depth = mixed_layer_depth(data, method=mixed_layer)
        result["mixed_layer_depth"] = _on_finer_map(depth, refine)
    return _finished(result)


def thermocline_forecast(
    data: xr.DataArray | xr.Dataset,
    *,
    months: int | None = None,
    model: str | PathLike[str] | Model | FittedModel = "auto",
    variable: str | None = None,
    method: str = "gradient",
    threshold: float | None = None,
    isotherm: float | None = None,
    score: tuple[str, ...] = SCORED,
    refine: float | None = None,
    draws: int = 100,
    level: float = 0.9,
    seed: int = 0,
    **settings: Any,
) -> xr.Dataset:
    """Forecast the main thermocline, by finding it in each of many possible futures.

    Args:
        data: A monthly history.
        months: How many months ahead: 12 by default, or all that a fitted model has.
        model: A name or a `Model` to fit; or a model file or `FittedModel`, used as it is.
        variable: As for `thermocline`.
        method: As for `thermocline`.
        threshold: As for `thermocline`.
        isotherm: As for `thermocline`.
        score: As for `thermocline`. The entropy weights come from the history.
        refine: Interpolate the maps linearly to this many degrees, for a finer boundary.
        draws: How many futures to search. Up to half replay past years' anomalies about the
            model's forecast, and the rest are its draws.
        level: The share of the draws that `core_depth_lower` and `core_depth_upper` enclose.
        seed: As for `fit`.
        **settings: The model's own settings.

    Returns:
        The `probability` of a layer, and `present` where that is a half or more. There, the other
        variables of `thermocline` are medians over the draws that have a layer. A map also has the
        `area` and `volume` inside its boundary.
    """
    require_level(level)
    require_whole(draws, "the number of draws", 1, MOST_DRAWS)
    model = load_if_file(model)
    if isinstance(model, FittedModel) and "temperature" not in model.variables:
        variable = variable or model.variables[0]
    values = select(data, variable)
    rule = definition(values, method=method, threshold=threshold, isotherm=isotherm, score=score)
    fitted = fitted_model(values, model, months=months, seed=seed, **settings)
    (series,) = fitted.checked(values).values()
    attrs = fitted.dataset.attrs
    origins = np.array([len(series)])
    finish = partial(
        _search_futures,
        origins=origins,
        rule=rule,
        depth=series.depth.values,
        count=draws,
        level=level,
        seed=int(attrs["seed"]),
    )
    figures = fitted.evaluate(series, origins, finish, weight=draws)
    figures = figures.isel(lead=slice(months)).rename(lead="time")
    last = series.time.values[-1]
    future = month_start(month_number(last) + np.arange(1, figures.sizes["time"] + 1))
    figures = figures.assign_coords(
        series[0, 0].drop_vars(["time", "depth", "pressure"], errors="ignore").coords
    )
    figures = figures.assign_coords(time=future)
    if refine is not None:
        figures = _on_finer_map(
            compute(figures, "Forecasting") if is_lazy(figures) else figures, refine
        )
    result = _likely_layer(figures, rule, series)
    result.attrs |= {key: attrs[key] for key in ("model", "seed", "simulated") if key in attrs}
    result.attrs |= {"draws": draws, "level": level, "last_observed": month_label(last)}
    return _finished(result.assign_attrs(validated_leads=fitted.validated_leads))


def _search_futures(*batch: Any, rule: Definition, level: float, **options: Any) -> xr.Dataset:
    figures = consensus(layers_of_futures(*batch, rule=rule, **options)[:, :, 0], rule, level)
    return xr.Dataset({name: (("lead", "station"), values) for name, values in figures.items()})


def _likely_layer(figures: xr.Dataset, rule: Definition, series: xr.DataArray) -> xr.Dataset:
    present = (figures.probability >= LIKELY) & figures.core_depth.notnull()
    layer = figures.drop_vars(["probability", "inverted"]).where(present)
    variables = {"probability": figures.probability, "present": present, **layer.data_vars}
    variables["thickness"] = layer.bottom - layer.top
    variables["inversion"] = present & (figures.inverted > 0.5)
    variables["observed"] = figures.probability.notnull()
    return rule.labelled(variables, series)


def _on_finer_map(data: Labelled, degrees: float | None) -> Labelled:
    if degrees is None or not is_map(data):
        return data
    return refinement.refine(data, degrees=degrees, method="linear")


def _finished(result: xr.Dataset) -> xr.Dataset:
    if is_lazy(result) and result.nbytes <= IN_MEMORY_BYTES:
        result = compute(result, f"Finding the {result.cline}")
    result = with_extent(result) if is_map(result) else result
    return result.assign_attrs(summary=summarise(result))


def _during(data: xr.DataArray | xr.Dataset, time: str) -> xr.DataArray | xr.Dataset:
    """The months, or the casts, of a month or a range of months."""
    first, *_, last = 2 * [part.strip() for part in time.split(":", 1)]
    start, end = (month_number(parse_month(text)) for text in (first, last))
    end = end + 11 * (len(last) == 4)  # a year alone runs to its December
    where = data.attrs.get("source", "the data")
    if "time" not in data.coords or data.time.isnull().all():
        raise InputError(f"{where} has no dates: leave the time out")
    dated = data if data.time.ndim else data.expand_dims("time")
    number = month_number(dated.time.values)
    chosen = np.flatnonzero((start <= number) & (number <= end))
    if not len(chosen):
        span = " to ".join(map(month_label, (data.time.min().values, data.time.max().values)))
        raise InputError(f"{where} has nothing in {time}: choose from {span}")
    return dated.isel({dated.time.dims[0]: chosen})
