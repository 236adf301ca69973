import subprocess
import sys

import pandas as pd
import pytest
import xarray as xr

import sonocline
from sonocline.atlas.simulated import write_boa


@pytest.fixture(scope="module")
def boa(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sea") / "BOA_Argo"
    return write_boa(folder, lat=(23.5, 25.5), lon=(178.5, 181.5), months=40)


def test_argo_data_is_forecast_end_to_end(command, real_data, tmp_path):
    status, out, _ = command(
        "forecast", real_data / "records/papa_argo.nc", "-o", tmp_path / "forecast.nc"
    )
    forecast = xr.load_dataset(tmp_path / "forecast.nc")
    assert status == 0
    assert forecast.indexes["time"].equals(pd.date_range("2024-01", "2024-12", freq="MS"))
    assert forecast.sound_speed.count() == 12 * 58
    assert (forecast.sound_speed_upper > forecast.sound_speed_lower).all()
    assert "papa_argo.nc" in forecast.source
    assert "that of climatology" in out
    assert "that of damped persistence" in out


def test_a_saved_model_forecasts_from_a_new_month(command, boa, tmp_path):
    older, place = sorted(boa.iterdir())[:-1], ["--lat", "24.5N", "--lon", "179.5W"]
    model, output = tmp_path / "sea.model", tmp_path / "out.nc"
    command("forecast", *older, *place, "--save-model", model, "-o", output)
    status, out, _ = command("forecast", boa, *place, "--model", model, "--months", 2, "-o", output)
    history = sonocline.read(boa, lat=24.5, lon=180.5).sound_speed
    expected = sonocline.fit(history[:-1]).predict(history).sound_speed[:2]
    assert status == 0
    assert (xr.load_dataset(output).sound_speed.values == expected.values).all()
    assert "2007-05 to 2007-06" in out
    assert "SIMULATED" in out


def test_a_model_in_the_working_folder_takes_settings(command, boa, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "flat_sea.py").write_text(
        "import dataclasses, sonocline, xarray\n"
        "@dataclasses.dataclass\n"
        "class Flat(sonocline.Model):\n"
        "    value: float = 0\n"
        "    def fit(self, history, leads, seed): return xarray.Dataset()\n"
        "    def predict(self, state, history, leads): return self.value\n"
    )
    model = ["--model", "flat_sea:Flat", "--set", "value=4.5", "--variable", "temperature"]
    assert command("forecast", boa, *model, "-o", "out.csv")[0] == 0
    assert set(pd.read_csv("out.csv").temperature) == {4.5}


def test_acoustic_maps_come_with_a_forecast(command, boa, tmp_path):
    command("forecast", boa, "--months", 2, "--acoustics", "-o", tmp_path / "out.nc")
    forecast = xr.load_dataset(tmp_path / "out.nc")
    assert forecast.channel_axis.dims == ("time", "lat", "lon")
    assert 600 < forecast.channel_axis.mean() < 1300
    assert "draw" not in forecast.dims


def test_backtest_prints_and_writes_the_baselines(command, boa, tmp_path):
    status, out, _ = command("backtest", boa, "--test-from", "2006-07", "-o", tmp_path / "out.csv")
    assert status == 0
    assert "2006-07 to 2007-04" in out
    assert set(pd.read_csv(tmp_path / "out.csv").model) == {"auto", "climatology", "damped"}


@pytest.mark.parametrize(
    ("options", "expected", "cause"),
    [
        (["--months", "0"], 2, "--months"),
        (["--lat", "north"], 1, "decimal degrees"),
        (["--lat", "60", "--lon", "0"], 1, "BOA_Argo"),
        (["--variable", "oxygen"], 1, "unknown variable 'oxygen'"),
        (["--model", "lost.model"], 1, "lost.model does not exist"),
        (["--set", "window"], 1, "KEY=VALUE"),
        (["--set", "seed=1"], 1, "seed"),
        (["--level", "90"], 1, "between 0 and 1"),
    ],
)
def test_a_mistake_is_one_line_and_keeps_the_old_file(
    command, boa, tmp_path, options, expected, cause
):
    output = tmp_path / "out.nc"
    output.write_text("old")
    status, out, err = command("forecast", boa, *options, "-o", output)
    assert (status, out, err.count("\n")) == (expected, "", 1)
    assert cause in err
    assert output.read_text() == "old"


def test_the_output_may_not_replace_an_input(command, boa):
    month = min(boa.iterdir())
    for data in (month, boa, boa / "*.nc"):
        status, _, err = command("forecast", data, "-o", month)
        assert status == 1
        assert "input" in err


def test_help_imports_no_heavy_library():
    run = [sys.executable, "-X", "importtime", "-m", "sonocline", "--help"]
    done = subprocess.run(run, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "xarray", "gsw", "netCDF4", "scipy", "torch"}
    assert "forecast" in done.stdout


def test_the_demo_writes_three_files_and_says_that_it_is_simulated(command, tmp_path):
    status, out, _ = command("demo", "-o", tmp_path / "new")
    assert status == 0
    assert "SIMULATED" in out
    assert {path.suffix for path in (tmp_path / "new").iterdir()} == {".nc", ".html", ".asvp"}


def test_the_saved_model_may_not_replace_the_data(command, tmp_path):
    data = tmp_path / "sea.nc"
    data.write_text("whole")
    status, _, errors = command("forecast", data, "--save-model", data, "-o", tmp_path / "out.nc")
    assert (status, data.read_text()) == (1, "whole")
    assert "is an input" in errors
