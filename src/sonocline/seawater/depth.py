"""Depth from sea pressure, and back."""

import gsw
import numpy as np

from sonocline.conventions import ATTRIBUTES, Floats
from sonocline.errors import choose
from sonocline.seawater.pointwise import Values, pointwise

MID_LATITUDE = 45.0  # stands in for an unknown one; gravity differs from it by at most 0.27%
SAUNDERS_CURVATURE = 2.21e-6


def depth_from_pressure(pressure: Values, *, lat: Values, method: str = "gsw") -> Values:
    """Depth in metres, positive down, at a sea pressure in dbar.

    `method` is "gsw" (TEOS-10) or "saunders" (1981): z = (1 − c)p − 2.21e-6 p², with
    c = (5.92 + 5.25 sin² lat)e-3. A latitude that is NaN counts as 45°.

    >>> round(depth_from_pressure(7500.007, lat=30, method="saunders"), 2)
    7321.45
    """
    formula = choose({"gsw": teos10_depth, "saunders": _saunders_depth}, method, "method")
    return pointwise(formula, ATTRIBUTES["depth"], pressure=pressure, lat=lat)


def pressure_from_depth(depth: Values, *, lat: Values, method: str = "gsw") -> Values:
    """Sea pressure in dbar at a depth in metres: the inverse of `depth_from_pressure`."""
    formula = choose({"gsw": teos10_pressure, "saunders": _saunders_pressure}, method, "method")
    return pointwise(formula, ATTRIBUTES["pressure"], depth=depth, lat=lat)


def known_latitude(lat: Floats) -> Floats:
    """`lat`, with 45° in place of NaN."""
    return np.where(np.isnan(lat), MID_LATITUDE, lat)


def teos10_depth(pressure: Floats, lat: Floats) -> Floats:
    """TEOS-10 depth, on plain arrays."""
    return 0.0 - gsw.z_from_p(pressure, known_latitude(lat))  # negation would give -0 m


def teos10_pressure(depth: Floats, lat: Floats) -> Floats:
    """TEOS-10 pressure, on plain arrays."""
    return gsw.p_from_z(-depth, known_latitude(lat))


def _saunders_slope(lat: Floats) -> Floats:
    return 1 - (5.92 + 5.25 * np.sin(np.radians(known_latitude(lat))) ** 2) * 1e-3


def _saunders_depth(pressure: Floats, lat: Floats) -> Floats:
    return _saunders_slope(lat) * pressure - SAUNDERS_CURVATURE * pressure**2


def _saunders_pressure(depth: Floats, lat: Floats) -> Floats:
    slope = _saunders_slope(lat)
    return 2 * depth / (slope + np.sqrt(slope**2 - 4 * SAUNDERS_CURVATURE * depth))
