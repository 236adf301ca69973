"""The TAO/TRITON, PIRATA and RAMA moorings, in PMEL's layout or in that of OceanSITES."""

import re
from collections.abc import Iterator
from typing import Any

import cftime
import netCDF4
import numpy as np
from numpy.typing import NDArray

from sonocline.conventions import Floats, Mask, month_number, place_label
from sonocline.io.observations.casts import TIME, Casts
from sonocline.io.observations.report import Report

# Variable: what it holds, the variable with its quality codes, the bad codes, the poor ones.
SERIES = {
    "T_20": ("temperature", "QT_5020", [5], [4]),  # sensor or tube failed; lower quality
    "S_41": ("salinity", "QS_5041", [5], [4]),
    "TEMP": ("temperature", "TEMP_QC", [3, 4], []),
    "PSAL": ("salinity", "PSAL_QC", [3, 4], []),
}
JULIAN_DAY_OF_1970 = 2440588


def is_mooring(file: netCDF4.Dataset) -> bool:
    """Whether this file is from one of the moored arrays, whatever it measures."""
    about = file.__dict__
    return (
        bool({"T_20", "S_41"} & set(file.variables))
        or {"array", "platform_code"} <= set(about)
        or "oceansites time-series" in str(about.get("data_type", "")).lower()
    )


def read_mooring(file: netCDF4.Dataset, report: Report) -> list[Casts]:
    """One cast for each mooring, time and variable. `Casts.in_time_order` joins the variables."""
    names = [name for name in SERIES if name in file.variables]
    report.drop(not names, "mooring file", "with no temperature or salinity")
    return [site for name in names for site in _sites(file, name, report)]


def _sites(file: netCDF4.Dataset, name: str, report: Report) -> Iterator[Casts]:
    quantity, flags, bad, poor = SERIES[name]
    variable = file[name]
    time, depth = _times(file, variable.dimensions[0]), _values(file[variable.dimensions[1]])
    known = {re.sub("g?itude", "", key.lower()): key for key in file.variables}
    lats, lons = (_values(file[known[key]]).ravel() for key in ("lat", "lon"))
    values = report.standard(
        _values(variable), quantity, getattr(variable, "units", ""), where=name
    )
    if flags in file.variables:
        codes = np.where(np.isnan(values), 0, file[flags][:])
        failed, lower = np.isin(codes, bad), np.isin(codes, poor)
        # Whole deployments are of lower quality, and that is still better than no reading.
        superseded = lower & _any_that_month(~(np.isnan(values) | failed | lower), time)
        report.drop(failed.sum(), f"{quantity} value", "flagged as bad")
        report.drop(superseded.sum(), f"{quantity} value", "of lower quality beside better ones")
        if (lower & ~superseded).any():
            report.note("readings of lower quality stand where a sensor's month has no others")
        values[failed | superseded] = np.nan
    values = values.reshape(time.size, depth.size, lats.size, lons.size)
    for row, column in np.ndindex(lats.size, lons.size):
        site, lat, lon = values[..., row, column], float(lats[row]), float(lons[column])
        working = ~np.isnan(site).all(axis=1)
        count, (cast, level) = working.sum(), np.nonzero(~np.isnan(site[working]))
        yield Casts(
            name=np.full(count, place_label(lat=lat, lon=lon), np.object_),
            time=time[working],
            lat=np.full(count, lat),
            lon=np.full(count, lon),
            cast=cast,
            samples={"depth": depth[level], quantity: site[working][cast, level]},
        )


def _any_that_month(flags: Mask, time: NDArray[np.datetime64]) -> Mask:
    new = np.diff(month_number(time), prepend=np.nan) != 0
    return np.logical_or.reduceat(flags, np.flatnonzero(new))[np.cumsum(new) - 1]


def _values(variable: Any) -> Floats:
    variable.set_auto_scale(True)
    values = np.asarray(variable[:], float)
    # PMEL's gaps are 1e35, whether or not the file declares them.
    missing = (np.abs(values) > 1e30) | (values == getattr(variable, "_FillValue", np.nan))
    return np.where(missing, np.nan, values)


def _times(file: netCDF4.Dataset, axis: str) -> NDArray[np.datetime64]:
    steps = _values(file[axis])
    if "time2" in file.variables:  # EPIC's pair: the Julian day, and milliseconds into it
        seconds = (steps - JULIAN_DAY_OF_1970) * 86400 + _values(file["time2"]) / 1000
    else:
        # Decoding two steps and scaling is far quicker than decoding each.
        dates = cftime.num2date([0, 1], file[axis].units)
        start, second = cftime.date2num(dates, "seconds since 1970-01-01")
        seconds = start + steps * (second - start)
    return np.round(seconds).astype(TIME)
