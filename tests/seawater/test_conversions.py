import gsw
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sonocline.seawater.conversions import in_situ_temperature, practical_salinity

places = st.sampled_from([{"lat": 57, "lon": 20}, {"lat": 40, "lon": -170}, {"lat": -60, "lon": 0}])


@given(st.floats(-1, 30), st.floats(1, 40), st.floats(0, 6000), places)
def test_conversions_undo_those_of_gsw(temperature, salinity, pressure, place):
    absolute = gsw.SA_from_SP(salinity, pressure, place["lon"], place["lat"])
    assert practical_salinity(absolute, pressure=pressure, **place) == pytest.approx(salinity)
    for kind, given_as in [("potential", gsw.pt0_from_t), ("conservative", gsw.CT_from_t)]:
        other = given_as(absolute, temperature, pressure)
        back = in_situ_temperature(other, kind=kind, salinity=salinity, pressure=pressure, **place)
        assert back == pytest.approx(temperature, abs=1e-8)


def test_missing_salinity_does_not_erase_a_temperature():
    known, unknown = in_situ_temperature(2, kind="potential", salinity=[35, np.nan], depth=4000)
    assert unknown == known > 2.3
