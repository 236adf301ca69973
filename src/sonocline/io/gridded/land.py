"""Refuse a place that has no water, and name the nearest that has."""

import numpy as np
import xarray as xr

from sonocline.conventions import distance_km, place_label, wrap_longitude
from sonocline.errors import InputError
from sonocline.io.gridded.catalogue import Catalogue
from sonocline.io.gridded.cells import select
from sonocline.io.gridded.means import monthly_means

_MOST_VALUES = 2**22  # read in each attempt to find water


def require_water(values: xr.DataArray, files: Catalogue, label: str, *, each: bool) -> None:
    """Raise `InputError` if `values` are all missing, or with `each`, those of any one place."""
    dry = ~np.isfinite(values.values).any(axis=(0, 1))
    if not (dry.any() if each else dry.all()):
        return
    cells = files.cells
    pick = (lambda a: a[dry.argmax()]) if each else np.mean
    lat, lon = float(pick(cells.lat)), float(pick(cells.lon))
    water = _nearest_water(files, lat, lon) if cells.grid.layout != "point" else None
    if water is None:
        raise InputError(f"{label}: every {values.name} is missing or impossible: check the file")
    place = place_label(lat=lat, lon=lon)
    km = distance_km(lat=lat, lon=lon, to_lat=water[0], to_lon=water[1])
    raise InputError(
        f"{label}: {place if each else f'the box round {place}'} is on land or has no data: "
        f"the nearest wet cell is {place_label(lat=water[0], lon=water[1])}, {km:,.0f} km away "
        f"(--lat {water[0]:g} --lon {wrap_longitude(water[1], lon - 180):g})"
    )


def _nearest_water(files: Catalogue, lat: float, lon: float) -> tuple[float, float] | None:
    """Search ever wider boxes, so that a fine global grid is not read whole for a coastal point."""
    grid = files.cells.grid
    for reach in (1.0, 4.0, 16.0, 180.0):
        across = min(180.0, reach / max(np.cos(np.radians(lat)), 1e-3))
        try:
            box = select(
                grid, lat=(lat - reach, lat + reach), lon=(lon - across, lon + across), radius=0
            )
        except InputError:
            continue
        months = files.months[-max(1, min(12, _MOST_VALUES // int(np.prod(box.shape)))) :]
        wet = np.isfinite(monthly_means({"": files.main}, months, box)[""]).any(axis=(0, 1))
        north, east = np.broadcast_arrays(box.lat[:, None] if wet.ndim == 2 else box.lat, box.lon)
        if wet.any():
            km = distance_km(lat=lat, lon=lon, to_lat=north[wet], to_lon=east[wet])
            if km.min() <= 111 * reach or reach == 180:  # else a nearer one may lie outside the box
                return float(north[wet][km.argmin()]), float(east[wet][km.argmin()])
    return None
