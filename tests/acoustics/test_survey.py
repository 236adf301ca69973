import numpy as np
import pytest
import xarray as xr

from sonocline import InputError, depth_error


def test_uniform_water_gives_the_error_of_snells_law(column):
    used, truth = column([0, 200], [1510, 1510]), column([0, 200], [1500, 1500])
    survey = depth_error(used, truth=truth, bottom=100, draft=4, angles=[0, 45, 60])
    reported = np.radians([0, 45, 60])
    real = np.arcsin(np.sin(reported) * 1500 / 1510)
    expected = 96 * (1510 / 1500 * np.cos(reported) / np.cos(real) - 1)
    assert survey.depth_error.values == pytest.approx(expected, abs=1e-6)
    assert survey.depth_error[0] > 0 > survey.depth_error[2]


def test_the_swath_ends_at_the_last_beam_inside_each_order(column):
    survey = depth_error(column([0, 50], [1500, 1500]), truth=column([0, 50], [1500, 1485]))
    allowed = np.hypot([0.15, 0.25, 0.5, 1], 50 * np.array([0.0075, 0.0075, 0.013, 0.023]))
    assert survey.allowed_error.values == pytest.approx(allowed)
    for order, angle in survey.widest_angle.to_series().items():
        limit, error = survey.allowed_error.sel(order=order), abs(survey.depth_error)
        assert error.sel(angle=slice(angle)).max() <= limit < error.sel(angle=angle + 1)
        width = survey.swath_width.sel(order=order)
        assert width == pytest.approx(100 * np.tan(np.radians(angle)), rel=0.06)


def test_no_swath_is_claimed_when_even_nadir_fails(column):
    survey = depth_error(column([0, 100], [1500, 1500]), truth=column([0, 100], [1450, 1450]))
    assert survey.widest_angle.isnull().all()


def test_draws_give_the_error_at_95_percent(column):
    mean = column([0, 1000], [1500, 1500])
    offsets = xr.DataArray(np.random.default_rng(0).normal(0, 3, 4000), dims="draw")
    plan = xr.Dataset({"sound_speed": mean, "sound_speed_draws": mean + offsets})
    nadir = depth_error(plan, bottom=1000, angles=0).depth_error.item()
    assert nadir == pytest.approx(1.96 * 3 / 1500 * 1000, rel=0.04)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"truth": None}, "no draws"),
        ({"bottom": -5}, "positive down"),
        ({"angles": [90]}, "under 90"),
        ({"draft": 6000}, "not in the water"),
    ],
)
def test_mistakes_are_named(munk, options, cause):
    with pytest.raises(InputError, match=cause):
        depth_error(munk, **{"truth": munk} | options)


def test_feet_a_second_are_refused(munk):
    with pytest.raises(InputError, match="m/s"):
        depth_error(munk * 3.28, truth=munk)
