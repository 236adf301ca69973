"""The slow steps of paper 3: a forecast four years ahead, and the refinement of one month."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import xarray as xr

from sonocline.experiments.jobs import Job, fingerprint
from sonocline.experiments.places import nearest
from sonocline.experiments.trials import fit_seconds, identity, is_ours, resuming
from sonocline.io.computing import compute
from sonocline.models.base import Model
from sonocline.models.baselines import Climatology
from sonocline.models.fitted import fit
from sonocline.stratification.boundary import is_map, with_extent
from sonocline.stratification.refinement import refine
from sonocline.stratification.thermocline import Definition
from sonocline.workflows.thermocline import thermocline_forecast

LEADS = 48
DRAWS = 50
METRES = 5
# CPU time on a core of an AMD EPYC.
SECONDS_A_DRAWN_VALUE, SECONDS_A_FINE_CELL, SECONDS_TO_TUNE = 3e-8, 3e-8, 1.0


def outlook(label: str, model: Model, training: xr.DataArray, rule: Definition, seed: int) -> Job:
    """The job returns the mean `temperature`, and the `probability` of a thermocline."""

    def run(folder: Path) -> xr.Dataset:
        fitted = fit(training, resuming(model, folder), leads=LEADS, seed=seed)
        mean = fitted.predict(training).temperature.drop_vars("lead")
        if type(model) is Climatology:  # the training years themselves, and not draws
            past = rule.main_layer(training)
            usual = past.present.where(past.observed).groupby("time.month").mean()
            probability = usual.sel(month=mean.time.dt.month).drop_vars("month")
        else:
            terms = {"threshold": rule.attrs["threshold"], "draws": DRAWS}
            probability = thermocline_forecast(training, model=fitted, **terms).probability
        return xr.Dataset({"temperature": mean, "probability": probability})

    def seconds() -> float:
        drawing = training[0].size * LEADS * DRAWS * SECONDS_A_DRAWN_VALUE
        return fit_seconds(model, training, LEADS) + drawing

    key = fingerprint(training, "outlook", identity(model), rule.attrs, seed)
    return Job(label, key, run, seconds, lasting=is_ours(model))


def refinement(
    label: str,
    month: Callable[[], xr.DataArray],
    *,
    like: xr.DataArray,
    origin: str,
    rule: Definition,
    degrees: float,
    place: dict[str, float],
    lasting: bool = True,
) -> Job:
    """Refine the field that `month` returns, which is on the grid of `like`.

    `origin` names that field among all others. The job returns the thermocline of the fine field,
    its `profile` at `place`, and of a grid's `temperature` the surface alone.
    """
    key = fingerprint(like, "refinement", origin, rule.attrs, degrees, place)
    cells = float(like.depth[-1]) / METRES
    for dim in ("lat", "lon") if is_map(like.to_dataset()) else ():
        cells *= float(like[dim][-1] - like[dim][0]) / degrees
    run = partial(_refined, label, month, rule, degrees, place)
    return Job(label, key, run, lambda: SECONDS_TO_TUNE + cells * SECONDS_A_FINE_CELL, lasting)


def _refined(
    label: str,
    month: Callable[[], xr.DataArray],
    rule: Definition,
    degrees: float,
    place: dict[str, float],
    folder: Path,
) -> xr.Dataset:
    fine = refine(month(), degrees=degrees, metres=METRES)
    found = rule.main_layer(fine)[
        ["present", "observed", "top", "bottom", "thickness", "core_depth"]
    ]
    profile = nearest(fine, place).reset_coords(drop=True)
    kept = fine.isel(depth=0, drop=True) if is_map(found) else fine
    found = compute(found.assign(temperature=kept, profile=profile), label)
    return with_extent(found) if is_map(found) else found
