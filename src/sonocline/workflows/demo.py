"""`demo`: the whole product on a simulated ocean, offline."""

from os import PathLike
from pathlib import Path

import xarray as xr

from sonocline.atlas.simulated import simulate
from sonocline.workflows.forecast import forecast
from sonocline.workflows.profile import profile
from sonocline.workflows.write import write

# The point of the STA-Conv-LSTM paper, in a small box so that the report has maps.
LAT, LON, HALF_BOX = 24.5, 169.5, 4
DATE = "2023-09-15"


def demo(folder: str | PathLike[str] = "demo") -> xr.Dataset:
    """Forecast a simulated ocean, and write the forecast, its report and a sounder's profile.

    Args:
        folder: Where to write `simulated_forecast.nc`, `simulated_report.html` and
            `simulated_profile.asvp`. It is made if need be.

    Returns:
        The forecast.
    """
    target = Path(folder).expanduser()
    target.mkdir(parents=True, exist_ok=True)
    ocean = simulate(lat=(LAT - HALF_BOX, LAT + HALF_BOX), lon=(LON - HALF_BOX, LON + HALF_BOX))
    result = forecast(ocean)
    files = {
        "simulated_forecast.nc": result,
        "simulated_report.html": result,
        "simulated_profile.asvp": profile(ocean, lat=LAT, lon=LON, date=DATE),
    }
    for name, content in files.items():
        write(content, target / name)
    written = "".join(f"\nWrote {target / name}" for name in files)
    return result.assign_attrs(summary=result.summary + written)
