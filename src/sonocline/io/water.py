"""Complete what a file holds to in-situ temperature, practical salinity and sound speed."""

from collections.abc import Mapping

import numpy as np
import xarray as xr

from sonocline.conventions import ATTRIBUTES
from sonocline.io.observations.speed import cast_speeds
from sonocline.seawater.conversions import in_situ_temperature, practical_salinity
from sonocline.seawater.speed import sound_speed

VARIABLES = ("temperature", "salinity", "sound_speed")
_CARRIED = ("source", "product", "sampling", "simulated", "test_from")


def with_practical_salinity(data: xr.Dataset, kinds: Mapping[str, str]) -> xr.Dataset:
    """Convert salinity, if `kinds` says that it is absolute."""
    if kinds.get("salinity") != "absolute" or "salinity" not in data:
        return data
    return data.assign(salinity=practical_salinity(data.salinity))


def with_in_situ_temperature(data: xr.Dataset, kinds: Mapping[str, str]) -> xr.Dataset:
    """Convert temperature, if `kinds` says that it is potential or conservative."""
    if (kind := kinds.get("temperature", "in-situ")) == "in-situ":
        return data
    converted = in_situ_temperature(data.temperature, kind=kind, salinity=data.salinity)
    return data.assign(temperature=converted)


def with_sound_speed(data: xr.Dataset, formula: str) -> xr.Dataset:
    """Add sound speed. The file's own is kept, unless another formula was asked for."""
    if "cast" in data.dims:
        speed = cast_speeds(data, formula)
    else:
        speed = sound_speed(temperature=data.temperature, salinity=data.salinity, formula=formula)
    if "sound_speed" in data:
        own = data.sound_speed
        speed = own.fillna(speed) if formula == "teos10" else speed.fillna(own)
    return data.assign(sound_speed=speed)


def labelled(data: xr.Dataset, attrs: Mapping[str, str]) -> xr.Dataset:
    """Set CF attributes, and repeat the provenance on each variable so that it travels with it."""
    data = data.astype(np.float32, copy=False).assign_attrs(attrs)
    carried = {name: data.attrs[name] for name in _CARRIED if name in data.attrs}
    for name, variable in data.variables.items():
        if name in VARIABLES:
            variable.attrs = ATTRIBUTES[str(name)] | carried
        else:
            variable.attrs = variable.attrs | ATTRIBUTES.get(str(name), {})
    return data
