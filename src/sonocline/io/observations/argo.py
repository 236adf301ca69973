"""Argo profile files, of one cycle or of a float's whole life."""

from typing import Any

import netCDF4
import numpy as np
from numpy.typing import NDArray

from sonocline.conventions import Floats, Mask
from sonocline.io.observations.casts import TIME, Casts
from sonocline.io.observations.report import Report

PARAMETERS = {"pressure": "PRES", "temperature": "TEMP", "salinity": "PSAL"}
USABLE = [b"1", b"2", b"5", b"8"]  # good, probably good, changed, estimated
BAD = [b"3", b"4"]
FILL = 99999
EPOCH = np.datetime64("1950-01-01", "s")


def is_argo(file: netCDF4.Dataset) -> bool:
    """Whether this is one of a float's files, with profiles or not."""
    return "PLATFORM_NUMBER" in file.variables and bool(
        {"N_PROF", "DATE_TIME"} & set(file.dimensions)
    )


def read_argo(file: netCDF4.Dataset, report: Report) -> list[Casts]:
    """The primary profile of each cycle, named as its own file would be, such as D5900446_214."""
    if "TEMP" not in file.variables or "N_PROF" not in file.dimensions:
        report.drop(1, "Argo file", "with no temperature profile")
        return []
    primary = _is_primary(file)
    report.drop((~primary).sum(), "secondary Argo profile", "beside a primary one")
    return [_profiles(file, report).select(primary)]


def without_copies(casts: Casts, report: Report) -> Casts:
    """One copy of each profile, in delayed mode if there is such a one."""
    delayed_first = np.argsort(casts.name, kind="stable")
    _, best = np.unique([name[1:] for name in casts.name[delayed_first]], return_index=True)
    report.drop(len(casts) - best.size, "Argo profile", "given twice")
    return casts.select(np.isin(np.arange(len(casts)), delayed_first[best]))


def _profiles(file: netCDF4.Dataset, report: Report) -> Casts:
    fields = {
        name: _parameter(file, name, report)
        for name, parameter in PARAMETERS.items()
        if parameter in file.variables or name == "pressure"
    }
    sampled = ~np.isnan(fields["pressure"])
    placed = _passed(file, "POSITION_QC", "LATITUDE", "LONGITUDE")
    days = np.where(_passed(file, "JULD_QC", "JULD"), file["JULD"][:], np.nan)
    modes = np.where(_data_mode(file, "TEMP") == b"D", "D", "R")
    descents = np.where(file["DIRECTION"][:] == b"D", "D", "")
    parts = zip(
        modes, _text(file["PLATFORM_NUMBER"]), file["CYCLE_NUMBER"][:], descents, strict=True
    )
    names = [f"{mode}{number}_{cycle:03d}{descent}" for mode, number, cycle, descent in parts]
    return Casts(
        name=np.array(names, object),
        time=(EPOCH + np.round(days * 86400).astype("timedelta64[s]")).astype(TIME),
        lat=np.where(placed, file["LATITUDE"][:], np.nan),
        lon=np.where(placed, file["LONGITUDE"][:], np.nan),
        cast=np.nonzero(sampled)[0],
        samples={name: values[sampled] for name, values in fields.items()},
    )


def _parameter(file: netCDF4.Dataset, name: str, report: Report) -> Floats:
    """Raw values in real-time mode, else adjusted ones, where their flags allow."""
    raw = PARAMETERS[name]
    values, flags = file[raw][:], file[f"{raw}_QC"][:]
    adjusted = np.isin(_data_mode(file, raw), [b"A", b"D"])[:, None]
    if adjusted.any():
        report.note("adjusted Argo values where the data mode is A or D")
        values = np.where(adjusted, file[f"{raw}_ADJUSTED"][:], values)
        flags = np.where(adjusted, file[f"{raw}_ADJUSTED_QC"][:], flags)
    usable, present = np.isin(flags, USABLE), np.abs(values) < FILL
    rejected = (present & ~usable) | np.isin(flags, BAD)
    report.drop(rejected.sum(), f"{name} value", "flagged as bad or unchecked")
    return np.where(usable & present, values.astype(float), np.nan)


def _data_mode(file: netCDF4.Dataset, parameter: str) -> NDArray[np.bytes_]:
    if "DATA_MODE" in file.variables:
        return file["DATA_MODE"][:]
    # Synthetic files give a mode for each parameter.
    column = (_text(file["STATION_PARAMETERS"]) == parameter).argmax(axis=1)
    return file["PARAMETER_DATA_MODE"][:][np.arange(column.size), column]


def _passed(file: netCDF4.Dataset, flag: str, *names: str) -> Mask:
    present = np.all([np.abs(file[name][:]) < FILL for name in names], axis=0)
    return present & ~np.isin(file[flag][:], BAD)


def _is_primary(file: netCDF4.Dataset) -> Mask:
    if "VERTICAL_SAMPLING_SCHEME" not in file.variables:
        return np.ones(file.dimensions["N_PROF"].size, bool)
    schemes = _text(file["VERTICAL_SAMPLING_SCHEME"])
    primary = np.strings.startswith(schemes, "Primary") | (schemes == "")
    return primary | ~primary.any()


def _text(variable: Any) -> NDArray[np.str_]:
    variable.set_auto_chartostring(False)
    return np.strings.strip(netCDF4.chartostring(variable[:], encoding="latin-1").astype(str))
