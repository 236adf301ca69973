"""Score every model and both peers on real monthly records, and print the tables in Markdown.

    python benchmarks/accuracy.py [FOLDER] [--models a,b] [--records x,y] [--page FILE]

FOLDER holds one NetCDF record a file, each with an attribute `test_from`; by default it is
$SONOCLINE_DATA/records. Scores are kept in a cache, and those of the slow models are computed only
if they are not there. `--models` and `--records` limit what is computed; the tables show all that
the cache holds. `--page` puts them in place of that page's own.
"""

import argparse
import os
import sys
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

import sonocline
from sonocline.models.registry import MODELS

PEERS = {"AutoETS": "peers:AutoEts", "Chronos-2": "peers:Chronos2"}
FAST = ["auto", "climatology", "persistence", "damped"]
# The other models take minutes a column, and run on records of one column only.
ON_EVERY_RECORD = [*FAST, "svr", "cnn-bilstm-attention", "sta-convlstm"]
LEADS = [1, 3, 6, 12]
# Five test years hold a single forecast at lead 60, so these leads are tested on the later half.
LONG_LEADS = [24, 60]
TABLES_BEGIN = "<!-- benchmarks/accuracy.py writes the rest of this page -->"


def scores(speed: xr.DataArray, model: str, test_from: object, leads: list[int]) -> pd.DataFrame:
    """RMSE, its ratio to that of the better baseline, and coverage, by lead."""
    result = sonocline.backtest(
        speed, PEERS.get(model, model), test_from=test_from, leads=leads[-1]
    )
    rmse, coverage = result.rmse_overall.sel(lead=leads), result.coverage_overall.sel(lead=leads)
    baseline = rmse.sel(model=["climatology", "damped"]).min("model")
    columns = {"rmse": rmse[0], "ratio": rmse[0] / baseline, "coverage": coverage[0]}
    return pd.DataFrame({"lead": leads} | {name: c.values for name, c in columns.items()})


def fill(cache: Path, records: list[Path], models: list[str]) -> None:
    """Score the fast models afresh, and the others where the cache lacks them."""
    for path in records:
        speed, test_from = sonocline.read(path).sound_speed, xr.load_dataset(path).test_from
        for model in models:
            kept = cache / f"{model}.{path.stem}.csv"
            done = kept.exists() and model not in FAST
            if done or (speed.ndim > 2 and model not in ON_EVERY_RECORD):
                continue
            began = time.perf_counter()
            parts = [scores(speed, model, test_from, LEADS)]
            if model in FAST and len(speed) >= 3 * LONG_LEADS[-1]:
                half = speed.indexes["time"][len(speed) // 2]
                parts.append(scores(speed, model, half, LONG_LEADS))
            table = pd.concat(parts).assign(model=model, record=path.stem, point=speed.ndim == 2)
            table.to_csv(kept, index=False)
            print(f"{model} on {path.stem}: {time.perf_counter() - began:.0f} s", file=sys.stderr)


def markdown(title: str, table: pd.DataFrame) -> str:
    """A table under a heading, with any models in their usual order."""
    order = [model for model in [*MODELS, *PEERS] if model in table.index]
    table = table.loc[order] if order else table
    cells = table.map(lambda value: "–" if np.isnan(value) else f"{value:.3f}")
    lines = [["", *cells.columns], ["---"] * (1 + cells.shape[1]), *cells.itertuples()]
    return f"\n## {title}\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def mean(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    """Over the records, for the models that ran on all of them; geometric for a ratio."""
    table = rows.pivot(index=["model", "lead"], columns="record", values=name).dropna()
    means = np.exp(np.log(table).mean(axis=1)) if name == "ratio" else table.mean(axis=1)
    return means.unstack()


def tables(rows: pd.DataFrame) -> Iterator[str]:
    """Each table of the page."""
    near, far = rows[rows.lead.isin(LEADS)], rows[rows.lead.isin(LONG_LEADS)]
    ratios = [mean(near[near.point], "ratio"), mean(near, "ratio")]
    labelled = [ratios[0].add_prefix("points, "), ratios[1].add_prefix("all, ")]
    yield markdown("Mean ratio, by lead", pd.concat(labelled, axis=1))
    first = near[near.lead == 1].pivot(index="model", columns="record", values="rmse")
    yield markdown("RMSE at lead 1, m/s", first)
    # The peers' intervals would be ours, not their own.
    ours = [part[part.point & ~part.model.isin(PEERS)] for part in (near, far)]
    coverage = pd.concat([mean(part, "coverage") for part in ours], axis=1)
    yield markdown("Coverage on the point records, by lead", coverage)
    for name in ("ratio", "coverage"):
        auto = rows[rows.model == "auto"].pivot(index="record", columns="lead", values=name)
        yield markdown(f"`auto` on each record: {name}, by lead", auto)


def main() -> None:
    """Fill the cache and print what it holds."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    default = Path(os.environ.get("SONOCLINE_DATA", ".")) / "records"
    parser.add_argument("folder", nargs="?", type=Path, default=default)
    parser.add_argument("--models", default=",".join([*MODELS, *PEERS]))
    parser.add_argument("--records", help="file names without .nc")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/sonocline-accuracy")
    parser.add_argument("--page", type=Path, help="such as docs/accuracy.md")
    args = parser.parse_args()
    records = sorted(args.folder.glob("*.nc"))
    if args.records:
        records = [args.folder / f"{name}.nc" for name in args.records.split(",")]
    if not records:
        parser.error(f"{args.folder} holds no records: name their folder, or set SONOCLINE_DATA")
    warnings.simplefilter("ignore", sonocline.Notice)
    args.cache.mkdir(parents=True, exist_ok=True)
    fill(args.cache, records, args.models.split(","))
    text = "".join(tables(pd.concat(map(pd.read_csv, args.cache.glob("*.csv")))))
    print(text)
    if args.page:
        prose = args.page.read_text("utf-8").partition(TABLES_BEGIN)[0]
        args.page.write_text(f"{prose}{TABLES_BEGIN}\n{text}", "utf-8")


if __name__ == "__main__":
    main()
