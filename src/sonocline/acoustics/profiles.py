"""Full-depth profiles along a track, and those that need no record: the atlas', and a cast's."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.acoustics.column import interpolate, salinity_of
from sonocline.acoustics.extension import (
    LEVELS,
    atlas_water,
    fill,
    levels_for,
    month_of_year,
    temperature_for,
)
from sonocline.acoustics.track import Track
from sonocline.acoustics.update import lasting
from sonocline.conventions import Floats, Mask, with_attributes
from sonocline.models.intervals import half_width
from sonocline.seawater.speed import sound_speed


@dataclass(frozen=True)
class Profiles:
    """Arrays on `(station, depth)`.

    Attributes:
        depth: The levels.
        speed: Sound speed.
        salinity: Practical salinity.
        normal: The climatology's sound speed.
        extended: Whether a row lies beyond the data.
        undrawn: Variance that the draws lost when their mixed layers were shaped.
        held_below: The depth under which the first station's values are held, if they are.
        errors: Draws of the error, on `(draw, station, depth)`, if it is known.
    """

    depth: Floats
    speed: Floats
    salinity: Floats
    normal: Floats
    extended: Mask
    undrawn: Floats
    held_below: float = np.inf
    errors: Floats | None = None

    def at(self, levels: Floats) -> "Profiles":
        """The same profiles on other levels."""
        fields = self.speed, self.salinity, self.normal, self.extended.astype(float), self.undrawn
        speed, salinity, normal, beyond, undrawn = (
            interpolate(self.depth, values, levels) for values in fields
        )
        errors = None if self.errors is None else interpolate(self.depth, self.errors, levels)
        return Profiles(
            levels, speed, salinity, normal, beyond > 0, undrawn, self.held_below, errors
        )

    def spread(self) -> Floats:
        """The RMS error, which sets the band."""
        return np.sqrt((np.asarray(self.errors) ** 2).mean(0) + self.undrawn)

    def dataset(self, track: Track, time: pd.Timestamp, level: float) -> xr.Dataset:
        """The profiles down to the floor, on `(depth, station)`, or on `depth` for one station."""
        cut = self.at(levels_for(self.depth, track.deepest))
        place = {"depth": cut.depth, "lat": track.lat[:, None], "lon": track.lon[:, None]}
        speeds = {"": (cut.speed, ""), "_climatology": (cut.normal, ", climatology")}
        if cut.errors is not None:
            half, band = half_width(level) * cut.spread(), f"end of the {100 * level:g}% band"
            speeds["_lower"] = cut.speed - half, f", lower {band}"
            speeds["_upper"] = cut.speed + half, f", upper {band}"
            speeds["_draws"] = cut.speed + cut.errors, ", draws"
        variables: dict[str, tuple[Floats, dict[str, str]]] = {
            f"sound_speed{end}": (values, {"long_name": f"sound speed{words}", "units": "m s-1"})
            for end, (values, words) in speeds.items()
        } | {
            "temperature": (temperature_for(cut.speed, salinity=cut.salinity, **place), {}),
            "salinity": (cut.salinity, {}),
        }
        dims = ("draw", "station", "depth")
        data = xr.Dataset(
            {
                name: (dims[-values.ndim :], values.astype(np.float32), attrs)
                for name, (values, attrs) in variables.items()
            },
            {
                "depth": cut.depth,
                "time": time,
                "lat": (dims[1], track.lat),
                "lon": (dims[1], track.lon),
            },
        )
        data["extended"] = dims[1:], cut.extended, {"long_name": "row lies beyond the data"}
        data["bottom"] = "station", track.bottom, {"long_name": "sea floor", "units": "m"}
        data = with_attributes(data.transpose(..., "depth", "station"))
        if track.floor is None:
            return data.isel(station=0)
        ranges = ("station", track.range, track.floor.floor_range.attrs)
        return data.assign(floor=track.floor).assign_coords(range=ranges)


def from_atlas(track: Track, time: pd.Timestamp, depth: Floats = LEVELS) -> Profiles:
    """The atlas at this time of year."""
    month = np.full(len(track.lat), month_of_year(time.to_datetime64()))
    temperature, salinity = atlas_water(depth, lat=track.lat, lon=track.lon, month=month)
    lat, lon = track.lat[:, None], track.lon[:, None]
    speed = sound_speed(temperature=temperature, salinity=salinity, depth=depth, lat=lat, lon=lon)
    return Profiles(depth, speed, salinity, speed, np.zeros(speed.shape, bool), 0 * speed)


def from_cast(track: Track, time: pd.Timestamp, cast: xr.Dataset) -> Profiles:
    """The cast, extended. Along a section, its departure from the atlas fades with range."""
    measured = cast.depth.values.astype(float)
    depth = levels_for(measured, max(track.deepest, measured[-1]))
    speed, salinity = (
        interpolate(measured, values, depth)[None]
        for values in (cast.sound_speed.values, salinity_of(cast).values)
    )
    month = month_of_year(cast.time.values).reshape(1)
    lat, lon = track.lat[:1], track.lon[:1]
    filled = fill(depth, speed, salinity, lat=lat, lon=lon, month=month, sill=track.sill[0])
    atlas = from_atlas(track, time, depth)
    left = np.array([[lasting(days=0, km=km)[0]] for km in track.range])
    return replace(
        atlas,
        speed=atlas.speed + left * (filled.speed - atlas.speed[0]),
        salinity=(atlas.salinity + left * (filled.salinity - atlas.salinity[0])).clip(0),
        extended=np.isnan(speed) | (track.range[:, None] > 0),
        held_below=filled.held_below[0],
    )
