import subprocess
import sys

import numpy as np
import pytest
import torch
import xarray as xr

import sonocline
from sonocline.models.registry import MODELS, build
from sonocline.neural.cost import estimate_seconds
from sonocline.neural.skip import SkipPath

NETWORKS = [name for name, path in MODELS.items() if ".neural." in path]
HEADLINE = ["sta-convlstm", "cnn-bilstm-attention"]
TINY = {"window": 3, "filters": 2, "units": 3, "epochs": 1}
RECIPES = pytest.mark.parametrize("recipe", ["default", "paper"])


@RECIPES
@pytest.mark.parametrize("name", NETWORKS)
def test_every_network_forecasts_a_region_with_land_and_gaps(ocean, name, recipe):
    history = ocean((3, 2, 3), months=30)
    history[:, :, 0, 0] = history[:, 2, 1] = history[[4, 20, 29]] = np.nan
    model = build(name, TINY | {"recipe": recipe})
    forecast = model.predict(model.fit(history, 2, 0), history, 2)
    assert forecast.shape == (2, 3, 2, 3)
    assert np.abs(forecast - 1500)[:, history[0].notnull()].max() < 30


@RECIPES
@pytest.mark.parametrize("name", HEADLINE)
@pytest.mark.parametrize("shape", [(5,), (3, 4)])
def test_a_saved_model_forecasts_the_same_and_never_sees_ahead(
    ocean, tmp_path, name, recipe, shape
):
    history = ocean(shape, months=36)
    fitted = sonocline.fit(history[:30], name, leads=3, recipe=recipe, **TINY)
    fitted.save(tmp_path / "net.model")
    loaded = sonocline.load(tmp_path / "net.model")
    xr.testing.assert_equal(loaded.predict(history), fitted.predict(history))
    rolled = fitted.hindcast(history, [1, 31]).sound_speed.values
    for forecast, origin in zip(rolled, [1, 31], strict=True):
        np.testing.assert_allclose(
            forecast, loaded.predict(history[:origin]).sound_speed, atol=1e-3
        )


def test_no_epochs_leave_the_skip_path_fitted_to_the_whole_history(ocean):
    history, model = ocean(), build("sta-convlstm", {"epochs": 0})
    expected = SkipPath().predict(SkipPath().fit(history, 4, 0), history, 4)
    np.testing.assert_array_equal(model.predict(model.fit(history, 4, 0), history, 4), expected)


@pytest.mark.parametrize("name", HEADLINE)
def test_the_default_recipe_learns_a_sinking_anomaly_that_the_skip_path_cannot(ocean, name):
    history = ocean((6,), months=150)
    surface = np.random.default_rng(1).normal(size=156)
    history[:] = 1500 + np.stack([surface[6 - level : 156 - level] for level in range(6)], 1)
    scores = sonocline.backtest(history, name, leads=1, window=2, epochs=12, rate=0.03)
    rmse = scores.rmse.sel(lead=1).isel(depth=slice(1, None)).mean("depth")
    assert rmse.sel(model=name) < 0.6 * rmse.sel(model="damped")


def test_the_paper_recipe_carries_a_cycle_on_by_feeding_back(ocean):
    history = ocean((2,), months=96)
    history[:] = 1500 + 3 * np.cos(np.arange(96) * np.pi / 6)[:, None]
    model = build("rnn", {"recipe": "paper", "window": 6, "units": 8, "rate": 0.02, "epochs": 40})
    forecast = model.predict(model.fit(history, 6, 0), history, 6)
    np.testing.assert_allclose(forecast, history[:6], atol=0.6)


def test_a_constant_history_is_forecast_as_it_is(ocean):
    history = xr.full_like(ocean(), 1490)
    forecast = sonocline.fit(history, "lstm", **TINY).predict(history)
    np.testing.assert_allclose(forecast.sound_speed, 1490, atol=1e-3)


def test_a_model_fitted_on_another_device_loads_here(ocean, tmp_path):
    fitted = sonocline.fit(ocean(), "lstm", device="cpu", **TINY)
    expected = fitted.predict(ocean()).sound_speed
    fitted.model.device = "cuda:63"
    fitted.save(tmp_path / "gpu.model")
    forecast = sonocline.load(tmp_path / "gpu.model").predict(ocean())
    xr.testing.assert_equal(forecast.sound_speed, expected)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", HEADLINE)
def test_a_gpu_trains_as_the_cpu_does(ocean, name):
    history = ocean((4, 5, 5))
    fits = (sonocline.fit(history, name, device=d, kernel=5, **TINY) for d in ("cpu", "cuda"))
    np.testing.assert_allclose(*(fit.predict(history).sound_speed for fit in fits), atol=0.05)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"recipe": "best"}, "choose from default, paper"),
        ({"window": 0}, "window must be a whole number"),
        ({"epochs": "many"}, "epochs must be a whole number"),
        ({"kernel": 4}, "odd length"),
        ({"rate": "fast"}, "rate must be above 0"),
        ({"validation": (0.5, 0.2)}, "unknown validation"),
        ({"validation": (0, 1)}, "too few months"),
        ({"device": "abacus"}, "unknown device"),
        ({"device": "cuda:63"}, "finds no device"),
        ({"filters": 1024, "kernel": 31}, "GB of memory"),
    ],
)
def test_bad_settings_are_refused_with_the_mend(ocean, settings, message):
    with pytest.raises(sonocline.InputError, match=message):
        sonocline.fit(ocean((16, 16, 16), months=24), "sta-convlstm", **settings)


def test_a_history_with_nothing_to_validate_on_is_refused(ocean):
    history = ocean(months=80)
    history[55:] = np.nan
    with pytest.raises(sonocline.InputError, match="too few months"):
        build("lstm", {}).fit(history, 1, 0)


def test_without_torch_a_network_says_how_to_install_it():
    code = (
        "import sys; sys.modules['torch'] = None\n"
        "from sonocline.models.registry import build; build('lstm', {})"
    )
    errors = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "InputError: the model lstm needs PyTorch" in errors


def test_the_estimate_counts_every_window_of_every_epoch(ocean, monkeypatch):
    monkeypatch.setattr("sonocline.neural.cost.perf_counter", iter(range(100)).__next__)
    model = build("lstm", {"window": 5, "epochs": 7, "batch": 10})
    # Each step takes "a second": 40 windows make 4 steps, and 15 to validate cost half a step.
    assert estimate_seconds(model, ocean()) == pytest.approx(7 * 4.5)


def test_a_level_first_observed_in_the_validation_years_keeps_its_seasonal_cycle(ocean):
    history = ocean()
    history[:45, -1] = np.nan
    forecast = sonocline.fit(history, "lstm", recipe="paper", **TINY).predict(history)
    np.testing.assert_allclose(forecast.sound_speed[:3, -1], history[48:51, -1])


def test_the_command_takes_settings_a_device_and_a_checkpoint(command, tmp_path):
    sea = sonocline.simulate(lat=24.5, lon=169.5, months=36)
    sea.to_netcdf(tmp_path / "sea.nc")
    status, _, errors = command(
        *("forecast", tmp_path / "sea.nc", "--model", "cnn", "-o", tmp_path / "out.nc"),
        *("--set", "epochs=2", "--device", "cpu", "--checkpoint", tmp_path / "kept"),
    )
    assert status == 0, errors
    kept = next((tmp_path / "kept").iterdir())
    with np.load(kept) as arrays:
        assert len(arrays["losses"]) == 3
