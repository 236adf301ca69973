"""Score `profile` on real records, one month ahead, and its band on single casts.

    python benchmarks/profile_accuracy.py [FOLDER] [--training] [--bottles]

FOLDER holds records/bats.nc, records/kahe.nc and raw/tables/bats_bottle.csv.gz; by default it is
$SONOCLINE_DATA. The model is fitted once, on the months before the record's `test_from`, and each
profile sees only the months before its own. `--training` scores the six years before `test_from`
instead: choose constants by that, and never by the test years.
"""

import argparse
import os
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

import sonocline
from sonocline.acoustics.column import one_column
from sonocline.acoustics.prediction import Predictor
from sonocline.acoustics.track import spot

CAST_DEPTH = 200


def split(path: Path, training: bool) -> tuple[xr.Dataset, int, sonocline.FittedModel]:
    """The record, the index of its first scored month, and the model fitted before that."""
    record = sonocline.read(path)
    start = int(record.indexes["time"].searchsorted(xr.load_dataset(path).test_from))
    if training:
        record, start = record.isel(time=slice(start)), start - 72
    return record, start, sonocline.fit(record.sound_speed[:start])


def monthly_errors(record: xr.Dataset, start: int, model: sonocline.FittedModel) -> Iterator[dict]:
    """One row for each method and month. The cast is the top of that month's own profile."""
    place = {"lat": float(record.lat), "lon": float(record.lon)}
    for month in range(start, record.sizes["time"]):
        date = record.indexes["time"][month] + pd.Timedelta(days=14)
        truth = record.sound_speed[month].assign_coords(time=date).dropna("depth")
        past, cast = record.isel(time=slice(month)), truth.sel(depth=slice(CAST_DEPTH))
        if not (CAST_DEPTH in cast.depth and truth.size > cast.size):
            continue
        if past.sound_speed[-1].isnull().all():  # the lead would be 2
            continue
        # Scored to the end of the month's profile: below it the truth is not known.
        shared = place | {"date": date, "bottom": float(truth.depth[-1])}
        for method, plan in {
            "atlas": sonocline.profile(atlas=True, **shared),
            "forecast": sonocline.profile(past, model=model, **shared),
            "forecast and cast": sonocline.profile(past, model=model, cast=cast, **shared),
        }.items():
            error = np.interp(truth.depth, plan.depth, plan.sound_speed) - truth.values
            at_60 = sonocline.depth_error(plan, truth=truth, angles=60).depth_error.item()
            bound = plan.depth_error.sel(angle=60).item() if "angle" in plan.dims else np.nan
            yield {
                "method": method,
                "all": error,
                "below": error[truth.depth > CAST_DEPTH],
                "at_60": [at_60],
                "bounded": abs(at_60) <= bound if np.isfinite(bound) else np.nan,
            }


def rms(errors: pd.Series) -> float:
    """The root mean square of a series of arrays."""
    return float(np.sqrt(np.mean(np.concatenate(errors.tolist()) ** 2)))


def cast_hits(
    record: xr.Dataset, start: int, model: sonocline.FittedModel, casts: xr.Dataset
) -> Iterator[pd.DataFrame]:
    """Whether each bottle is in the band of its day.

    A day's first cast is also tried against the band updated from the top of the cast before it.
    `Predictor` is the part of `profile` that makes the band, here shared by a month's casts.
    """
    track = spot(lat=float(record.lat), lon=float(record.lon), bottom=None)
    for month in range(start, record.sizes["time"]):
        past, first = record.isel(time=slice(month)), record.indexes["time"][month]
        plain, updating = (
            Predictor(past, track, lambda _: model, reach=50, draws=draws, seed=0, for_cast=cast)
            for draws, cast in [(1000, False), (2000, True)]
        )
        cruise = casts.isel(cast=casts.time.values.astype("M8[M]") == np.datetime64(first, "M"))
        days, earlier = {}, None
        for cast in (one_column(cruise.isel(cast=i)) for i in np.argsort(cruise.time.values)):
            time, scored = pd.Timestamp(cast.time.values), {}
            if time.date() not in days:
                days[time.date()] = plain.profiles(time)
                if earlier is not None:
                    scored["updated"] = updating.profiles(time, cast=earlier)
            for name, profiles in (scored | {"forecast": days[time.date()]}).items():
                at = profiles.at(cast.depth.values)
                ratio = abs(cast.sound_speed.values - at.speed[0]) / at.spread()[0]
                rows = pd.DataFrame({"band": name, "depth": at.depth, "inside": ratio <= 1.645})
                yield rows[np.isfinite(ratio)]
            if (cast.depth <= CAST_DEPTH).sum() > 3:
                earlier = cast.sel(depth=slice(CAST_DEPTH))


def main() -> None:
    """Print both tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=os.environ.get("SONOCLINE_DATA"))
    parser.add_argument("--training", action="store_true")
    parser.add_argument("--bottles", action="store_true", help="only the band on single casts")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", sonocline.Notice)

    cases = {
        name: split(arguments.folder / "records" / f"{name}.nc", arguments.training)
        for name in ("bats", "kahe")
    }
    for name, case in () if arguments.bottles else cases.items():
        rows = pd.DataFrame(monthly_errors(*case)).astype({"bounded": float})
        table = rows.groupby("method").agg(
            months=("all", "size"),
            rmse=("all", rms),
            rmse_below=("below", rms),
            depth_error_60=("at_60", rms),
            within_95_bound=("bounded", "mean"),
        )
        cut = 1 - table.rmse_below["forecast and cast"] / table.rmse_below["forecast"]
        print(
            f"{name}\n{table.round(3)}\nThe cast cuts the RMSE below it by {cut:.1%}.\n", flush=True
        )

    bats = cases["bats"][0]
    bottles = arguments.folder / "raw" / "tables" / "bats_bottle.csv.gz"
    casts = sonocline.read_casts(bottles, lat=float(bats.lat), lon=float(bats.lon))
    hits = pd.concat(cast_hits(*cases["bats"], casts))
    layers = pd.cut(hits.depth, [-1, 50, 200, 1000, 2000, 5000])
    print("Bottles of single casts within 50 km that lie inside the 90% band")
    print(hits.groupby("band").inside.agg(["mean", "size"]).round(3))
    print(hits.groupby(["band", layers]).inside.mean().unstack().round(3))


if __name__ == "__main__":
    main()
