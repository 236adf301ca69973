"""Tell which rows of a table make one cast."""

from functools import partial

import numpy as np
import pandas as pd

from sonocline.conventions import Floats, Integers
from sonocline.io.observations.casts import TIME, Casts, first_of_each
from sonocline.io.observations.downcast import vertical
from sonocline.io.observations.tables.cells import each_distinct

# Between rows with their own times, and no identifier, this ends a cast.
PAUSE = np.timedelta64(10, "m")
LONGEST_CAST = np.timedelta64(8, "h")
_PLACE_AND_TIME = ["time", "lat", "lon"]


def group_rows(keys: pd.DataFrame, samples: dict[str, Floats], *, name: str) -> Casts:
    """Rows with the same `keys` are a cast. These are time, lat, lon and any identifiers.

    `name` stands in for identifiers where there is no time either to tell casts apart.
    """
    # Rows of a cast mostly follow one another, so the work is done on the first of each run.
    starts = np.flatnonzero(np.any([_changes(keys[key]) for key in keys], axis=0))
    lengths = np.diff(starts, append=len(keys))
    runs = _completed(keys.iloc[starts].reset_index(drop=True), lengths)
    labels = [key for key in keys if key not in _PLACE_AND_TIME]
    number = _numbered(runs, list(keys))
    if (
        np.median(np.bincount(number, lengths)) == 1
        and np.unique(vertical(samples)[:1000]).size > 1
    ):
        number = pd.factorize(_chained(runs, labels))[0]
    about = runs.iloc[first_of_each(number)]
    time = about["time"].to_numpy(TIME)
    names = np.where(np.isnat(time), name, "").astype(object)
    for count, label in enumerate(labels):
        texts = each_distinct(about[label], partial(np.array, dtype=object))
        names = names + " " + texts if count else texts
    return Casts(
        name=names,
        time=time.copy(),
        lat=about["lat"].to_numpy(float),
        lon=about["lon"].to_numpy(float),
        cast=np.repeat(number, lengths),
        samples=samples,
    )


def _changes(column: pd.Series) -> np.ndarray:
    """Where a column differs from the row above. Comparing bits makes NaN equal to itself."""
    is_text = isinstance(column.dtype, pd.CategoricalDtype)
    values = column.cat.codes.to_numpy() if is_text else column.to_numpy().view(np.int64)
    return np.r_[True, values[1:] != values[:-1]]


def _numbered(runs: pd.DataFrame, keys: list[str]) -> Integers:
    if "time" in keys and (np.diff(runs["time"].to_numpy()) > np.timedelta64(0)).all():
        return np.arange(len(runs))
    return runs.groupby(keys, dropna=False, sort=False, observed=True).ngroup().to_numpy()


def _completed(runs: pd.DataFrame, lengths: Integers) -> pd.DataFrame:
    """Fill in what was typed only on a cast's first row, as ODV and merged cells leave it."""
    missing = runs.isna().loc[:, runs.notna().any()]
    # The date marks a cast's first row, or where there is none, anything that the table has.
    blank = missing.get("time", missing.all(axis=1)).to_numpy()
    if blank.any():
        head = np.maximum.accumulate(np.where(blank, 0, np.arange(len(runs))))
        bare = missing.all(axis=1).to_numpy() & (missing.shape[1] > 1)
        habit = lengths[blank].sum() >= lengths[~blank].sum()
        continued = blank & (lengths[head] == 1) & (bare | habit)
        above = runs.iloc[np.where(continued, head, np.arange(len(runs)))]
        runs = runs.fillna(above.reset_index(drop=True))
    if runs["lat"].notna().any() and runs[["lat", "lon"]].isna().any(axis=None):
        same_cast = _numbered(runs, [key for key in runs if key not in ("lat", "lon")])
        known = runs[["lat", "lon"]].groupby(same_cast).transform("first")
        runs = runs.assign(
            **{key: np.where(runs[key].isna(), known[key], runs[key]) for key in known}
        )
    return runs


def _chained(runs: pd.DataFrame, labels: list[str]) -> Integers:
    """Casts of a log in which each row has its own time or position: they end at a pause."""
    time = runs["time"].to_numpy(TIME)
    label = _numbered(runs, labels) if labels else np.zeros(len(runs), int)
    order = np.lexsort((time, label))
    time, place = time[order], runs[["lat", "lon"]].to_numpy(float)[order]
    moved = (np.abs(np.diff(place, axis=0)) > 0.05).any(axis=1)
    paused = (np.diff(time) > (LONGEST_CAST if labels else PAUSE)) | np.diff(np.isnat(time))
    new = np.r_[True, (np.diff(label[order]) != 0) | paused | moved]
    elapsed = np.nan_to_num((time - time[new][np.cumsum(new) - 1]) / LONGEST_CAST).astype(int)
    chained = np.empty_like(order)
    chained[order] = np.cumsum(new | (np.diff(elapsed, prepend=0) != 0))
    return chained
