import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from sonocline import InputError
from sonocline.acoustics.stencil import stencil


def value_at(field, lat, lon):
    record = field.expand_dims(depth=[0.0]).to_dataset(name="sound_speed")
    near = stencil(record, lat=np.array([lat]), lon=np.array([lon]))
    return near.blend(record.sound_speed.isel(near.columns).values).item()


def grid(lat, lon):
    north, east = xr.DataArray(lat, {"lat": lat}), xr.DataArray(lon, {"lon": lon})
    return 3.0 * north + east


@given(st.floats(10, 14), st.floats(178, 182), st.sampled_from([0, -360]))
def test_a_plane_is_recovered_across_the_date_line(lat, lon, turn):
    field = grid(np.arange(10.0, 15), np.arange(178.0, 183))
    assert value_at(field, lat, lon + turn) == pytest.approx(3 * lat + lon, abs=3e-3)


def test_a_global_grid_has_no_seam():
    assert value_at(grid([0.0, 1], np.arange(0.5, 360)), 0, 0) == pytest.approx((0.5 + 359.5) / 2)


def test_land_is_passed_over():
    field = grid([0.0, 1], [0.0, 1])
    assert value_at(field.where(field.lon == 0), 0.5, 0.5) == pytest.approx(1.5)


def test_stations_are_joined_to_the_neighbour_on_the_other_side():
    lon = np.array([0.0, 0.1, 0.9])
    line = xr.DataArray(10 * lon, {"lat": ("station", 0 * lon), "lon": ("station", lon)}, "station")
    assert value_at(line, 0, 0.2) == pytest.approx(2, abs=0.01)
    assert value_at(line, 0, -0.2) == 0
    with pytest.raises(InputError, match="outside"):
        value_at(line, 2, 0.2)


def test_a_place_off_the_grid_is_refused():
    with pytest.raises(InputError, match=r"outside .* covers 0°N 0°E to 1°N 1°E"):
        value_at(grid([0.0, 1], [0.0, 1]), 0.5, 1.6)
