"""One simulated month as a file in BOA-Argo's layout."""

from pathlib import Path

import netCDF4
import numpy as np
import pandas as pd

from sonocline.conventions import Floats
from sonocline.errors import InputError

PRESSURES = np.r_[0, 5, 10:181:10, 200:461:20, 500:1301:50, 1400:1901:100, 1975].astype(float)
FILL = 99999.0
DAYS_FROM_YEAR_0 = 366  # to 0001-01-01, the first ordinal day


def write_month(path: Path, month: pd.Timestamp, lat: Floats, lon: Floats, water: Floats) -> None:
    """Write temperature and salinity, on (2, pressure, lat, lon), as .nc or .mat."""
    draft = path.with_name(f".{path.name}.partial")
    WRITERS[path.suffix](draft, month, lat, lon, water)
    draft.replace(path)


def refuse_real_files(folder: Path) -> None:
    """Raise `InputError` if simulated files would replace or join real ones in `folder`."""
    for path in folder.glob("BOA_Argo_*"):
        if not _is_simulated(path):
            raise InputError(f"{path} is not simulated: give another folder for the simulation")


def _is_simulated(path: Path) -> bool:
    if path.suffix == ".mat":
        with path.open("rb") as file:
            return b"simulated" in file.read(256)  # the name of our first variable
    try:
        with netCDF4.Dataset(path) as file:
            return "simulated" in file.ncattrs()
    except OSError:
        return False


def _netcdf(path: Path, month: pd.Timestamp, lat: Floats, lon: Floats, water: Floats) -> None:
    axes = {
        "time": ([month.toordinal() + DAYS_FROM_YEAR_0 + 14], "days since 0000-01-01 00:00:00"),
        "pres": (PRESSURES, "dbar"),
        "lat": (lat, "degrees_north"),
        "lon": (lon, "degrees_east"),
    }
    with netCDF4.Dataset(path, "w") as file:
        file.setncatts({"title": "A simulated ocean in BOA-Argo's layout", "simulated": "true"})
        for name, (values, units) in axes.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", (name,))[:] = values
            file[name].units = units
        for name, units, field in zip(
            ("temp", "salt"), ("degree Celsius", "psu"), water, strict=True
        ):
            variable = file.createVariable(name, "f4", tuple(axes), fill_value=FILL)
            variable.units = units
            variable[0] = np.fmin(field, FILL)  # which takes NaN's place


def _matlab(path: Path, month: pd.Timestamp, lat: Floats, lon: Floats, water: Floats) -> None:
    from scipy.io import savemat

    lons, lats = np.meshgrid(lon, lat, indexing="ij")
    axes = {"lon": lons, "lat": lats, "pres": PRESSURES}
    fields = {"temp": water[0].T, "salt": water[1].T}
    savemat(path, {"simulated": "true"} | axes | fields, appendmat=False, oned_as="column")


WRITERS = {".nc": _netcdf, ".mat": _matlab}
