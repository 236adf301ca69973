"""The speed of sound in seawater, by any formula."""

from collections.abc import Callable
from functools import partial

import gsw
import xarray as xr

from sonocline.conventions import ATTRIBUTES, Floats
from sonocline.errors import choose
from sonocline.seawater import formulas
from sonocline.seawater.depth import known_latitude
from sonocline.seawater.place import Place, at_place
from sonocline.seawater.pointwise import Values, in_blocks


def _teos10(t: Floats, s: Floats, p: Floats, offset: Floats, slope: Floats) -> Floats:
    return gsw.sound_speed_t_exact(offset + slope * s, t, p)


# Each formula, and what it takes after temperature and salinity.
FORMULAS: dict[str, tuple[Callable[..., Floats], Callable[[Place], tuple[Floats, ...]]]] = {
    "teos10": (_teos10, lambda at: (at.pressure, *at.salinity_line())),
    "mackenzie": (formulas.mackenzie, lambda at: (at.depth,)),
    "medwin": (formulas.medwin, lambda at: (at.depth,)),
    "coppens": (formulas.coppens, lambda at: (at.depth,)),
    "leroy": (formulas.leroy, lambda at: (at.depth, known_latitude(at.lat))),
    "chen-millero": (formulas.chen_millero, lambda at: (at.pressure,)),
    "wong-zhu": (formulas.wong_zhu, lambda at: (at.pressure,)),
    "del-grosso": (formulas.del_grosso, lambda at: (at.pressure,)),
}
_SPELLINGS = {name.replace("-", ""): name for name in FORMULAS} | {"unesco": "chen-millero"}


def sound_speed(
    *,
    temperature: Values,
    salinity: Values,
    depth: Values = None,
    pressure: Values = None,
    lat: Values = None,
    lon: Values = None,
    formula: str = "teos10",
) -> Values:
    """Sound speed in m/s, from numbers, arrays or DataArrays. Lazy input stays lazy.

    Args:
        temperature: In situ, °C. A DataArray's coordinates stand in for the place.
        salinity: Practical salinity.
        depth: Metres, positive down. Give this or `pressure`.
        pressure: Sea pressure, dbar.
        lat: Degrees north; 45 if unknown.
        lon: Degrees east. Without a position, the salt is taken to be of standard composition.
        formula: "teos10", "mackenzie", "medwin", "coppens", "leroy", "chen-millero" (also
            "unesco"), "wong-zhu" or "del-grosso".

    >>> round(sound_speed(temperature=25, salinity=35, depth=1000, formula="mackenzie"), 3)
    1550.744
    """
    name = formula_name(formula)
    speed = at_place(
        partial(_speed, name),
        ATTRIBUTES["sound_speed"] | {"formula": name},
        temperature=temperature,
        salinity=salinity,
        depth=depth,
        pressure=pressure,
        lat=lat,
        lon=lon,
    )
    return speed.rename("sound_speed") if isinstance(speed, xr.DataArray) else speed


def formula_name(text: str) -> str:
    """The key in `FORMULAS` of a name as people write it.

    >>> formula_name("Del Grosso"), formula_name("TEOS-10")
    ('del-grosso', 'teos10')
    """
    name = _SPELLINGS.get("".join(filter(str.isalnum, str(text).lower())), text)
    choose(FORMULAS, name, "formula")
    return name


def _speed(name: str, place: Place, temperature: Floats, salinity: Floats) -> Floats:
    formula, arguments = FORMULAS[name]
    return in_blocks(formula, temperature, salinity, *arguments(place))
