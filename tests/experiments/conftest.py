from functools import cache

import pytest

from sonocline.atlas.simulated import simulate


@pytest.fixture(scope="session")
def ocean():
    """Make a small simulated ocean; with `product`, one that passes for that real product."""

    simulated = cache(simulate)

    def make(product=None, *, lat=24.5, lon=169.5, months=60, levels=slice(None, None, 8), **more):
        data = simulated(lat=lat, lon=lon, months=months, **more).isel(depth=levels).copy(deep=True)
        if product:
            for labelled in (data, *data.values()):
                del labelled.attrs["simulated"]
                labelled.attrs["product"] = product
        return data

    return make


@pytest.fixture
def untimed(monkeypatch):
    """Spare the steps that a network takes to time itself."""
    monkeypatch.setattr("sonocline.experiments.trials.fit_seconds", lambda *_: 1.0)


@pytest.fixture
def undrawn(monkeypatch):
    """Build each figure, but spare the time of laying it out and rendering it."""
    monkeypatch.setattr("sonocline.report.style.save", lambda figure, path: path.touch())
    monkeypatch.setattr("sonocline.report.maps.COAST_POINTS", 10)
