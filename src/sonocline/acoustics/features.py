"""Sonic layer, duct, sound channel and absorption, for a profile or as maps."""

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from sonocline.acoustics.column import (
    DRAWS,
    as_water,
    bottom_of,
    checked_bottom,
    one_column,
    salinity_of,
)
from sonocline.acoustics.extension import month_of_year
from sonocline.acoustics.feature_table import FEATURES, descriptions, tabulate
from sonocline.atlas.floor import sea_floor
from sonocline.conventions import Floats
from sonocline.errors import InputError
from sonocline.models.checks import require_level
from sonocline.models.history import provenance

SONAR_FREQUENCIES = (1e3, 12e3, 30e3, 100e3, 300e3)


def acoustic_features(
    data: xr.DataArray | xr.Dataset,
    *,
    bottom: float | None = None,
    frequency: ArrayLike | None = None,
    level: float | None = None,
) -> xr.Dataset:
    """The surface duct, the sound channel and the absorption of each water column in `data`.

    Columns are first extended to the floor through the atlas. If `data` has draws, the features
    are found in each draw, since the mean is smoother than the sea. Lazy input stays lazy.

    Args:
        data: Sound speed along `depth`: a profile, casts, a record, or a forecast on a grid.
        bottom: The depth of the floor in metres. By default the profile's, or else ETOPO's.
        frequency: Hz, for absorption. One profile gets the usual sonar bands by default.
        level: The share of draws that the intervals hold; by default that of `data`, or 0.9.

    Returns:
        `sonic_layer_depth`, `duct_cutoff`, `channel_axis`, `critical_depth` and `depth_excess`,
        NaN where the water has none; `chance_of_duct`, `chance_of_channel` and
        `chance_of_depth_excess`; and `absorption`, the mean from surface to floor. With draws,
        a feature is the median of those that have it, provided that half of them do, and comes
        with `NAME_lower` and `NAME_upper`.
    """
    water = as_water(data)
    level = float(water.attrs.get("level", 0.9)) if level is None else level
    require_level(level)
    if single := water.sound_speed.ndim == 1:
        water = one_column(water)
        bottom = bottom_of(water, bottom)
    hertz = _frequencies(frequency, SONAR_FREQUENCIES if single else ())
    speed, drawn = water.sound_speed, DRAWS in water
    draws = water[DRAWS] if drawn else speed.expand_dims("draw")
    salinity = salinity_of(water)
    lat, lon = (water.get(name, xr.DataArray(np.nan)).compute() for name in ("lat", "lon"))
    month = xr.apply_ufunc(month_of_year, water.time) if "time" in water else np.nan
    floor = water.get("bottom") if bottom is None else checked_bottom(bottom)

    names = descriptions(level)
    table = xr.apply_ufunc(
        tabulate,
        *(speed, draws, salinity, lat, lon, month, _etopo(lat, lon) if floor is None else floor),
        input_core_dims=[["depth"], ["draw", "depth"], ["depth"], [], [], [], []],
        output_core_dims=[["feature"]],
        kwargs={
            "depth": water.depth.values.astype(float),
            "charted": floor is None,
            "frequency": hertz,
            "level": level,
        },
        dask="parallelized",
        dask_gufunc_kwargs={
            "output_sizes": {"feature": len(names) + len(hertz)},
            "allow_rechunk": True,
            "meta": np.empty(0, np.float32),
        },
        keep_attrs=False,
    )
    result = xr.Dataset(coords={k: v for k, v in speed.coords.items() if "depth" not in v.dims})
    for row, (name, attrs) in enumerate(names.items()):
        if drawn or not name.endswith(("_lower", "_upper")):
            result[name] = table.dims[:-1], table.data[..., row], attrs
    if len(hertz):
        attrs = {"long_name": "absorption, mean from surface to floor", "units": "dB km-1"}
        result["absorption"] = (*table.dims[:-1], "frequency"), table.data[..., len(names) :], attrs
        result.coords["frequency"] = "frequency", hertz, {"long_name": "frequency", "units": "Hz"}
    result.attrs = provenance(water) | {"kind": "acoustic features", "level": level}
    lines = describe_features(result) if single else ["Maps of the surface duct and sound channel."]
    return result.assign_attrs(summary="\n".join(lines))


def describe_features(features: xr.Dataset) -> list[str]:
    """The features of one profile, as lines to print."""
    drawn = "channel_axis_lower" in features

    def value(name: str) -> str:
        ends = (float(features.get(name + end, np.nan)) for end in ("_lower", "_upper"))
        interval = " ({:.0f} to {:.0f})".format(*ends) if drawn else ""
        return f"{float(features[name]):.0f} {FEATURES[name][1]}{interval}"

    def line(title: str, name: str, text: str, absent: str = "none") -> str:
        chance = float(features[f"chance_of_{name}"])
        odds = f"; chance of one {chance:.0%}" if drawn else ""
        return f"{title}: {text if chance >= 0.5 else absent}{odds}."

    duct = f"sonic layer to {value('sonic_layer_depth')}, cut-off {value('duct_cutoff')}"
    excess = f"{value('depth_excess')}, under a critical depth of {value('critical_depth')}"
    lines = [
        line("Surface duct", "duct", duct),
        line("Sound channel", "channel", f"axis at {value('channel_axis')}"),
        line("Depth excess", "depth_excess", excess, "none, no critical depth above the floor"),
    ]
    if "absorption" in features:
        losses = features.absorption.to_series().items()
        listed = ", ".join(f"{loss:.3g} at {hertz / 1000:g} kHz" for hertz, loss in losses)
        lines.append(f"Absorption in dB/km, mean from surface to floor: {listed}.")
    return lines


def _frequencies(frequency: ArrayLike | None, default: ArrayLike) -> Floats:
    hertz = np.ravel(default if frequency is None else frequency).astype(float)
    if not (np.isfinite(hertz) & (hertz > 0)).all():
        raise InputError(f"the frequency cannot be {hertz.min():g}: give a positive number of Hz")
    return hertz


def _etopo(lat: xr.DataArray, lon: xr.DataArray) -> xr.DataArray:
    return sea_floor(lat=lat.fillna(0), lon=lon.fillna(0)).where(np.isfinite(lat + lon))
