"""Score a model's thermocline over rolling origins: is there one, and how deep is it?"""

from functools import partial

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers
from sonocline.io.computing import compute, is_lazy
from sonocline.models.fitted import FittedModel
from sonocline.models.seasonal import calendar_months, target_months
from sonocline.models.steps import verifying
from sonocline.stratification.ensemble import LIKELY, consensus, search_batch
from sonocline.stratification.futures import layers_of_futures
from sonocline.stratification.gradient import CORE, COUNT
from sonocline.stratification.thermocline import Definition, definition

DRAWS = 50


def thermocline_scores(
    fitted: FittedModel, history: xr.DataArray, origins: Integers, rule: Definition | None = None
) -> xr.Dataset:
    """Precision, recall, F1 and Brier score of presence, and the error of the core's depth.

    The forecast is that of `thermocline_forecast`. For climatology its futures are draws about the
    month's mean, and the month's real profiles before the first origin.

    All models are scored on the same cases. One that has a layer in none of its futures is given
    the usual depth for the month, and so cannot skip a hard case.

    Args:
        fitted: A model that has not seen `history` from the first origin on.
        history: One variable.
        origins: As for `FittedModel.hindcast`.
        rule: How layers are found. By default as `thermocline` does.
    """
    series = fitted.checked(history)[fitted.variables[0]]
    finish = partial(
        _tally,
        origins=origins,
        depth=series.depth.values,
        rule=rule or definition(series[: origins.min()]),
        seed=int(fitted.dataset.attrs["seed"]),
    )
    tally = fitted.evaluate(series, origins, finish, weight=DRAWS // 2).sum(series.dims[2:])
    tally = compute(tally, "Scoring the thermocline") if is_lazy(tally) else tally
    scores = {
        "precision": (tally.hits / tally.forecast, "Thermocline: precision", "1"),
        "recall": (tally.hits / tally.observed, "Thermocline: recall", "1"),
        "f1": (2 * tally.hits / (tally.forecast + tally.observed), "Thermocline: F1", "1"),
        "brier": (tally.brier / tally.cases, "Thermocline: Brier score", "1"),
        "depth_mae": (tally.miss / tally.depths, "Thermocline: mean absolute depth error (m)", "m"),
        "depth_rmse": (
            np.sqrt(tally.square / tally.depths),
            "Thermocline: RMS depth error (m)",
            "m",
        ),
    }
    return xr.Dataset(
        {
            k: ("lead", v.data, {"long_name": text, "units": u})
            for k, (v, text, u) in scores.items()
        },
        {"lead": np.arange(1, fitted.leads + 1, dtype=np.int32)},
    )


def _tally(
    history: xr.DataArray,
    mean: Floats,
    spread: Floats,
    error: xr.Dataset,
    origins: Integers,
    depth: Floats,
    rule: Definition,
    seed: int,
) -> xr.Dataset:
    """Sums over the origins, on (lead, station)."""
    leads, found = mean.shape[1], search_batch(history.values, depth, rule)
    usual = _climatology(found[:, : origins.min()], calendar_months(history)[: origins.min()], rule)
    usual_chance, usual_core = usual[:, target_months(history, origins, leads)]
    futures = layers_of_futures(
        history,
        mean,
        spread,
        error,
        origins=origins,
        depth=depth,
        rule=rule,
        count=DRAWS,
        seed=seed,
    )
    forecast = consensus(futures, rule)
    chance = np.nan_to_num(forecast["probability"])
    core = np.where(np.isnan(forecast["core_depth"]), usual_core, forecast["core_depth"])
    true_core = verifying(found[CORE], origins, leads)
    cases = np.isfinite(verifying(found[COUNT], origins, leads) + usual_chance)
    observed, expected = cases & np.isfinite(true_core), cases & (chance >= LIKELY)
    depths = observed & np.isfinite(usual_core)
    miss = np.where(depths, np.abs(core - true_core), 0)
    terms = {
        "cases": cases,
        "observed": observed,
        "forecast": expected,
        "hits": observed & expected,
        "brier": np.where(cases, (chance - observed) ** 2, 0),
        "depths": depths,
        "miss": miss,
        "square": miss**2,
    }
    return xr.Dataset({k: (("lead", "station"), v.sum(0, dtype=float)) for k, v in terms.items()})


def _climatology(found: Floats, months: Integers, rule: Definition) -> Floats:
    """The frequency of a layer and its median depth, on (2, calendar month, station).

    A calendar month that cannot tell gets the figure of the whole year.
    """

    def figures(members: Floats) -> Floats:
        summary = consensus(members, rule)
        return np.stack([summary["probability"], summary["core_depth"]])

    monthly = np.stack([figures(found[:, months == month]) for month in range(12)], axis=1)
    return np.where(np.isnan(monthly), figures(found)[:, None], monthly)
