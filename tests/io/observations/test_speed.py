import gsw
import numpy as np
import pandas as pd
import pytest

import sonocline
from sonocline.io.observations import speed

PLACES = [
    (57.33, 20.04, 7.0),
    (-70.46, 179.97, 34.5),
    (22.75, -158.0, 35.0),
    (22.76, -158.01, 35.2),
]


@pytest.mark.parametrize("axis", ["depth", "pressure"])
def test_each_cast_gets_the_speed_of_its_own_place(saved, monkeypatch, axis):
    monkeypatch.setattr(speed, "BLOCK_CELLS", 20)
    rows = [
        (f"2020-01-0{day}", lat, lon, level + day, 3.0, salinity)
        for day, (lat, lon, salinity) in enumerate(PLACES, 1)
        for level in (0, 200, 4000)
    ]
    table = pd.DataFrame(rows, columns=["time", "lat", "lon", axis, "temperature", "salinity"])
    found = sonocline.read_casts(saved(table)).sound_speed.values
    pressure = gsw.p_from_z(-table.depth, table.lat) if axis == "depth" else table.pressure
    absolute = gsw.SA_from_SP(table.salinity, pressure, table.lon, table.lat)
    expected = gsw.sound_speed_t_exact(absolute, 3.0, pressure)
    np.testing.assert_allclose(found[~np.isnan(found)], expected, atol=1e-3, rtol=0)
