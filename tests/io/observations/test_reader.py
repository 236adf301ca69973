import numpy as np
import pytest
import xarray as xr

import sonocline
from sonocline.io.observations.reader import read_observed_casts


@pytest.mark.parametrize("ending", ["asvp", "svp", "mbsvp", "csv"])
def test_an_export_comes_back_with_its_values_and_its_label(tmp_path, ending):
    ocean = sonocline.simulate(lat=24.5, lon=169.5, months=1)
    sonocline.write(ocean.isel(time=0), tmp_path / f"water.{ending}")
    cast = read_observed_casts([tmp_path / f"water.{ending}"]).squeeze()
    assert cast.simulated == "true"
    assert (cast.lat, cast.lon) == (24.5, 169.5)
    speed = np.interp(ocean.depth, cast.depth, cast.sound_speed)
    np.testing.assert_allclose(speed, ocean.sound_speed[0], atol=0.3)


def test_a_folder_of_casts_and_notes_makes_a_history(saved, tmp_path):
    for month, speed in (("01", 1500), ("03", 1510)):
        header = f"FTP NEW 3 50.0 -4.0 06:30 {month}/15/2024"
        saved(f"{header}\n0 {speed}\n10 {speed - 1}\n", f"{month}.vel")
    saved("Taken from the pier.\n", "notes.txt")
    with pytest.warns(sonocline.Notice, match="skipped .*notes.txt"):
        history = sonocline.read(tmp_path)
    np.testing.assert_array_equal(history.sound_speed[:, 1], [1499, np.nan, 1509])


@pytest.mark.parametrize(
    "source", ["tables/bats_bottle.csv.gz", "tables/cariaco_niskin.csv", "tao"]
)
def test_real_observations_give_a_forecast_within_what_was_seen(
    real_data, command, tmp_path, source
):
    source, out = real_data / "raw" / source, tmp_path / "forecast.nc"
    assert command("forecast", source, "--model", "damped", "-o", out)[0] == 0
    seen, forecast = sonocline.read(source).sound_speed, xr.load_dataset(out).sound_speed
    assert ((forecast >= seen.min("time") - 1) & (forecast <= seen.max("time") + 1)).all()
