"""The spellings of units that files use, and their conversion to those of the data model."""

import re
import unicodedata
from typing import Any, NamedTuple

from sonocline.errors import InputError


class Unit(NamedTuple):
    """A unit, as `standard = scale × value + offset`. `spellings` is a regular expression."""

    name: str
    spellings: str
    scale: float = 1.0
    offset: float = 0.0


_DEGREES = "(?:o|deg|degs|degrees?)?"
_METRES = "(?:m|meters?|metres?)"
_FEET = "(?:ft|feet|foot)"
_PER_SECOND = "(?:(?:/|per)?(?:s|sec|second)1?)"
_PER_CM = "(?:(?:/|per)?(?:cm|centimet(?:er|re))1?)"

# The first unit of each quantity is the standard one.
UNITS: dict[str, tuple[Unit, ...]] = {
    "temperature": (
        Unit("°C", f"{_DEGREES}(?:c|cel|cel[sc]ius(?:scale)?|centigrade)(?:its90)?|its90|t90"),
        Unit("IPTS-68", "ip?ts68|t68", 1 / 1.00024),
        Unit("kelvin", f"{_DEGREES}(?:k|kelvins?)", offset=-273.15),
        Unit("°F", f"{_DEGREES}(?:f|fahrenheit)", 5 / 9, -32 * 5 / 9),
    ),
    "salinity": (
        Unit(
            "psu",
            "1|1e0*3|0?001|psu|pss|pss(?:19)?78|ppt|‰|0/00|o/oo(?:psu)?|permille?|partsperthousand"
            "|none|unitless|dimensionless|dmnless|g/?kg1?"
            "|practicalsalinity(?:scale|units?)?(?:78)?",
        ),
        Unit("kg/kg", "kg/?kg1?|g/g", 1000),
    ),
    "depth": (
        Unit("m", _METRES),
        Unit("cm", "cm|centimet(?:er|re)s?", 0.01),
        Unit("km", "km|kilomet(?:er|re)s?", 1000),
        Unit("feet", _FEET, 0.3048),
        Unit("fathoms", "fm|ftm|fathoms?", 1.8288),
    ),
    "pressure": (
        Unit("dbar", "db|dbars?|decibars?"),
        Unit("bar", "bars?", 10),
        Unit("Pa", "pa|pascals?", 1e-4),
        Unit("kPa", "kpa", 0.1),
        Unit("MPa", "mpa", 100),
        Unit("psi", "psig?", 0.689476),
    ),
    "sound_speed": (
        Unit("m/s", f"{_METRES}{_PER_SECOND}|mps"),
        Unit("ft/s", f"{_FEET}{_PER_SECOND}|fps", 0.3048),
        Unit("km/s", f"km{_PER_SECOND}", 1000),
    ),
    "conductivity": (
        Unit("mS/cm", f"(?:ms|millisiemens|mmhos?){_PER_CM}"),
        Unit("S/m", f"(?:s|siemens|mhos?)(?:/|per)?{_METRES}1?", 10),
        Unit("µS/cm", f"(?:[uμ]s|microsiemens){_PER_CM}", 1e-3),
    ),
}

_KINDS = {
    "conservative": "conservative|bigtheta",
    "potential": "potential|theta|pot[ _.]?te?mp|ptemp",
    "absolute": "absolute",
}


def find_unit(units: str, quantity: str) -> Unit | None:
    """The unit of `quantity` that the text names, alone or among remarks.

    >>> find_unit("degree celcius (ITS-90)", "temperature").name, find_unit("dbar", "depth")
    ('°C', None)
    """
    text = unicodedata.normalize("NFKC", units).lower()
    parts = [re.sub("[^a-z0-9/μ‰]", "", part) for part in (text, *re.split(r"[,()\[\]]", text))]
    # From the last, so that "IPTS-68, deg F" is Fahrenheit and "deg C, IPTS-68" the old scale.
    for unit in reversed(UNITS[quantity]):
        if any(re.fullmatch(unit.spellings, part) for part in parts):
            return unit
    return None


def measures(units: str, quantity: str) -> bool:
    """Whether `units` are units of `quantity`, as dbar are of pressure and not of depth."""
    return find_unit(units, quantity) is not None


def to_standard(values: Any, quantity: str, units: str, *, where: str) -> tuple[Any, str | None]:
    """`values` in the units of the data model, and a note on the conversion if there was one.

    Blank `units` are taken as the standard ones. `where` names the file and variable in an error.

    >>> to_standard(283.15, "temperature", "K", where="en4.nc: temperature")
    (10.0, 'temperature from kelvin to °C')
    """
    standard = UNITS[quantity][0]
    unit = find_unit(units, quantity) if units.strip() else standard
    if unit is None:
        names = ", ".join(known.name for known in UNITS[quantity])
        raise InputError(
            f"{where} has the unknown units {units!r}: give one of {names} "
            f"with --units {quantity}=UNITS"
        )
    if unit is standard:
        return values, None
    note = f"{quantity.replace('_', ' ')} from {unit.name} to {standard.name}"
    return values * unit.scale + unit.offset, note


def kind_of(text: str) -> str | None:
    """The kind of temperature or salinity that a name states, unless in-situ or practical.

    >>> kind_of("sea_water_potential_temperature"), kind_of("Temperature")
    ('potential', None)
    """
    return next((kind for kind, words in _KINDS.items() if re.search(words, text.lower())), None)
