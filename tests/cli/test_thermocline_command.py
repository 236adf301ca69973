import json

import pandas as pd
import pytest
import xarray as xr
from distributed import LocalCluster

import sonocline
from sonocline.atlas.simulated import write_boa


@pytest.fixture(scope="module")
def boa(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sea") / "BOA_Argo"
    return write_boa(folder, lat=(20, 23), lon=(178, 182), months=30)


def test_a_refined_month(command, boa, tmp_path):
    options = ["--time", "2005-08", "--refine", 0.5, "--all-layers", "--mixed-layer", "density"]
    status, out, _ = command("thermocline", boa, *options, "-o", tmp_path / "map.nc")
    assert status == 0
    assert out.startswith("A thermocline is found for 2005-08")
    assert "Left-out RMSE" in out
    assert "SIMULATED" in out
    result = xr.load_dataset(tmp_path / "map.nc")
    assert result.present.dims == ("time", "lat", "lon", "layer")
    assert result.mixed_layer_depth.shape == (1, 5, 7)
    assert result.area > 0


def test_a_forecast_of_the_boundary(command, boa, tmp_path):
    options = ["--months", 48, "--model", "svr", "--set", "window=6", "--draws", 10]
    status, out, _ = command(
        "thermocline", boa, *options, "--depths", 100, "-o", tmp_path / "a.geojson"
    )
    assert status == 0
    assert "forecast for 2006-07 to 2010-06" in out
    found = [f["properties"] for f in json.loads((tmp_path / "a.geojson").read_text())["features"]]
    assert len({properties["time"] for properties in found}) == 48
    assert {properties["depth"] for properties in found} == {None, 100}


def test_a_saved_model_is_used_as_it_is(command, boa, tmp_path):
    sonocline.fit(sonocline.read(boa).sound_speed, "damped", leads=3).save(tmp_path / "c.model")
    status, out, _ = command("thermocline", boa, "--model", tmp_path / "c.model")
    assert status == 0
    assert "sound speed cline is forecast for 2006-07 to 2006-09" in out


def test_a_cluster_gives_the_same_maps_and_forecast(command, boa, tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    files = tmp_path / "here.nc", tmp_path / "there.nc"
    with LocalCluster(n_workers=1, processes=False, **options) as cluster:
        for job in (["--time", "2005-08", "--refine", 0.5], ["--months", 2, "--model", "damped"]):
            tasks, scheduler = cluster.scheduler.n_tasks, ["--scheduler", cluster.scheduler_address]
            assert command("thermocline", boa, *job, "-o", files[0])[0] == 0
            assert command("thermocline", boa, *job, *scheduler, "-o", files[1])[0] == 0
            assert cluster.scheduler.n_tasks > tasks
            xr.testing.assert_allclose(*map(xr.load_dataset, files), rtol=1e-3)


def test_casts_give_a_row_each(command, tmp_path):
    rows = [
        f"2020-0{month}-05,50,-30,{depth},{10 + (month == 8) * 5 * (depth < 45)},35"
        for month in (2, 8)
        for depth in range(0, 100, 10)
    ]
    (tmp_path / "in.csv").write_text(
        "\n".join(["date,lat,lon,depth (m),temperature (C),salinity", *rows])
    )
    assert command("thermocline", tmp_path / "in.csv", "-o", tmp_path / "out.csv")[0] == 0
    table = pd.read_csv(tmp_path / "out.csv")
    assert table.present.tolist() == [False, True]
    assert table.core_depth[1] == 45


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--time", "1999-01"], "choose from 2004-01 to 2006-06"),
        (["--time", "2005-01", "--months", 3], "not a forecast"),
        (["--variable", "oxygen"], "has no oxygen"),
        (["--refine", 1e-8], "over the limit"),
        (["--interpolation", "pchip"], "give --refine"),
        (["--depths", "50"], ".geojson"),
    ],
)
def test_a_mistake_gives_one_line(command, boa, options, message):
    status, _, err = command("thermocline", boa, *options)
    assert status == 1
    assert message in err
    assert err.count("\n") == 1


def test_a_mixed_layer_without_its_method_is_named(command, boa):
    status, _, err = command("thermocline", boa, "--mixed-layer", "-o", "layers.nc")
    assert status == 2
    assert "--mixed-layer" in err
