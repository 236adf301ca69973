import numpy as np
import pandas as pd
import pytest
import xarray as xr

import sonocline
from sonocline.stratification import futures
from sonocline.workflows import thermocline as workflow


@pytest.fixture(scope="module")
def ocean():
    data = sonocline.simulate(lat=(30, 33), lon=(178, 182), months=48)
    return data.isel(depth=slice(25)).compute()


def test_a_forecast_is_the_consensus_of_the_draws(ocean, monkeypatch):
    monkeypatch.setattr(futures, "YEAR_SHARE", 0)
    fitted = sonocline.fit(ocean.temperature, "damped", leads=6)
    result = sonocline.thermocline_forecast(ocean, model=fitted, method="max-gradient", draws=40)
    draws = fitted.predict(ocean.temperature, draws=40).temperature_draws
    each = sonocline.thermocline(draws, method="max-gradient")
    np.testing.assert_array_equal(result.time, draws.time)
    np.testing.assert_allclose(result.probability, each.present.mean("draw"), rtol=1e-6)
    for name, share in {"core_depth_lower": 0.05, "core_depth": 0.5}.items():
        expected = each.core_depth.where(result.present.values, 0).quantile(share, "draw")
        np.testing.assert_allclose(result[name].fillna(0), expected, rtol=1e-5)
    assert (result.present == (result.probability >= 0.5)).all()
    assert "SIMULATED" in result.summary


def test_a_wandering_thermocline_survives_that_the_mean_has_lost():
    time, depth = pd.date_range("2000-01", periods=120, freq="MS"), np.arange(0.0, 400, 10)
    core = np.random.default_rng(0).normal(200, 40, (120, 1))
    values = 15 - 2 * np.tanh((depth - core) / 15)
    history = xr.DataArray(values, {"time": time, "depth": depth}, name="temperature")
    assert not sonocline.thermocline(history.mean("time")).present
    assert sonocline.thermocline_forecast(history, model="climatology").present.all()


def test_a_forecast_does_not_depend_on_chunks(ocean):
    whole, tiled = (
        sonocline.thermocline_forecast(data, model="damped", months=3, draws=20)
        for data in (ocean, ocean.chunk(time=12, lon=2))
    )
    xr.testing.assert_allclose(whole, tiled, rtol=1e-3)


def test_a_refined_forecast_keeps_the_coarse_one_at_its_nodes(ocean):
    options = {"model": "climatology", "months": 2, "draws": 10}
    coarse = sonocline.thermocline_forecast(ocean, **options)
    fine = sonocline.thermocline_forecast(ocean, refine=0.25, **options)
    np.testing.assert_allclose(fine.probability[:, ::4, ::4], coarse.probability, atol=1e-6)


def test_a_large_result_stays_lazy_and_is_still_described(ocean, monkeypatch):
    monkeypatch.setattr(workflow, "IN_MEMORY_BYTES", 0)
    result = workflow.observed_thermocline(ocean.chunk(time=1))
    assert result.area.chunks
    assert result.summary.startswith("Maps of the thermocline for 2004-01 to 2007-12")
    xr.testing.assert_allclose(result.compute(), workflow.observed_thermocline(ocean))


@pytest.mark.parametrize(("time", "months"), [("2005-2", 1), ("2005", 12), ("2005-11:2006-02", 4)])
def test_months_are_chosen(ocean, time, months):
    assert workflow.observed_thermocline(ocean, time=time).sizes["time"] == months


def test_the_trend_is_that_of_a_planted_thickening(ocean):
    years = xr.DataArray(np.arange(48) / 12, {"time": ocean.time})
    thickness = 100 + 10 * years + 20 * np.cos(2 * np.pi * years)
    sea = ocean.temperature * 0 + 25 - 0.1 * ocean.depth.clip(max=thickness.broadcast_like(ocean))
    result = workflow.observed_thermocline(sea.rename("temperature"))
    trend = float(result.summary.split("km² and ")[-1].split()[0].replace(",", ""))
    assert trend == pytest.approx(float(result.area[0]) * 0.010, rel=0.05)
