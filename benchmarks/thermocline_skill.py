"""Thermocline skill by lead, and the left-out error of refinement, on the real monthly records.

Usage: python benchmarks/thermocline_skill.py [FOLDER], by default SONOCLINE_DATA/records.
"""

import os
import sys
import warnings
from pathlib import Path

import pandas as pd

import sonocline

RECORDS = ("flemish_cap", "celtic_sea", "tao")
REFINED = ("papa_argo", "bats", "flemish_cap", "celtic_sea")
LEADS = [1, 3, 6, 12]


def main() -> None:
    """Print a table for each score."""
    warnings.simplefilter("ignore", sonocline.Notice)
    folder = Path(sys.argv[1] if sys.argv[1:] else f"{os.environ['SONOCLINE_DATA']}/records")
    errors = {}
    for name in REFINED:
        temperature = sonocline.read(folder / f"{name}.nc").temperature
        for key, value in sonocline.refine(temperature, degrees=0.25, metres=5).attrs.items():
            axis, found, method = key.partition("_left_out_rmse_")
            if found:
                errors[name, axis, method] = value
    print("Left-out RMSE of refinement, °C", pd.Series(errors).unstack().round(3), sep="\n")

    tables = {}
    for name in RECORDS:
        ocean = sonocline.read(folder / f"{name}.nc")
        scores = sonocline.backtest(ocean, ["auto", "svr"], thermocline=True)
        tables[name] = scores[["f1", "depth_mae"]].sel(lead=LEADS).to_dataframe()
        print(f"{name}: tested from {scores.test_from} to {scores.test_to}")
    table = pd.concat(tables).unstack("lead")
    print("F1 of presence", table.f1.round(3), sep="\n")
    print("Mean error of the core's depth, m", table.depth_mae.round(1), sep="\n")


if __name__ == "__main__":
    main()
