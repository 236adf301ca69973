import pytest
from hypothesis import given
from hypothesis import strategies as st

from sonocline.seawater.depth import depth_from_pressure, pressure_from_depth


def test_check_values():
    assert pressure_from_depth(7321.45, lat=30, method="saunders") == pytest.approx(
        7500.007, abs=1e-3
    )
    assert depth_from_pressure(1000, lat=4) == pytest.approx(992.0919, abs=1e-4)  # TEOS-10
    assert str(depth_from_pressure(0, lat=30)) == "0.0"


@given(st.floats(0, 12_000), st.floats(-90, 90), st.sampled_from(["gsw", "saunders"]))
def test_round_trip(depth, lat, method):
    pressure = pressure_from_depth(depth, lat=lat, method=method)
    assert depth_from_pressure(pressure, lat=lat, method=method) == pytest.approx(depth, abs=1e-6)
