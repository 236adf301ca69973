import os
import shutil
from functools import cache

import pytest

import sonocline
from sonocline.workflows.thermocline import observed_thermocline

QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


@pytest.fixture(scope="session")
def coast():
    """Four years of a simulated box with land in it, on a few levels."""
    ocean = sonocline.simulate(lat=(33.5, 37.5), lon=(138.5, 143.5), months=48)
    return ocean.isel(depth=slice(None, None, 4))


@pytest.fixture(scope="session")
def result(coast):
    """Make a result of each kind, by name, once."""
    point = coast.isel(lat=0, lon=-1)
    place = {"lat": 33.5, "lon": 143.5}
    makers = {
        "point": lambda: sonocline.forecast(point, model="damped", months=3),
        "grid": lambda: sonocline.forecast(coast, model="damped", months=3, acoustics=True),
        "backtest": lambda: sonocline.backtest(coast, "persistence", leads=2),
        "profile": lambda: sonocline.profile(point, date="2008-02-15", model="damped", draws=50),
        "section": lambda: sonocline.profile(**place, to=(31, 146), date="2008-02-15"),
        "comparison": lambda: sonocline.compare(
            *(sonocline.profile(**place, date=date) for date in ("2008-02-15", "2008-08-15"))
        ),
        "layers": lambda: observed_thermocline(point),
        "edges": lambda: observed_thermocline(coast, time="2005"),
        "chance": lambda: sonocline.thermocline_forecast(point, model="damped", draws=10),
    }
    return cache(lambda name: makers[name]())


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium, in its sandbox unless that cannot start, as it cannot for root."""
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(
            executable_path=program, args=QUIET, chromium_sandbox=not root
        )
        yield chromium
        chromium.close()
