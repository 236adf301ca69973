"""Other kinds of temperature and salinity, turned into in-situ °C and practical salinity."""

from collections.abc import Callable
from functools import partial

import gsw
import numpy as np

from sonocline.conventions import ATTRIBUTES, Floats
from sonocline.errors import choose
from sonocline.seawater.place import STANDARD_SALINITY, Place, at_place
from sonocline.seawater.pointwise import Values, in_blocks

# Each takes Absolute Salinity, its kind of temperature and pressure.
TO_IN_SITU: dict[str, Callable[[Floats, Floats, Floats], Floats]] = {
    "in-situ": lambda absolute, t, p: t,
    "potential": lambda absolute, t, p: gsw.pt_from_t(absolute, t, 0.0, p),
    "conservative": gsw.t_from_CT,
}


def in_situ_temperature(
    temperature: Values,
    *,
    kind: str,
    salinity: Values = STANDARD_SALINITY,
    depth: Values = None,
    pressure: Values = None,
    lat: Values = None,
    lon: Values = None,
) -> Values:
    """In-situ temperature from one of the `kind` "potential" (at 0 dbar) or "conservative", in °C.

    The other arguments are those of `sound_speed`. Missing salinity counts as 35, so that it
    never erases a temperature.

    >>> round(in_situ_temperature(2.0, kind="potential", pressure=4000), 2)
    2.35
    """
    choose(TO_IN_SITU, kind, "kind of temperature")
    return at_place(
        partial(_in_situ, kind.lower()),
        ATTRIBUTES["temperature"],
        temperature=temperature,
        salinity=salinity,
        depth=depth,
        pressure=pressure,
        lat=lat,
        lon=lon,
    )


def practical_salinity(
    absolute: Values,
    *,
    depth: Values = None,
    pressure: Values = None,
    lat: Values = None,
    lon: Values = None,
) -> Values:
    """Practical salinity from Absolute Salinity in g/kg.

    >>> round(practical_salinity(35.16504, depth=0), 3)
    35.0
    """
    place = {"depth": depth, "pressure": pressure, "lat": lat, "lon": lon}
    return at_place(_practical, ATTRIBUTES["salinity"], salinity=absolute, **place)


def _in_situ(kind: str, place: Place, temperature: Floats, salinity: Floats) -> Floats:
    def convert(t: Floats, s: Floats, p: Floats, offset: Floats, slope: Floats) -> Floats:
        return TO_IN_SITU[kind](offset + slope * np.where(np.isnan(s), STANDARD_SALINITY, s), t, p)

    return in_blocks(convert, temperature, salinity, place.pressure, *place.salinity_line())


def _practical(place: Place, salinity: Floats) -> Floats:
    offset, slope = place.salinity_line()
    return np.maximum((salinity - offset) / slope, 0)
