"""`forecast`: fit a model, check it on held-back years, and forecast the months to come."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from sonocline.conventions import month_label, place_label, spoken_units
from sonocline.errors import InputError
from sonocline.io.atomic import check_target
from sonocline.io.computing import compute, is_lazy
from sonocline.models.base import Model
from sonocline.models.checks import require_level
from sonocline.models.fitted import FittedModel, fit
from sonocline.models.history import FEWEST_MONTHS, as_history, pick
from sonocline.models.registry import MODELS
from sonocline.models.storage import load
from sonocline.models.tiles import in_tiles, require_room
from sonocline.verify.backtest import backtest
from sonocline.verify.summary import SIMULATED, brief

# A large grid is checked on a fixed sample of this many columns, land included.
CHECKED_COLUMNS = 400
ACOUSTIC_DRAWS = 50


def forecast(
    data: xr.DataArray | xr.Dataset,
    *,
    model: str | PathLike[str] | Model | FittedModel = "auto",
    months: int | None = None,
    variable: str | Sequence[str] | None = None,
    level: float = 0.9,
    draws: int = 0,
    acoustics: bool = False,
    seed: int = 0,
    save_model: str | PathLike[str] | None = None,
    **settings: Any,
) -> xr.Dataset:
    """Forecast the months after `data`, and say how far the forecast can be trusted.

    Args:
        data: A monthly history, as `read` returns it.
        model: A name or a `Model` to fit; or a model file or `FittedModel`, used as it is.
        months: How many months ahead: 12 by default, or all that a fitted model has.
        variable: Which variables of a Dataset to forecast; sound speed by default.
        level: The share of outcomes that the interval should hold.
        draws: How many possible futures to draw.
        acoustics: Add the `acoustic_features` of the forecast, such as maps of the duct.
        seed: As for `fit`.
        save_model: Where to save the fitted model.
        **settings: The model's own settings.

    Returns:
        What `FittedModel.predict` returns, with `NAME_climatology` beside each variable, and
        a `summary` attribute that says how the model did against the baselines.
    """
    require_level(level)
    if save_model:
        check_target(save_model)
    model = load_if_file(model)
    if isinstance(model, FittedModel):
        variable = variable or model.variables
    history = as_history(pick(data, variable, "sound_speed"))
    drawn = draws or ACOUSTIC_DRAWS * acoustics
    if is_lazy(history):
        leads = months or (model.leads if isinstance(model, FittedModel) else 12)
        require_room(history, leads=leads, draws=drawn, kept=draws)
    fitted = fitted_model(history, model, months=months, seed=seed, **settings)
    if fitted is not model:
        fitted = _with_held_back_scores(fitted, history, level, seed)
    if save_model:
        fitted.save(save_model)
        if is_lazy(fitted.dataset):  # read it back, rather than fit a second time
            fitted = load(save_model, model=type(fitted.model))
    result = fitted.predict(history, level=level, draws=drawn).isel(time=slice(months))
    if acoustics:
        from sonocline.acoustics.features import acoustic_features

        features = acoustic_features(result).data_vars
        result = (result if draws else result.drop_dims("draw")).assign(features)
    for name in history:
        mean = result[name]
        normal = fitted.normal(str(name)).data[result.indexes["time"].month.to_numpy() - 1]
        described = {"long_name": f"{mean.long_name}, mean of the fitted years"}
        result[f"{name}_climatology"] = (mean.dims, normal, mean.attrs | described)
    return result.assign_attrs(summary=_summary(result, fitted, str(next(iter(history)))))


def fitted_model(
    history: xr.DataArray | xr.Dataset,
    model: str | PathLike[str] | Model | FittedModel,
    *,
    months: int | None = None,
    seed: int = 0,
    **settings: Any,
) -> FittedModel:
    """Fit `model` for `months`; or, if it is fitted or a model file, check that it reaches them."""
    model = load_if_file(model)
    if not isinstance(model, FittedModel):
        name = model if isinstance(model, Model) else str(model)
        return fit(history, name, leads=12 if months is None else months, seed=seed, **settings)
    if settings:
        raise InputError(f"a fitted model takes no setting {min(settings)!r}: leave it out")
    if months is not None and not 1 <= months <= model.leads:
        raise InputError(
            f"the model was fitted for 1 to {model.leads} months ahead, not {months}: fit it again"
        )
    return model


def load_if_file(
    model: str | PathLike[str] | Model | FittedModel,
) -> str | PathLike[str] | Model | FittedModel:
    """The fitted model in a model file; anything else as it is."""
    return load(model) if isinstance(model, str | PathLike) and _is_model_file(model) else model


def _is_model_file(model: str | PathLike[str]) -> bool:
    """Whether `--model` names a file, rather than a model or a class."""
    text = str(model)
    if isinstance(model, str) and text.lower() in MODELS:
        return False
    return Path(text).exists() or (":" not in text and any(mark in text for mark in "./\\"))


def _with_held_back_scores(
    fitted: FittedModel, history: xr.Dataset, level: float, seed: int
) -> FittedModel:
    """Backtest the model, and keep the outcome with it, so that a saved model can report it."""
    series = in_tiles(history)[fitted.variables[0]]
    if len(series) < FEWEST_MONTHS + 6:
        return fitted
    space, note = series.dims[2:], ""
    if fitted.model.columnwise and (columns := series[0, 0].size) > CHECKED_COLUMNS:
        chosen = np.sort(np.random.default_rng(0).choice(columns, CHECKED_COLUMNS, replace=False))
        where = np.unravel_index(chosen, series.shape[2:])
        series = series.isel(
            {d: xr.Variable("sample", i) for d, i in zip(space, where, strict=True)}
        )
        note = f"\n  (on a sample of {CHECKED_COLUMNS} of the {columns:,} columns)"
    if series.chunks:
        series = compute(series, "Sampling")
    try:
        series = series.assign_attrs(history.attrs)  # for `test_from`
        scores = backtest(
            series, fitted.model, leads=fitted.leads, level=level, seed=seed, cell_intervals=False
        )
    except InputError:  # the whole history could be fitted, but not its early part alone
        return fitted
    return FittedModel(fitted.model, fitted.dataset.assign_attrs(held_back=brief(scores) + note))


def _summary(result: xr.Dataset, fitted: FittedModel, name: str) -> str:
    mean = result[name]
    ends = {month_label(mean.time.values[index]): index for index in (0, -1)}
    names = " and ".join(result[n].long_name for n in fitted.variables if n in result)
    lines = [
        f"Forecast of {names} for {' to '.join(ends)}, {_where(mean)}, "
        f"by {result.model} from data up to {result.last_observed}."
    ]
    if not mean.chunks:
        half = (result[f"{name}_upper"] - mean).values
        widths = " and ".join(
            f"±{np.sqrt(np.nanmean(half[index] ** 2)):.2f} {spoken_units(mean)}".strip()
            + f" in {month}"
            for month, index in ends.items()
        )
        lines.append(f"The {100 * result.level:g}% interval is {widths} (RMS over all cells).")
    if len(mean) > fitted.validated_leads:
        lines.append(
            f"The history can check only {fitted.validated_leads} months ahead; "
            "beyond that the interval is widened by assumption."
        )
    unchecked = "The history is too short to hold years back, so the model could not be checked."
    lines.append(fitted.dataset.attrs.get("held_back", unchecked))
    return "\n".join([*lines, SIMULATED] if "simulated" in result.attrs else lines)


def _where(mean: xr.DataArray) -> str:
    depths = f"at {mean.sizes['depth']} depth{'s' * (mean.sizes['depth'] > 1)}"
    if mean.dims[2:] == ("station",):
        return f"{depths} at {mean.sizes['station']} station{'s' * (mean.sizes['station'] > 1)}"
    if mean.ndim > 2:
        return f"{depths} on " + " × ".join(f"{mean.sizes[d]} {d}" for d in mean.dims[2:])
    if "lat" in mean.coords and "lon" in mean.coords:
        return f"{depths} at {place_label(lat=float(mean.lat), lon=float(mean.lon))}"
    return depths
