"""The options of `read`, checked once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from sonocline.conventions import Floats
from sonocline.errors import InputError, choose, notify
from sonocline.seawater.speed import formula_name

Degrees: TypeAlias = float | tuple[float, float] | Floats | None

_KINDS = {
    "temperature": ("in-situ", "potential", "conservative"),
    "salinity": ("practical", "absolute"),
}


@dataclass(frozen=True, eq=False)
class Request:
    """What the user asked for. `kinds` holds the kinds of temperature and salinity, if given."""

    lat: Degrees
    lon: Degrees
    radius: float
    around: bool
    salinity: float | None
    formula: str
    columns: Mapping[str, str]
    units: Mapping[str, str]
    dates: str | None
    kinds: Mapping[str, str]

    @classmethod
    def of(
        cls,
        *,
        lat: Any = None,
        lon: Any = None,
        radius: float = 50,
        around: bool = False,
        salinity: float | None = None,
        formula: str = "teos10",
        columns: Mapping[str, str] | None = None,
        units: Mapping[str, str] | None = None,
        dates: str | None = None,
        temperature_kind: str | None = None,
        salinity_kind: str | None = None,
    ) -> "Request":
        """Check the keyword arguments of `read`."""
        given = [x for x in (lat, lon) if not isinstance(x, tuple | None)]
        if not around and given and all(map(_is_pair, given)):
            notify("a list of two is taken as the edges of a box: for two stations, give arrays")
            lat, lon = (tuple(x) if _is_pair(x) else x for x in (lat, lon))
        lat, lon = _degrees(lat, "lat", 90), _degrees(lon, "lon", 720)
        if isinstance(lat, np.ndarray) or isinstance(lon, np.ndarray):
            sizes = {np.size(x) if isinstance(x, float | np.ndarray) else 0 for x in (lat, lon)}
            if 0 in sizes or len(sizes - {1}) > 1:
                raise InputError(
                    "lists give stations, and need as many lat as lon: "
                    "for a box, give tuples such as lat=(15.5, 34.5)"
                )
        if around and not all(isinstance(x, float | np.ndarray) for x in (lat, lon)):
            raise InputError(
                "around= needs a point or a track: give lat and lon as numbers or lists"
            )
        if not radius > 0:
            raise InputError(f"radius {radius} is not a distance: give kilometres, such as 50")
        if salinity is not None and not 0 <= salinity <= 70:
            raise InputError(f"salinity {salinity} is outside 0 to 70: give one such as 35")
        kinds = {
            quantity: choose({k: k for k in _KINDS[quantity]}, _spelled(kind), f"{quantity} kind")
            for quantity, kind in (("temperature", temperature_kind), ("salinity", salinity_kind))
            if kind is not None
        }
        formula = formula_name(formula)
        return cls(
            lat, lon, radius, around, salinity, formula, columns or {}, units or {}, dates, kinds
        )

    def options(self) -> dict[str, Any]:
        """The keyword arguments of the readers of observations, which pool casts at one place."""
        options = dict(vars(self))
        kinds = options.pop("kinds")
        if options.pop("around"):
            options |= {name: float(np.ravel(options[name])[0]) for name in ("lat", "lon")}
        return options | {f"{quantity}_kind": kinds.get(quantity) for quantity in _KINDS}


def _is_pair(degrees: Any) -> bool:
    return isinstance(degrees, list) and len(degrees) == 2


def _spelled(kind: str) -> str:
    return "in-situ" if "".join(filter(str.isalpha, kind.lower())) == "insitu" else kind


def _degrees(given: Any, name: str, limit: int) -> Degrees:
    """A number is a point, a tuple or slice is a range, and a list or array is stations."""
    if given is None:
        return None
    if isinstance(given, slice):
        given = (given.start, given.stop)
    try:
        values = np.asarray(given, float)
    except (TypeError, ValueError):
        values = np.array(np.nan)
    is_range = isinstance(given, tuple)
    if np.isnan(values).any() or values.ndim > 1 or (is_range and values.size != 2):
        raise InputError(f"{name}={given!r}: give a number, a (first, last) tuple or a list")
    if (abs(values) > limit).any():
        raise InputError(
            f"{name} {values.flat[abs(values).argmax()]:g} is outside -{limit} to {limit}: "
            "give degrees; are lat and lon swapped?"
        )
    if is_range:
        return float(values[0]), float(values[1])
    return values if values.ndim else float(values)
