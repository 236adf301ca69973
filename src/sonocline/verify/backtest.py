"""`backtest`: fit once on the early years, then forecast from every later month."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers, month_label, parse_month, with_attributes
from sonocline.errors import InputError
from sonocline.limits import require_memory
from sonocline.models.base import Model
from sonocline.models.baselines import BASELINES, Damped
from sonocline.models.checks import require_level
from sonocline.models.fitted import FittedModel, fit
from sonocline.models.forecasts import LEAD_ATTRIBUTES
from sonocline.models.history import FEWEST_MONTHS, as_history, origin_of, pick, provenance
from sonocline.models.intervals import half_width
from sonocline.models.registry import MODELS, build, class_name, setting_names
from sonocline.models.seasonal import target_months
from sonocline.models.steps import require_region, verifying
from sonocline.models.tiles import cells_in_memory, in_tiles, settled
from sonocline.verify.metrics import DESCRIPTIONS, IN_UNITS, metrics, sums
from sonocline.verify.skill import CONFIDENCE, skill
from sonocline.verify.summary import summarise

# A cell is scored if it was observed in this share of the training months, or, in a sparse
# record, half as often as the best level of its column.
WELL_OBSERVED = 0.3
_SKILLS = {"climatology": "skill", "damped": "skill_damped"}
_ENDS = ("", "_lower", "_upper")


def backtest(
    data: xr.DataArray | xr.Dataset,
    models: str | Model | Sequence[str | Model] = "auto",
    *,
    test_from: object = None,
    leads: int = 12,
    level: float = 0.9,
    seed: int = 0,
    variable: str | None = None,
    thermocline: bool = False,
    cell_intervals: bool = True,
    **settings: Any,
) -> xr.Dataset:
    """Score models over rolling origins, always beside climatology and damped persistence.

    Each model is fitted once, on the months before `test_from`. It then forecasts from every
    later month, seeing only the history up to that month. All are scored on the same cells.

    Args:
        data: A monthly history.
        models: Names, or instances of `Model`.
        test_from: The first month that no fit sees, such as `"2019-01"`. By default the data's
            `test_from` attribute, or else the start of its last quarter.
        leads: How many months ahead to forecast.
        level: The share of outcomes that the intervals should hold.
        seed: As for `fit`.
        variable: Which variable of a Dataset to score; sound speed by default.
        thermocline: Also score the thermocline of the forecasts, of temperature by default.
        cell_intervals: Bootstrap each cell's skill too, which takes most of the time on a grid.
        **settings: Given to each model that has a setting of that name.

    Returns:
        `rmse`, `mae`, `bias`, `crps`, `acc`, `coverage`, `count`, and `skill` and `skill_damped`
        with `_lower` and `_upper`, on `(model, lead, depth, ...)`. Each also comes pooled over
        all cells, as `NAME_overall` on `(model, lead)`.
    """
    require_level(level)
    chosen = _named([models] if isinstance(models, str | Model) else models, settings)
    history = as_history(pick(data, variable, "temperature" if thermocline else "sound_speed"))
    start = first_test_month(history, test_from or _own_test_month(history, data.attrs))
    size = 160 * cells_in_memory(history) * leads * len(chosen)
    require_memory(size, what="the scores", mend="ask for fewer models, leads or cells")
    for model in chosen.values():
        require_region(model, history)
    (series,) = in_tiles(history).values()
    origins = np.arange(start, len(series))
    fitted = {name: fit(series[:start], m, leads=leads, seed=seed) for name, m in chosen.items()}
    finish = partial(_score_batch, origins=origins, level=level, bootstrap=cell_intervals)
    parts = [each.evaluate(series, origins, finish, weight=3) for each in fitted.values()]
    total = settled(xr.concat(parts, "model"), "Backtesting").assign_coords(model=list(fitted))

    scores = _scores(total, series)
    if thermocline:
        scores = scores.merge(_thermocline_scores(fitted, series, origins))
    scores.attrs = provenance(history) | {
        "kind": "backtest",
        "variable": str(series.name),
        "level": level,
        "seed": seed,
        "fitted_from": month_label(series.time.values[0]),
        "test_from": month_label(series.time.values[start]),
        "test_to": month_label(series.time.values[-1]),
    }
    if not scores.count_overall.any():
        raise InputError(
            f"{origin_of(history)} has nothing to score from {scores.test_from}: "
            "choose an earlier --test-from"
        )
    return scores.assign_attrs(summary=summarise(scores))


def first_test_month(history: xr.Dataset, test_from: object) -> int:
    """The number of training months."""
    time = history.indexes["time"]
    if len(time) <= FEWEST_MONTHS:
        raise InputError(
            f"{origin_of(history)} has {len(time)} months, too short a history to backtest: "
            f"give more than {FEWEST_MONTHS}"
        )
    if test_from is None:
        return max(FEWEST_MONTHS, len(time) - max(12, len(time) // 4))
    start = int(time.searchsorted(parse_month(test_from)))
    if not FEWEST_MONTHS <= start < len(time):
        raise InputError(
            f"{origin_of(history)} cannot be tested from {test_from}: choose a month from "
            f"{month_label(time[FEWEST_MONTHS])} to {month_label(time[-1])}"
        )
    return start


def _own_test_month(history: xr.Dataset, attrs: dict[Any, Any]) -> object:
    """The data's `test_from` attribute, unless they have since been cut so that it cannot serve."""
    if (month := attrs.get("test_from")) is None:
        return None
    time = history.indexes["time"]
    return month if FEWEST_MONTHS <= time.searchsorted(parse_month(month)) < len(time) else None


def _named(models: Sequence[str | Model], settings: dict[str, Any]) -> dict[str, Model]:
    """The models under distinct labels, followed by the baselines that are not among them."""
    built = [build(model, {}) for model in models]
    unused = settings.keys() - {key for model in built for key in setting_names(type(model))}
    if unused:
        raise InputError(f"none of these models has a setting {min(unused)!r}: leave it out")
    named: dict[str, Model] = {}
    for model in built:
        own = {key: settings[key] for key in setting_names(type(model)) if key in settings}
        name = class_name(type(model))
        label = stem = name if name in MODELS else type(model).__name__
        while label in named:
            label = f"{stem} ({len(named) + 1})"
        named[label] = build(model, own)
    return named | {name: build(name, {}) for name in BASELINES if name not in named}


def _score_batch(
    history: xr.DataArray,
    mean: Floats,
    spread: Floats,
    error: xr.Dataset,
    origins: Integers,
    level: float,
    bootstrap: bool,
) -> xr.Dataset:
    leads, training = mean.shape[1], history[: origins[0]]
    truth = verifying(history.values, origins, leads)
    share = (~np.isnan(training.values)).mean(0)
    scored = ~np.isnan(truth) & (share > np.minimum(WELL_OBSERVED, share.max(0) / 2))
    normal = error.normal.values[target_months(history, origins, leads)]
    damped = Damped().hindcast(Damped().fit(training, leads, 0), history, origins, leads)

    cell = ("lead", "depth", "station")
    total = sums(
        truth=truth,
        mean=mean,
        spread=spread,
        normal=normal,
        half_width=half_width(level),
        scored=scored,
    )
    result = xr.Dataset({name: (cell, values) for name, values in total.items()})
    ours, *references = (np.where(scored, f - truth, 0) ** 2 for f in (mean, normal, damped))
    skills = [skill(ours, theirs, bootstrap) for theirs in references]
    result["skill"] = (("reference", "end", *cell), skills)
    result["by_origin"] = (("origin", "lead", "station"), ours.sum(2))
    return result


def _scores(total: xr.Dataset, series: xr.DataArray) -> xr.Dataset:
    """Turn each cell's sums into its metrics, and into those of all cells together."""
    by_cell = metrics(total)
    space = series.dims[2:]
    pooled = total.drop_vars("skill").astype(float).sum(["depth", *space]).compute()
    overall = metrics(pooled)
    for reference, (baseline, name) in enumerate(_SKILLS.items()):
        theirs = pooled.by_origin.sel(model=baseline).values
        found = np.stack([skill(ours, theirs) for ours in pooled.by_origin.values], 1)
        for end, suffix in enumerate(_ENDS):
            by_cell[name + suffix] = total.skill.isel(reference=reference, end=end)
            overall[name + suffix] = (("model", "lead"), found[end])

    units = {"units": series.attrs["units"]} if "units" in series.attrs else {}
    scores = xr.Dataset(coords={k: c for k, c in series.coords.items() if "time" not in c.dims})
    for name in map(str, by_cell):
        stem = name.removesuffix("_lower").removesuffix("_upper")
        text = DESCRIPTIONS[stem]
        if stem != name:
            text += f", {name[-5:]} end of its {CONFIDENCE:.0%} confidence interval"
        unit = units if stem in IN_UNITS else {"units": "1"}
        scores[name] = by_cell[name].assign_attrs(unit, long_name=text)
        scores[f"{name}_overall"] = overall[name].assign_attrs(unit, long_name=f"{text}, all cells")
    lead = np.arange(1, total.sizes["lead"] + 1, dtype=np.int32)
    return with_attributes(scores.assign_coords(lead=("lead", lead, LEAD_ATTRIBUTES)))


def _thermocline_scores(
    fitted: dict[str, FittedModel], series: xr.DataArray, origins: Integers
) -> xr.Dataset:
    from sonocline.verify.thermocline import thermocline_scores

    scores = [thermocline_scores(model, series, origins) for model in fitted.values()]
    return xr.concat(scores, "model").assign_coords(model=list(fitted))
