"""Take a profile up to the surface and down to the floor, through the atlas.

Beyond its ends, a column has the atlas' temperature and salinity plus its own departure from
them at the join, which fades as exp(−distance / scale). So there is no step. Where the atlas is
plainly other water, as outside a closed basin, the last values are held instead; and under a
charted sill, the values at the sill.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from sonocline.acoustics.basins import sill_depth
from sonocline.acoustics.column import (
    DEEPEST,
    DRAWS,
    bridge,
    interpolate,
    neighbours,
    salinity_of,
    scalar,
)
from sonocline.atlas.climatology import climatology
from sonocline.conventions import Floats, with_attributes
from sonocline.seawater.place import STANDARD_SALINITY
from sonocline.seawater.speed import sound_speed

LEVELS = np.r_[0:50:10, 50:300:25, 300:1500:100, 1500:3000:250, 3000 : DEEPEST + 1 : 500].astype(
    float
)
# The metres over which a departure fades, for a join at the surface and at 250 m or below. These
# and the limits for holding were chosen by cutting the training years of real records short.
FADE = (80.0, 400.0)
# The last values are held where all of three things are so. The join lies under the reach of the
# seasons (m). The water has stopped cooling with depth (°C/m), as it does under a sill; an eddy
# can be as far from the atlas, but goes on cooling. And its speed less the atlas' is outside
# these limits (m/s): a sill keeps cold water out, so a basin is mostly the faster of the two.
SHALLOWEST_HOLD = 150.0
UNIFORM = 0.005
TOLERANCE = (-25.0, 5.0)
TEMPERATURES = (-3.0, 40.0)


@dataclass(frozen=True)
class Filled:
    """Columns without gaps, on `(column, depth)`.

    Attributes:
        speed: Sound speed.
        salinity: The column's own where it has one, blended into the atlas' elsewhere.
        join: The depth that a filled row goes on from; for any other row, its own.
        share: How much of the departure at `join` is left.
        held_below: On `column`: the depth whose values are held, or infinity if none are.
    """

    speed: Floats
    salinity: Floats
    join: Floats
    share: Floats
    held_below: Floats

    def carry(self, depth: Floats, errors: Floats, columns: slice = slice(None)) -> Floats:
        """Full draws of `columns`, from their `errors` on `(draw, column, depth)` at `depth`."""
        rows = depth.searchsorted(self.join[columns])
        speed, share = (x[columns].astype(errors.dtype) for x in (self.speed, self.share))
        return speed + errors[:, np.arange(len(rows))[:, None], rows] * share


def fill(
    depth: Floats,
    speed: Floats,
    salinity: Floats,
    *,
    lat: Floats,
    lon: Floats,
    month: Floats,
    sill: Floats | float = np.inf,
) -> Filled:
    """Fill the gaps and the ends of columns on `(column, depth)`, each of which has some speed.

    `salinity` may be NaN anywhere. `lat`, `lon`, `month` (1 to 12) and the depth of any `sill` are
    on `column`. Without a position there is no atlas, and the last values are held.
    """
    join, below = neighbours(speed)
    speed = bridge(depth, speed)
    placed = np.isfinite(lat + lon)
    atlas_temperature, atlas_salinity = atlas_water(depth, lat=lat, lon=lon, month=month)

    # Salinity joins the atlas at its own ends, which need not be those of the speed.
    salinity = bridge(depth, np.where(np.isnan(speed), np.nan, salinity))
    salt_join = neighbours(salinity)[0]
    saltier = np.nan_to_num(np.take_along_axis(salinity - atlas_salinity, salt_join, -1))
    salinity = np.maximum(atlas_salinity + saltier * fading(depth, depth[salt_join]), 0)

    # Three rows of each column: its top, its end, and one a little higher than its end.
    top, end = below[:, 0], join[:, -1]
    higher = np.maximum(depth.searchsorted(0.8 * depth[end], "right") - 1, top)
    rows = np.arange(len(speed))[:, None], np.stack([top, end, higher], axis=1)
    at: dict[str, Any] = {"depth": depth[rows[1]], "lat": lat[:, None], "lon": lon[:, None]}
    temperature = temperature_for(speed[rows], salinity=salinity[rows], **at)
    expected = sound_speed(temperature=atlas_temperature[rows], salinity=atlas_salinity[rows], **at)
    faster = (speed[rows] - expected)[:, 1]
    span = depth[end] - depth[higher]
    held = ~placed | (
        (depth[end] >= SHALLOWEST_HOLD)
        & ((faster < TOLERANCE[0]) | (faster > TOLERANCE[1]))
        & (temperature[:, 2] - temperature[:, 1] < UNIFORM * span)
    )

    row = np.arange(len(depth))
    share = fading(depth, depth[join])
    at_join = np.where(row >= end[:, None], temperature[:, 1:2], temperature[:, :1])
    warmer = at_join - np.take_along_axis(atlas_temperature, join, -1)
    blended: Floats = atlas_temperature + warmer * share

    # Values are held by repeating one row: the last of the data, or the last above the sill.
    at_sill = depth.searchsorted(np.maximum(sill, SHALLOWEST_HOLD), "right") - 1
    last = np.where(held, end, np.maximum(end, at_sill))
    source = row.clip(np.where(placed, 0, top)[:, None], last[:, None])
    blended, salinity, share = (
        np.take_along_axis(values, source, -1) for values in (blended, salinity, share)
    )
    blended = np.where(np.isnan(speed), blended.clip(*TEMPERATURES), np.nan)
    at["depth"] = depth
    extension = sound_speed(temperature=blended, salinity=salinity, **at)
    speed = np.where(np.isnan(speed), extension, speed)
    held_below = np.where(held | np.isfinite(sill), depth[last], np.inf)
    return Filled(speed, salinity, depth[join], share, held_below)


def to_full_depth(column: xr.Dataset, bottom: float) -> xr.Dataset:
    """One column from the surface to `bottom` or beyond, with its draws if it has any."""
    depth = column.depth.values.astype(float)
    if depth[0] == 0 and depth[-1] >= bottom:
        return column
    levels = levels_for(depth, max(bottom, depth[-1]))
    speed, salinity = (
        interpolate(depth, values, levels)[None]
        for values in (column.sound_speed.values, salinity_of(column).values)
    )
    time = column.time.values if "time" in column.coords else np.datetime64("NaT")
    lat, lon = (np.array([scalar(column, name)]) for name in ("lat", "lon"))
    month, sill = month_of_year(time).reshape(1), sill_depth(lat=lat[0], lon=lon[0])
    filled = fill(levels, speed, salinity, lat=lat, lon=lon, month=month, sill=sill)
    full = column.drop_dims("depth").assign_coords(depth=levels)
    full["sound_speed"] = "depth", filled.speed[0]
    full["salinity"] = "depth", filled.salinity[0]
    if DRAWS in column:
        errors = column[DRAWS].transpose("draw", "depth").values - column.sound_speed.values
        full[DRAWS] = ("draw", "depth"), filled.carry(depth, errors[:, None])[:, 0]
    return with_attributes(full)


def levels_for(depth: Floats, bottom: float) -> Floats:
    """The levels in `depth`, with standard ones above and below, from 0 to exactly `bottom`.

    >>> levels_for(np.array([15.0, 18.0]), 35)
    array([ 0., 10., 15., 18., 20., 30., 35.])
    """
    levels = np.r_[LEVELS[depth[0] > LEVELS], depth, LEVELS[depth[-1] < LEVELS]]
    return np.append(levels[levels < bottom], bottom)


def atlas_water(depth: Floats, *, lat: Floats, lon: Floats, month: Floats) -> tuple[Floats, Floats]:
    """The atlas' temperature and salinity on `(column, depth)`.

    An unknown month gets the annual mean, and an unknown position the salinity of standard water.
    """
    temperature, salinity = np.full((2, len(lat), len(depth)), STANDARD_SALINITY, np.float32)
    temperature[:] = 0
    for dated in (True, False):
        if (chosen := np.isfinite(lat + lon) & (np.isfinite(month) == dated)).any():
            north, east, season = (
                xr.DataArray(x[chosen], dims="column") for x in (lat, lon, month)
            )
            water = climatology(lat=north, lon=east, depth=depth, month=season if dated else None)
            water = water.transpose("column", "depth")
            temperature[chosen], salinity[chosen] = water.temperature.values, water.salinity.values
    return temperature, salinity


def month_of_year(time: Any) -> Floats:
    """The calendar month as the atlas counts it: whole on the 15th, and NaN for no date.

    >>> month_of_year(np.datetime64("2024-04-30"))
    np.float64(4.5)
    """
    time = np.asarray(time, "datetime64[s]") - np.timedelta64(14, "D")
    month = time.astype("datetime64[M]")
    length = (month + 1).astype("datetime64[s]") - month.astype("datetime64[s]")
    return 1 + month.astype(np.int64) % 12 + (time - month) / length


def temperature_for(speed: Floats, *, salinity: Floats, **place: Any) -> Floats:
    """The temperature at which water has this sound speed, by Newton's method.

    >>> temperature_for(np.array(1506.136), salinity=np.array(35), pressure=np.array(1000)).round(1)
    np.float64(10.0)
    """
    temperature = np.full(np.shape(speed), 10.0)
    for _ in range(6):
        excess = sound_speed(temperature=temperature, salinity=salinity, **place) - speed
        slope = 4.6 - 0.11 * temperature + 0.0011 * temperature**2  # near enough, in m/s per °C
        temperature = (temperature - excess / slope).clip(*TEMPERATURES)
    return temperature


def fading(depth: Floats, join: Floats) -> Floats:
    """The share of a departure at `join` that is left at `depth`."""
    # Upwards it hardly fades: a slope there would put a false bend into the mixed layer.
    scale = np.where(depth < join, FADE[1], np.interp(join, [0, 250], FADE))
    return np.exp(-np.abs(depth - join) / scale)
