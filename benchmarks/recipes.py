"""Compare the headline networks with their skip path, and their default recipe with the papers'.

    python benchmarks/recipes.py [FOLDER] [--recipes default,paper]

FOLDER is as for accuracy.py, whose cache this shares. A score is computed only if it is not there.
"""

import argparse
import json
import os
import time
import warnings
from pathlib import Path

import accuracy
import numpy as np
import pandas as pd

import sonocline

NETWORKS = ["cnn-bilstm-attention", "sta-convlstm"]
SKIP_PATH = "sonocline.neural.skip:SkipPath"
SEEDS = range(5)


def compare_with_skip_path(records: list[Path], cache: Path) -> None:
    """Print each model's RMSE over the better baseline's."""
    accuracy.fill(cache, records, NETWORKS)
    tables = [pd.read_csv(cache / f"{name}.{r.stem}.csv") for name in NETWORKS for r in records]
    for record in records:
        ocean = sonocline.read(record)
        table = accuracy.scores(ocean.sound_speed, SKIP_PATH, ocean.test_from, accuracy.LEADS)
        tables.append(table.assign(model="skip path", record=record.stem))
    ratios = pd.concat(tables).pivot(index=["lead", "record"], columns="model", values="ratio")
    print("Ratio at lead 1", ratios.loc[1].round(3), sep="\n")
    print("Mean ratio", np.exp(np.log(ratios).groupby("lead").mean()).round(3), sep="\n")


def rmse(record: Path, model: str, recipe: str, seed: int, cache: Path) -> list[float]:
    """The RMSE one month ahead, and the CPU seconds that it took."""
    kept = cache / f"{model}.{record.stem}.{recipe}.{seed}.json"
    if not kept.exists():
        began = time.process_time()
        # The paper recipe's first lead is the same however many follow it.
        leads = 1 if recipe == "paper" else 12
        ocean = sonocline.read(record)
        result = sonocline.backtest(ocean, model, leads=leads, seed=seed, recipe=recipe)
        score = float(result.rmse_overall.sel(model=model, lead=1))
        kept.write_text(json.dumps([score, time.process_time() - began]))
    return json.loads(kept.read_text())


def compare_recipes(record: Path, recipes: list[str], cache: Path) -> None:
    """Print each recipe's scores by seed, and the ratio of their median squared errors."""
    for model in NETWORKS:
        squares = {}
        for recipe in recipes:
            scores, seconds = np.transpose([rmse(record, model, recipe, s, cache) for s in SEEDS])
            squares[recipe] = np.median(scores) ** 2
            print(f"{model}, {recipe}: RMSE {scores.round(3)} m/s, {np.median(seconds):.0f} CPU s")
        if len(squares) == 2:
            print(f"  squared error, default / paper: {squares['default'] / squares['paper']:.2f}")


def main() -> None:
    """Print both comparisons. That of the recipes is on papa_argo."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    default = Path(os.environ.get("SONOCLINE_DATA", ".")) / "records"
    parser.add_argument("folder", nargs="?", type=Path, default=default)
    parser.add_argument("--recipes", default="default,paper")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/sonocline-accuracy")
    args = parser.parse_args()
    warnings.simplefilter("ignore", sonocline.Notice)
    args.cache.mkdir(parents=True, exist_ok=True)
    compare_with_skip_path(sorted(args.folder.glob("*.nc")), args.cache)
    compare_recipes(args.folder / "papa_argo.nc", args.recipes.split(","), args.cache)


if __name__ == "__main__":
    main()
