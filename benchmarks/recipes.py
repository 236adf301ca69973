"""Compare the recipes of the two headline networks, and each network with its skip path.

    python benchmarks/recipes.py [FOLDER] [--recipes default,paper]

FOLDER is as for accuracy.py. The recipes are compared on papa_argo, over five seeds. Each score
is kept in the cache, and computed only if it is not there.
"""

import argparse
import json
import os
import time
from pathlib import Path

import numpy as np

import sonocline

NETWORKS = ["cnn-bilstm-attention", "sta-convlstm"]
SEEDS = range(5)


def rmse(record: Path, model: str, recipe: str, seed: int, cache: Path) -> tuple[float, float]:
    """The RMSE one month ahead, and the CPU seconds that it took."""
    kept = cache / f"{model}.{record.stem}.{recipe}.{seed}.json"
    if not kept.exists():
        began = time.process_time()
        # The paper recipe's first lead is the same however many follow it.
        leads = 1 if recipe == "paper" else 12
        result = sonocline.backtest(
            sonocline.read(record), model, leads=leads, seed=seed, recipe=recipe
        )
        score = float(result.rmse_overall.sel(model=model, lead=1))
        kept.write_text(json.dumps([score, time.process_time() - began]))
    return json.loads(kept.read_text())


def main() -> None:
    """Print each recipe's scores, and the ratio of their median squared errors."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    default = Path(os.environ.get("SONOCLINE_DATA", ".")) / "records"
    parser.add_argument("folder", nargs="?", type=Path, default=default)
    parser.add_argument("--recipes", default="default,paper")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/sonocline-recipes")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    record = args.folder / "papa_argo.nc"
    for model in NETWORKS:
        medians = {}
        for recipe in args.recipes.split(","):
            scores, seconds = np.transpose(
                [rmse(record, model, recipe, s, args.cache) for s in SEEDS]
            )
            medians[recipe] = np.median(scores)
            print(f"{model}, {recipe}: RMSE {scores.round(3)} m/s, {np.median(seconds):.0f} CPU s")
        if len(medians) == 2:
            print(
                f"  squared error, default / paper: {(medians['default'] / medians['paper']) ** 2:.2f}"
            )


if __name__ == "__main__":
    main()
