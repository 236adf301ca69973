import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import pchip_interpolate
from sklearn.svm import SVR

import sonocline
from sonocline import InputError, refine
from sonocline.stratification import refinement

GIVEN = {"C": 100, "epsilon": 0.01, "sigma": 1.5}
METHODS = ["svr", "linear", "pchip"]


def test_recovers_a_smooth_field_and_keeps_both_ends(smooth_sea, boa_levels):
    coarse = smooth_sea(boa_levels[:35], np.arange(-24.5, -16), np.arange(55.5, 66))
    fine = refine(coarse, degrees=0.1, metres=5)
    assert fine.chunks
    assert fine.shape == (101, 81, 101)
    assert [fine[dim].values[[0, -1]].tolist() for dim in fine.dims] == [
        [0, 500],
        [-24.5, -16.5],
        [55.5, 65.5],
    ]
    error = fine.values - smooth_sea(fine.depth, fine.lat, fine.lon).values
    assert np.sqrt(np.mean(error**2)) < 0.02
    errors = [fine.attrs[f"depth_left_out_rmse_{method}"] for method in ("svr", "pchip", "linear")]
    assert errors == sorted(errors)


def test_matches_scikit_learn_one_axis_after_another(smooth_sea):
    coarse = smooth_sea(np.arange(80, 161, 10), np.arange(5), np.arange(6))
    fine = refine(coarse, degrees=0.5, metres=5, **GIVEN)

    def halve(line):
        peer = SVR(C=100, epsilon=0.01, gamma=0.5 / 1.5**2, tol=1e-6)
        peer.fit(np.arange(len(line))[:, None], line)
        return peer.predict(np.arange(0, len(line) - 0.9, 0.5)[:, None])

    expected = coarse.values.astype(float)
    for axis in range(3):
        expected = np.apply_along_axis(halve, axis, expected)
    np.testing.assert_allclose(fine, expected, atol=1e-3)


def test_linear_and_pchip_match_their_references_and_report_the_left_out_error():
    depth = np.arange(0.0, 100, 10)
    profile = xr.DataArray(depth**2, {"depth": depth})
    linear, pchip = (refine(profile, metres=4, method=name) for name in ("linear", "PCHIP"))
    np.testing.assert_allclose(linear, np.interp(linear.depth, depth, profile))
    np.testing.assert_allclose(pchip, pchip_interpolate(depth, profile, pchip.depth))
    assert linear.depth_left_out_rmse_linear == pytest.approx(100)  # h² for a parabola


def test_rough_data_is_still_honoured():
    values = np.random.default_rng(0).normal(size=(12, 14))
    coarse = xr.DataArray(values, {"lat": np.arange(12), "lon": np.arange(14)})
    np.testing.assert_allclose(refine(coarse, degrees=0.5)[::2, ::2], values, atol=0.05)


@settings(max_examples=8)
@given(seed=st.integers(0, 999), method=st.sampled_from(METHODS))
def test_coasts_and_the_floor_stay_where_they_are(seed, method):
    levels = np.random.default_rng(seed).integers(0, 5, (5, 6))
    coords = {"depth": np.arange(4) * 10, "lat": np.arange(5), "lon": np.arange(6)}
    coarse = xr.DataArray(np.where(np.arange(4)[:, None, None] < levels, 7.0, np.nan), coords)
    fine = refine(coarse, degrees=0.2, metres=5, method=method, **GIVEN).compute()
    floor = coarse.depth.where(coarse.notnull()).max("depth")
    floor = floor.reindex(lat=fine.lat, lon=fine.lon, method="nearest")
    np.testing.assert_allclose(fine, xr.where(fine.depth <= floor, 7, np.nan))


@pytest.mark.parametrize("method", METHODS)
def test_no_value_crosses_land(smooth_sea, method):
    coarse = smooth_sea([100], np.arange(6), np.arange(13))
    coarse[..., 6] = np.nan
    changed = coarse.where(coarse.lon < 6, coarse * 3 - 40)
    west = [
        refine(x, degrees=0.25, method=method, **GIVEN).sel(lon=slice(6)) for x in (coarse, changed)
    ]
    np.testing.assert_allclose(*west, atol=1e-5)


def test_a_gap_in_a_column_is_bridged_but_not_its_ends():
    profile = xr.DataArray([np.nan, 20, np.nan, 16, np.nan], {"depth": [0, 10, 20, 30, 40]})
    fine = refine(profile, metres=5, method="linear")
    np.testing.assert_allclose(fine, [np.nan] * 2 + [20, 19, 18, 17, 16] + [np.nan] * 2)


@pytest.mark.parametrize("method", METHODS)
def test_a_global_grid_has_no_seam(smooth_sea, method):
    east = smooth_sea([110], np.arange(3), np.arange(2.5, 360, 5))
    east[:, 0, 20:30] = np.nan
    west = east.assign_coords(lon=(east.lon + 180) % 360 - 180).sortby("lon")
    east, west = (refine(each, degrees=1, method=method).compute() for each in (east, west))
    assert east.sizes["lon"] == 360
    east, west = (each.assign_coords(lon=each.lon % 360).sortby("lon") for each in (east, west))
    xr.testing.assert_allclose(east, west, atol=1e-4)


def test_chunks_and_tiles_do_not_matter(monkeypatch):
    ocean = sonocline.simulate(lat=(20, 25), lon=(160, 166), months=3).isel(depth=slice(12))
    whole = refine(ocean[["temperature"]], degrees=0.5, metres=8)
    monkeypatch.setattr(refinement, "TILE_VALUES", 400)
    tiled = refine(ocean[["temperature"]].chunk(time=1, depth=5, lon=4), degrees=0.5, metres=8)
    assert tiled.temperature.data.npartitions > 10
    xr.testing.assert_allclose(whole, tiled, atol=1e-5)
    assert whole.temperature.attrs == tiled.temperature.attrs
    assert whole.temperature.simulated == "true"


def test_a_parameter_can_be_given_for_one_axis(smooth_sea):
    fine = refine(smooth_sea([0], range(6), range(6)), degrees=0.5, sigma={"lat": 2.5})
    assert fine.lat_sigma == 2.5 != fine.lon_sigma


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "nothing to refine"),
        ({"degrees": 0}, "above 0"),
        ({"metres": np.nan}, "must be a number"),
        ({"degrees": 1e-9}, "over the limit"),
        ({"metres": 5, "method": "cubic"}, "svr, linear, pchip"),
        ({"metres": 5, "C": -1}, "C must be"),
        ({"metres": 5, "sigma": {"x": 1}}, "depth, lat, lon"),
    ],
)
def test_bad_requests_are_refused(smooth_sea, options, message):
    with pytest.raises(InputError, match=message):
        refine(smooth_sea([0, 10], [0, 1], [0, 1]), **options)


@pytest.mark.parametrize("background", [0, 0.03])
def test_an_unresolved_thermocline_gains_no_false_layer(boa_levels, background):
    depth, core = boa_levels[:35], np.arange(25, 400, 9.3)[:, None]
    values = 20 - 5 * np.tanh((depth - core) / 3) - background * depth
    fine = refine(xr.DataArray(values, {"depth": depth}, ("cast", "depth")), metres=5).compute()
    assert (sonocline.thermocline(fine).layer_count == 1).all()


def test_mixed_water_beside_a_front_stays_mixed():
    depth, lon = np.arange(0.0, 100, 10), np.arange(14.0)
    stratified = np.isin(lon, [0, 1, 2, 8, 9])
    values = 12 + 4 * (1 - np.tanh((depth[:, None] - 45) / 8)) * stratified
    fine = refine(xr.DataArray(values, {"depth": depth, "lon": lon}), degrees=0.1).compute()
    assert 11.9 < fine.min() < fine.max() < 20.1
    found = sonocline.thermocline(fine)
    assert not found.inversion.any()
    assert not found.present.sel(lon=slice(3, 7)).any()


def test_a_resolved_wave_is_left_to_plain_svr():
    wave = xr.DataArray(np.sin(np.arange(30) / 2), {"lon": np.arange(30)})
    fine = refine(wave, degrees=0.1)
    plain = refine(wave, degrees=0.1, **{name: fine.attrs[f"lon_{name}"] for name in GIVEN})
    np.testing.assert_allclose(fine, plain, atol=1e-6)
