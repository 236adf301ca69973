import dask
import numpy as np
import pytest
import xarray as xr

import sonocline
from sonocline import acoustic_features


def test_munks_profile_has_a_channel_and_no_duct(munk):
    found = acoustic_features(munk)
    assert found.channel_axis == 1300
    assert np.interp(found.critical_depth, munk.depth, munk) == pytest.approx(munk[0].item())
    assert found.depth_excess == pytest.approx(5000 - found.critical_depth.item(), abs=1e-3)
    assert (found.sonic_layer_depth, found.chance_of_duct) == (0, 0)
    assert "Surface duct: none" in found.summary


def test_a_floor_above_the_critical_depth_leaves_no_excess(munk):
    found = acoustic_features(munk, bottom=3003)
    assert found.channel_axis == 1300
    assert found.critical_depth.isnull()
    assert acoustic_features(munk, bottom=1000).channel_axis.isnull()


def test_fifty_metres_of_mixed_layer_cut_off_at_530_hz(column):
    found = acoustic_features(column([0, 20, 21, 50, 200], [1499.2, 1499.5, 1499.4, 1500, 1480]))
    assert found.sonic_layer_depth == 50
    assert found.duct_cutoff == pytest.approx(530, abs=1)


def test_polar_water_is_one_duct_with_no_channel(column):
    found = acoustic_features(column([0, 1000, 3000], [1440, 1460, 1495]))
    assert found.sonic_layer_depth == 3000
    assert "Sound channel: none" in found.summary


def test_features_come_from_the_draws_and_not_from_the_mean(column):
    depth, layers = np.arange(0.0, 301), np.linspace(20, 100, 81)
    ducts = [np.interp(depth, [0, z, 300], [1500, 1500 + z / 60, 1450]) for z in layers]
    draws = xr.DataArray(ducts + 19 * [1500 - depth / 6], {"depth": depth}, ("draw", "depth"))
    found = acoustic_features(
        xr.Dataset({"sound_speed": draws.mean("draw"), "sound_speed_draws": draws}), level=0.5
    )
    assert found.chance_of_duct == pytest.approx(0.81)
    assert found.sonic_layer_depth == pytest.approx(50.5, abs=1)
    assert found.sonic_layer_depth_upper == pytest.approx(75, abs=1)
    assert found.duct_cutoff == pytest.approx(1501 / 0.008 / 60**1.5, rel=1e-3)


def test_absorption_is_the_mean_over_the_column(column):
    depth, water = np.arange(0.0, 101, 10), {"temperature": 12.0, "salinity": 35.0}
    found = acoustic_features(
        column(depth, sonocline.sound_speed(depth=depth, **water)), frequency=200e3
    )
    expected = sonocline.absorption(frequency=200e3, depth=50, **water)
    assert found.absorption.item() == pytest.approx(expected, rel=1e-3)


def test_maps_stay_lazy_and_agree_with_each_column_alone(monkeypatch):
    monkeypatch.setattr("sonocline.acoustics.feature_table.BATCH", 500)
    speed = sonocline.simulate(lat=(24, 27), lon=(165, 168), months=24).sound_speed.copy()
    speed[:, :, 0, 0] = np.nan
    speed[:, 40:, 1, 1] = np.nan
    forecast = sonocline.fit(speed, "damped", leads=2).predict(speed, draws=9)

    def refuse(*_, **__):
        raise AssertionError("computed")

    with dask.config.set(scheduler=refuse):
        lazy = acoustic_features(forecast.chunk(lat=2, depth=30, draw=5), frequency=12e3)
    maps = lazy.compute()
    xr.testing.assert_allclose(maps, acoustic_features(forecast, frequency=12e3))
    assert maps.simulated == "true"
    assert maps.channel_axis.dims == ("time", "lat", "lon")
    assert maps.chance_of_duct[:, 0, 0].isnull().all()
    whole, short = {"time": 1, "lat": 2, "lon": 1}, {"time": 0, "lat": 1, "lon": 1}
    alone = acoustic_features(forecast.isel(whole), frequency=12e3)
    xr.testing.assert_allclose(maps.isel(whole), alone, rtol=3e-3)
    alone = acoustic_features(forecast.isel(short))
    assert maps.critical_depth.isel(short) == pytest.approx(alone.critical_depth.item(), rel=3e-3)
