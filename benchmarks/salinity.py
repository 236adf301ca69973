"""Hide salinity in real records, fill it again, and print the error that sound speed suffers.

python benchmarks/salinity.py [FOLDER]    # the folder with records/; by default SONOCLINE_DATA
"""

import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.io.reader import read
from sonocline.io.salinity import fill_block
from sonocline.seawater.speed import sound_speed

RECORDS = ("papa_argo", "bats", "kahe", "cariaco", "prince5")


def error(record: xr.Dataset, hidden: xr.DataArray, constant: float | None = None) -> float:
    """The RMSE in m/s over the hidden values."""
    filled, _ = fill_block(
        record.assign(salinity=record.salinity.where(~hidden)), constant=constant
    )
    speed = sound_speed(temperature=record.temperature, salinity=filled.salinity)
    return float(np.sqrt(((speed - record.sound_speed).where(hidden) ** 2).mean()))


def main(folder: Path) -> None:
    """Print one row for each record."""
    rows = {}
    for name in RECORDS:
        record = read(folder / "records" / f"{name}.nc")
        everything = record.temperature.notnull()
        late = record.time > record.time[record.sizes["time"] // 2]
        deep = record.depth > record.depth[record.sizes["depth"] // 4]
        rows[name] = {
            "all, 35": error(record, everything, 35),
            "all, atlas": error(record, everything),
            "later half": error(record, everything & late),
            "lower 3/4 of levels": error(record, everything & deep),
        }
    print(pd.DataFrame(rows).T.round(2).to_string())


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else os.environ["SONOCLINE_DATA"]))
