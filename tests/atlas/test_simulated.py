import numpy as np
import pytest
import xarray as xr
from scipy.io import loadmat

from sonocline.atlas.climatology import climatology
from sonocline.atlas.simulated import simulate, write_boa
from sonocline.errors import InputError

COAST = {"lat": (35.5, 39.5), "lon": (-11.5, 1.5), "months": 2}  # Iberia, across Greenwich


def test_it_is_labelled_and_follows_the_data_model():
    ocean = simulate(**COAST)
    assert ocean.sound_speed.dims == ("time", "depth", "lat", "lon")
    assert ocean.sound_speed.shape == (2, 58, 5, 14)
    assert ocean.simulated == ocean.sound_speed.simulated == ocean.salinity.simulated == "true"
    wet = ocean.sound_speed.notnull().sum("depth")[0]
    assert wet.sel(lat=39.5, lon=-4.5) == 0
    assert 0 < wet.sel(lat=35.5, lon=-6.5) < wet.sel(lat=35.5, lon=-11.5) == 58


def test_a_cell_depends_on_the_seed_but_not_on_the_box_or_the_length():
    box = simulate(lat=(20, 25), lon=(175, -175), months=9)
    point = simulate(lat=22.5, lon=-177.5, months=5)
    np.testing.assert_allclose(
        box.temperature.sel(lat=22.5, lon=182.5)[:5], point.temperature, atol=1e-4
    )
    other = simulate(lat=22.5, lon=-177.5, months=5, seed=1)
    assert abs(other.temperature - point.temperature).max() > 0.1


def test_it_has_the_seasons_of_the_atlas_and_red_noise():
    surface = simulate(lat=40.5, lon=-160.5, start="2000-04", months=360).temperature[:, 0]
    atlas = climatology(lat=40.5, lon=-160.5, depth=0, month=surface.time.dt.month).temperature
    anomaly = (surface - atlas).values
    assert anomaly.std() == pytest.approx(0.6, rel=0.2)
    assert np.corrcoef(anomaly[1:], anomaly[:-1])[0, 1] == pytest.approx(np.exp(-1 / 3), abs=0.1)


def test_eddies_drift_west():
    ocean = simulate(lat=20.5, lon=(130, 190), months=60)
    anomaly = ocean.temperature.sel(depth=400, method="nearest")
    anomaly = anomaly - anomaly.mean("time")
    likeness = {east: xr.corr(anomaly, anomaly.shift(time=3, lon=east)) for east in range(-7, 8)}
    assert max(likeness, key=likeness.get) == -4


def test_both_layouts_hold_the_simulated_values(tmp_path):
    ocean = simulate(**COAST)
    expected = ocean.sortby(ocean.lon % 360).isel(time=1)
    folder = write_boa(tmp_path / "nc", **COAST)
    assert sorted(p.name for p in folder.iterdir()) == [
        "BOA_Argo_2004_01.nc",
        "BOA_Argo_2004_02.nc",
    ]
    file = xr.load_dataset(folder / "BOA_Argo_2004_02.nc", decode_times=False)
    assert (file.temp.dims, file.simulated) == (("time", "pres", "lat", "lon"), "true")
    assert (file.lon[0], file.lon[-1], file.pres[-1]) == (0.5, 359.5, 1975)
    np.testing.assert_allclose(file.temp[0], expected.temperature, atol=1e-4)
    mat = loadmat(write_boa(tmp_path / "mat", ending=".mat", **COAST) / "BOA_Argo_2004_02.mat")
    assert (mat["lon"].shape, mat["simulated"]) == ((14, 5), "true")
    np.testing.assert_allclose(mat["salt"], expected.salinity.T, atol=1e-4)


@pytest.mark.parametrize("ending", [".nc", ".mat"])
def test_only_simulated_files_are_replaced(tmp_path, ending):
    for _ in range(2):
        write_boa(tmp_path, ending=ending, **COAST)
    real = tmp_path / f"BOA_Argo_2004_01{ending}"
    real.write_text("precious")
    with pytest.raises(InputError, match="not simulated"):
        write_boa(tmp_path, ending=ending, **COAST)
    assert real.read_text() == "precious"


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"lat": 48.0, "lon": 20.0}, "only land at 48°N 20°E"),
        ({"months": 0}, "1 or more"),
        ({"lat": (20.6, 20.9)}, "wider range"),
        ({"lat": (-80, 80), "lon": (0, 360), "spacing": 0.01}, "GB"),
    ],
)
def test_impossible_requests(request_, message):
    with pytest.raises(InputError, match=message):
        simulate(**request_)
