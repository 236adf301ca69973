from pathlib import Path

import numpy as np
import pytest
import xarray as xr

from sonocline.atlas.floor import distance_to_land, sea_floor
from sonocline.conventions import distance_km

ETOPO = Path("/usr/share/ferret-vis/data/etopo5.cdf")


@pytest.mark.skipif(not ETOPO.exists(), reason="needs Debian's ferret-datasets")
def test_depths_are_within_their_rounding_of_the_source():
    with xr.open_dataset(ETOPO) as source:
        depth = -source.ROSE[:-1:37, ::41].values
    ours = sea_floor(lat=np.arange(0, 2160, 37) / 12 - 90, lon=np.arange(0, 4320, 41) / 12).values
    deep = depth > 200
    assert (
        abs(ours - depth)[deep] <= 0.42 * np.sqrt(depth[deep]) + 28 * (depth[deep] < 1100)
    ).all()
    assert np.isnan(ours[depth <= 0]).all()


@pytest.mark.parametrize(
    ("lat", "lon", "low", "high"),
    [(90, 0, 4000, 4500), (43, 34, 2000, 2300), (56, 3, 50, 90), (11.35, 142.2, 9000, 11_000)],
)
def test_known_depths(lat, lon, low, high):
    assert low < sea_floor(lat=lat, lon=lon) < high


@pytest.mark.parametrize(("lat", "lon"), [(48, 20), (-90, 0), (29.6, 27), (19.6, -155.5)])
def test_land_even_below_sea_level(lat, lon):
    assert np.isnan(sea_floor(lat=lat, lon=lon))
    assert distance_to_land(lat=lat, lon=lon) == 0


def test_distance_to_a_known_cape():
    to_cape = distance_km(lat=-38, lon=20, to_lat=-34.83, to_lon=20)  # Agulhas
    assert float(distance_to_land(lat=-38, lon=20)) == pytest.approx(to_cape, abs=12)


def test_the_date_line_has_no_seam():
    for function in (sea_floor, distance_to_land):
        west, east = function(lat=30, lon=[179.99999, -179.99999]).values
        assert west == pytest.approx(east, abs=1)
