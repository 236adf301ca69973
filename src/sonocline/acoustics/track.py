"""Where a profile or a section lies, and the sea floor under it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xarray as xr

from sonocline.acoustics.basins import sill_depth
from sonocline.acoustics.column import check_position, checked_bottom, floor_under
from sonocline.atlas.floor import sea_floor, unit_vectors
from sonocline.conventions import EARTH_RADIUS_KM, Floats, distance_km, place_label, wrap_longitude
from sonocline.errors import InputError

# The spacing in km that is aimed at, and the most points, for profiles and for the floor.
STATIONS = (10.0, 64)
SOUNDINGS = (2.0, 2000)
LENGTHS = (0.1, 15_000.0)


@dataclass(frozen=True)
class Track:
    """The stations of a section, or the one station of a profile.

    Attributes:
        lat: Degrees north, on `station`.
        lon: Degrees east, on `station`.
        range: Kilometres from the first station.
        bottom: The depth of the floor at each station.
        floor: For a section, the floor in finer steps, along `floor_range`.
        source: Where the floor came from.
    """

    lat: Floats
    lon: Floats
    range: Floats
    bottom: Floats
    floor: xr.DataArray | None = None
    source: str = "ETOPO"

    @property
    def deepest(self) -> float:
        """The depth that the profiles must reach."""
        return float(self.bottom.max() if self.floor is None else self.floor.max())

    @cached_property
    def sill(self) -> Floats:
        """The depth of the sill that closes each station in, or infinity."""
        places = zip(self.lat, self.lon, strict=True)
        return np.array([sill_depth(lat=lat, lon=lon) for lat, lon in places])


def spot(*, lat: float, lon: float, bottom: float | None, sounded: float = 0.0) -> Track:
    """One station, with its floor at `bottom`, else at ETOPO's or a deeper `sounded` depth."""
    source = "as given"
    if bottom is None:
        charted = sea_floor(lat=lat, lon=lon).item()
        bottom = float(floor_under(charted, sounded))
        source = "ETOPO" if bottom == charted else "the end of the cast, which is deeper than ETOPO"
        if not bottom:
            raise InputError(
                f"{place_label(lat=lat, lon=lon)} is on land in ETOPO: check the signs, "
                "or give --bottom if there is water"
            )
    lats, lons, ranges, bottoms = np.array([[lat], [lon], [0], [checked_bottom(bottom)]], float)
    return Track(lats, lons, ranges, bottoms, source=source)


def section(*, lat: float, lon: float, to: tuple[float, float]) -> Track:
    """Stations along the great circle from a place `to` another, all of it at sea."""
    if np.shape(to) != (2,):
        raise InputError(f"a section cannot end at {to}: give a latitude and a longitude")
    check_position(lat=to[0], lon=to[1])
    length = float(distance_km(lat=lat, lon=lon, to_lat=to[0], to_lon=to[1]))
    if not LENGTHS[0] <= length <= LENGTHS[1]:
        raise InputError(
            f"the section would be {length:,.1f} km long: "
            f"end it {LENGTHS[0]:g} to {LENGTHS[1]:,g} km from its start"
        )
    ends = unit_vectors(np.array([lat, to[0]]), np.array([lon, to[1]]))

    def points(spacing: float, most: int) -> tuple[Floats, Floats, Floats]:
        km = np.linspace(0, length, min(int(length / spacing) + 2, most))
        x, y, z = ends.T @ np.sin(np.stack([length - km, km]) / EARTH_RADIUS_KM)
        north, east = np.degrees([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)])
        return north, lon + wrap_longitude(east - lon), km

    north, east, km = points(*SOUNDINGS)
    along = {"floor_range": ("floor_range", km, {"long_name": "range", "units": "km"})}
    floor = sea_floor(lat=xr.DataArray(north, along), lon=xr.DataArray(east, along))
    if (dry := ~(floor.values > 0)).any():
        first = dry.argmax()
        raise InputError(
            f"the section meets land after {km[first]:.0f} km, at "
            f"{place_label(lat=north[first], lon=east[first])}: choose ends with sea between them"
        )
    north, east, ranges = points(*STATIONS)
    return Track(north, east, ranges, np.interp(ranges, km, floor.values), floor)
