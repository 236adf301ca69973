"""Time sound speed beside plain gsw, and the atlas, in processor time on one thread."""

import time
from collections.abc import Callable

import gsw
import numpy as np
import xarray as xr

from sonocline.atlas.climatology import climatology
from sonocline.atlas.floor import distance_to_land, sea_floor
from sonocline.atlas.simulated import simulate
from sonocline.io.salinity import fill_block
from sonocline.seawater.speed import sound_speed


def seconds(job: Callable[..., object], *arguments: object, **options: object) -> float:
    """The processor time of one call."""
    began = time.process_time()
    job(*arguments, **options)
    return time.process_time() - began


def by_gsw(ocean: xr.Dataset) -> xr.DataArray:
    """Sound speed as gsw's manual has it."""
    absolute = gsw.SA_from_SP(ocean.salinity, ocean.pressure, ocean.lon, ocean.lat)
    return gsw.sound_speed_t_exact(absolute, ocean.temperature, ocean.pressure)


def by_sonocline(ocean: xr.Dataset) -> xr.DataArray:
    """The same."""
    return sound_speed(temperature=ocean.temperature, salinity=ocean.salinity)


def main() -> None:
    """Print the figures."""
    xr.DataArray([0])  # the first array pays for xarray's own late imports
    for lookup in (climatology, sea_floor, distance_to_land):
        print(f"{lookup.__name__}, first point: {seconds(lookup, lat=50, lon=-145) * 1e3:.0f} ms")
    for name, ocean in {
        "20° box, 234 months": simulate(),
        "globe, one more month": simulate(lat=(-80, 80), lon=(0, 360), months=1),
    }.items():
        ours, theirs = seconds(by_sonocline, ocean), seconds(by_gsw, ocean)
        apart = np.nanmax(abs(by_sonocline(ocean) - by_gsw(ocean)))
        print(
            f"{name}: {ours:.2f} s, gsw {theirs:.2f} s, {theirs / ours:.1f} times as fast, "
            f"at most {apart:.0e} m/s apart; "
            f"finding no salinity missing {seconds(fill_block, ocean) * 1e3:.0f} ms"
        )


if __name__ == "__main__":
    main()
