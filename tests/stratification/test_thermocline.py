import dask.array
import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import sonocline
from sonocline import InputError, thermocline
from sonocline.stratification.entropy import entropy_weights, score_factors

METRES = np.arange(0.0, 500)


def profile(values, depth=METRES, name=None):
    return xr.DataArray(np.asarray(values, float), {"depth": depth}, name=name)


def step(core, width, drop, depth=METRES):
    return -drop / 2 * np.tanh((depth - core) / width)


@pytest.mark.parametrize("width", [3, 10, 30, 60])
def test_a_planted_core_is_found_on_boa_levels(boa_levels, width):
    core = xr.DataArray(np.arange(25, 420, 0.7))
    found = thermocline(15 + step(core, width, 12, profile(boa_levels, boa_levels)))
    assert found.present.all()
    assert abs(found.core_depth - core).max() < 7.5


@pytest.mark.parametrize("width", [6, 10, 20, 60])
def test_a_planted_core_is_found_between_levels_50_m_apart(boa_levels, width):
    core = xr.DataArray(np.arange(420, 1200, 0.7))
    found = thermocline(15 + step(core, width, 12, profile(boa_levels, boa_levels)))
    assert abs(found.core_depth - core).max(skipna=False) < 7.5


def test_a_tanh_layer_has_its_known_edges_and_strength():
    found = thermocline(profile(15 + step(120.3, 30, 12)))
    half = 30 * np.arccosh(np.sqrt(0.2 / 0.05))
    expected = {"top": 120.3 - half, "bottom": 120.3 + half, "thickness": 2 * half}
    expected |= {"core_depth": 120.3, "strength": 0.2, "change": 12 * np.tanh(half / 30)}
    assert {name: float(found[name]) for name in expected} == pytest.approx(expected, rel=3e-3)
    assert not found.inversion


@pytest.mark.parametrize("method", ["gradient", "max-gradient", "d20", "fiedler"])
def test_none_in_uniform_water_or_on_land(method):
    depth = np.arange(0, 200, 0.1)
    noisy = 20.5 + np.random.default_rng(0).normal(0, 0.01, len(depth))
    columns = [np.full_like(depth, 20), noisy, np.full_like(depth, np.nan)]
    found = thermocline(xr.DataArray(columns, {"depth": depth}, ("cast", "depth")), method=method)
    assert not found.present.any()
    assert found.core_depth.isnull().all()
    assert found.observed.values.tolist() == [True, True, False]


def test_a_straight_layer_has_its_core_in_the_middle():
    found = thermocline(profile(np.interp(METRES, [50, 150], [25, 12])))
    assert found.core_depth == pytest.approx(100, abs=0.5)


def test_the_top_level_alone_makes_no_layer():
    assert not thermocline(profile([20.8, 20, 20, 20], [0, 10, 20, 30])).present


def test_every_layer_in_order_with_inversions_marked():
    values = profile(15 + step(30, 5, 2) + step(150, 20, 10) + step(300, 8, -3))
    layers = thermocline(values, all_layers=True)
    np.testing.assert_allclose(layers.core_depth, [30, 150, 300], atol=0.1)
    assert layers.inversion.values.tolist() == [False, False, True]
    assert layers.main.values.tolist() == [False, True, False]
    assert thermocline(values).layer_count == 3
    assert thermocline(values, score=["top"]).core_depth == pytest.approx(300, abs=0.1)
    xr.testing.assert_identical(thermocline(values.chunk(), all_layers=True).compute(), layers)


@given(seed=st.integers(0, 9999))
def test_layers_are_the_runs_of_central_differences_over_the_threshold(seed):
    rng = np.random.default_rng(seed)
    depth = np.cumsum(rng.uniform(4, 30, 25))
    values = np.where(rng.random(25) < 0.2, np.nan, rng.normal(size=25).cumsum())
    z, t = depth[np.isfinite(values)], values[np.isfinite(values)]
    slope = (t[2:] - t[:-2]) / (z[2:] - z[:-2])
    sign = np.sign(slope) * (np.abs(slope) > 0.05)
    found = thermocline(profile(values, depth)[::-1], all_layers=True).dropna("layer")
    assert found.layer_count == np.count_nonzero(sign * np.diff(sign, prepend=0))
    levels = profile(z[1:-1], z[1:-1]).astype(np.float32)
    inside = ((found.top <= levels) & (levels <= found.bottom)).any("layer")
    np.testing.assert_array_equal(inside, sign != 0)
    assert ((found.top <= found.core_depth) & (found.core_depth <= found.bottom)).all()


@given(seed=st.integers(0, 9999))
def test_entropy_scores_follow_the_equations(seed):
    x = np.random.default_rng(seed).gamma([0.5, 2, 9], size=(30, 3))
    scaled = (x - x.min(0)) / (x.max(0) - x.min(0))
    p = scaled / scaled.sum(0)
    gain = 1 + (p * np.log(np.where(p > 0, p, 1))).sum(0) / np.log(30)
    np.testing.assert_allclose(entropy_weights(x), gain / gain.sum())
    np.testing.assert_allclose((x - x.min(0)) @ score_factors(x), p @ gain / gain.sum())


def test_the_other_definitions_by_hand():
    values = profile([28, 28, 26, np.nan, 16, 14, 7.2, 5], [0, 20, 40, 50, 80, 200, 400, 600])
    steepest = thermocline(values, method="max-gradient")
    assert [steepest[k] for k in ("top", "bottom", "core_depth", "strength")] == [40, 80, 60, 0.25]
    assert thermocline(values, method="D20").core_depth == 64
    assert thermocline(values, method="isotherm", isotherm=15).core_depth == 140
    assert not thermocline(values, method="d29").present
    fiedler = thermocline(values, method="fiedler")  # 27.2, 22.2 and 17.2 °C
    np.testing.assert_allclose([fiedler.top, fiedler.core_depth, fiedler.bottom], [28, 55.2, 75.2])


def test_other_variables_have_their_own_clines():
    ocean = xr.Dataset(
        {
            "temperature": profile(10 + step(60, 10, 3)),
            "salinity": profile(34 + step(200, 20, -2)),
            "sound_speed": profile(1500 + step(90, 20, 20) + step(300, 20, 4)),
        }
    )
    cores = {"temperature": 60, "salinity": 200, "density": 200, "sound_speed": 90}
    for variable, core in cores.items():
        found = thermocline(ocean, variable=variable)
        assert found.core_depth == pytest.approx(core, abs=1)
        assert not found.inversion
    assert thermocline(ocean.salinity).cline == "halocline"
    assert thermocline(ocean[["sound_speed"]]).layer_count == 1


def test_chunks_and_the_first_meridian_do_not_matter():
    ocean = sonocline.simulate(lat=(30, 40), lon=(0, 359), months=2).temperature.compute()
    whole = thermocline(ocean)
    assert whole.layer_count.max() > 1
    xr.testing.assert_identical(thermocline(ocean.chunk(time=1, depth=20, lon=99)).compute(), whole)
    turned = ocean.assign_coords(lon=(ocean.lon + 180) % 360 - 180).sortby("lon")
    np.testing.assert_array_equal(thermocline(turned).top.roll(lon=180), whole.top)


def test_each_month_is_read_about_once():
    ocean = sonocline.simulate(months=48).temperature.compute()
    reads = []

    def read(block):
        reads.append(block.shape)
        return block

    lazy = ocean.copy(data=dask.array.map_blocks(read, ocean.chunk(time=1).data, meta=ocean.data))
    found = thermocline(lazy)
    assert len(reads) == 4
    found.compute()
    assert len(reads) == 4 + 48


def test_no_false_edge_along_the_shelf_break(real_data):
    ocean = sonocline.read(real_data / "records" / "celtic_sea.nc").temperature
    august = ocean.sel(time=ocean.time.dt.month == 8, lat=slice(48.5, 50.5), lon=slice(-12, -8))
    floor = august.depth.where(august[0].notnull()).max("depth")
    present = thermocline(august).present
    assert present.where(floor > 200).mean() > 0.95
    assert present.where(floor <= 200).mean() > 0.95


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "curvature"}, "gradient, max-gradient"),
        ({"threshold": -1}, "0 or more"),
        ({"threshold": np.nan}, "must be a number"),
        ({"method": "d20", "threshold": 0.1}, "takes no threshold"),
        ({"isotherm": 14}, "takes no isotherm"),
        ({"variable": "salinity"}, "whole Dataset"),
        ({"score": ["age"]}, "top, strength"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        thermocline(profile(METRES), **options)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (METRES, "xarray object"),
        (xr.DataArray(METRES), "no depth axis"),
        (profile(METRES, -METRES), "positive down"),
        (profile([1, 2, 3], [0, 5, 5]), "repeated"),
        (profile([], np.zeros(0)), "no depth"),
    ],
)
def test_bad_data_is_named(data, message):
    with pytest.raises(InputError, match=message):
        thermocline(data)
