"""The possible futures in which a forecast thermocline is sought.

A model's draws have the right spread but not always a real shape: Gaussian noise about a mean
profile can make a layer in a month that never has one. So up to half of the futures replay a past
year instead, as the mean forecast plus that year's anomaly in the same calendar month. Where the
model knows nothing, those are the real profiles.
"""

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers
from sonocline.models.forecasts import bounds
from sonocline.stratification.ensemble import search_batch
from sonocline.stratification.thermocline import Definition

# No past year makes up more than this share of the futures, or a short record would narrow them.
YEAR_SHARE = 0.05


def layers_of_futures(
    history: xr.DataArray,
    mean: Floats,
    spread: Floats,
    error: xr.Dataset,
    *,
    origins: Integers,
    depth: Floats,
    rule: Definition,
    count: int,
    seed: int,
) -> Floats:
    """The main layer's `FIELDS` in `count` futures, on (field, future, origin, lead, station).

    The first four arguments are those of a `Finish`. Only years before the first origin are used.
    """
    years = origins.min() // 12
    replays = min(count // 2, int(YEAR_SHARE * count * years))
    draws = bounds(history, mean, spread, error, origins, 0.9, count - replays, seed).draws
    found = search_batch(draws.values, depth, rule)
    if not replays:
        return found
    years = min(years, replays)
    past = history.values[origins.min() - 12 * years : origins.min()]
    months = (origins[:, None] - origins.min() + np.arange(mean.shape[1])) % 12
    replayed = search_batch(mean + _anomalies(past, months, spread), depth, rule)
    return np.concatenate([found, replayed[:, -1 - np.arange(replays) % years]], axis=1)


def _anomalies(past: Floats, months: Integers, spread: Floats) -> Floats:
    """Each whole year's anomaly in the `months`, no larger than the forecast's `spread`.

    A column is scaled as one, so that it keeps its shape. The result is on (year, *spread.shape).
    """
    past = past.reshape(-1, 12, *past.shape[1:])
    seen = np.isfinite(past).sum(axis=0, dtype=np.float32).clip(1)
    anomaly = past - np.nansum(past, axis=0) / seen
    variance = (np.nansum(anomaly**2, axis=0) / seen)[months]
    left = np.nansum(spread**2 * (variance > 0), axis=2, keepdims=True)
    whole = variance.sum(axis=2, keepdims=True)
    return anomaly[:, months] * np.sqrt(np.minimum(left / np.where(whole > 0, whole, 1), 1))
