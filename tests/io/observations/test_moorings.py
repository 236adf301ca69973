import numpy as np
import pandas as pd
import pytest
import xarray as xr

from sonocline.errors import InputError
from sonocline.io.observations.reader import read_observed_casts, read_observed_history

DAYS = pd.date_range("2001-01-01 12:00", "2001-02-28 12:00")


def write_mooring(path, names, profile, *, codes=1.0, lon=190.0, change=0.0):
    shape, dims = (DAYS.size, len(profile), 1, 1), ("time", "depth", "lat", "lon")
    values = np.broadcast_to(list(profile.values()) + np.asarray(change), shape[:2]).reshape(shape)
    codes = np.broadcast_to(codes, shape[:2]).reshape(shape)
    axes = {"time": DAYS, "depth": list(profile), "lat": [0.0], "lon": [lon]}
    data = xr.Dataset({names[0]: (dims, values), names[1]: (dims, codes)}, axes)
    data.to_netcdf(path, engine="netcdf4", encoding={names[0]: {"_FillValue": 1e35}})
    return path


WATER = {1.0: 28.0, 50.0: 27.0, 100.0: 22.0}


def test_temperature_and_salinity_files_join_on_the_depths_of_temperature(tmp_path):
    warming = np.arange(DAYS.size)[:, None] / 100
    paths = [
        write_mooring(tmp_path / "s.cdf", ("S_41", "QS_5041"), {1.0: 35.0, 21.0: 35.2, 61.0: 35.6}),
        write_mooring(tmp_path / "t.cdf", ("T_20", "QT_5020"), WATER, change=warming),
    ]
    history = read_observed_history(paths)
    np.testing.assert_allclose(history.temperature[0], [28.15, 27.15, 22.15])
    np.testing.assert_allclose(history.salinity[0], [35, 35.49, np.nan])
    assert (history.lat, history.lon, history.sampling) == (0, -170, "monthly mean")
    assert read_observed_casts(paths).sizes["cast"] == DAYS.size


def test_lower_quality_counts_only_where_there_is_nothing_better(tmp_path):
    codes = np.ones((DAYS.size, 3))
    codes[:10, 0], codes[:31, 1], codes[:31, 2] = 4, 4, 5
    path = write_mooring(
        tmp_path / "t.cdf", ("T_20", "QT_5020"), WATER, codes=codes, change=(codes > 1) / 2
    )
    np.testing.assert_allclose(read_observed_history([path]).temperature[0], [28, 27.5, np.nan])


def test_several_moorings_are_stations_unless_one_is_picked(tmp_path):
    paths = [
        write_mooring(tmp_path / f"{lon}.nc", ("T_20", "QT_5020"), WATER, lon=lon, change=change)
        for lon, change in ((190.0, -1.0), (165.0, 0.0))
    ]
    both = read_observed_history(paths)
    assert both.temperature.dims == ("time", "depth", "station")
    assert both.lon.values.tolist() == [165, 190]
    assert read_observed_history(paths, lat=0, lon=-170).temperature[0, 0] == 27


def test_salinity_alone_is_refused(tmp_path):
    path = write_mooring(tmp_path / "s.cdf", ("S_41", "QS_5041"), {1.0: 35.0})
    with pytest.raises(InputError, match="no usable temperature"):
        read_observed_history([path])


def test_the_real_mooring_matches_its_file_and_keeps_el_nino(real_data):
    paths = sorted((real_data / "raw/tao").iterdir())
    history = read_observed_history(paths)
    for path, name, variable, month, depth in (
        (paths[0], "salinity", "S_41", "2001-03", 1),
        (paths[1], "temperature", "T_20", "1997-04", 150),
    ):
        expected = xr.load_dataset(path)[variable].sel(time=month, depth=depth).mean()
        assert history[name].sel(time=month, depth=depth).item() == pytest.approx(expected)
    assert (history.temperature.sel(depth=500).groupby("time.year").count() > 0).all()


@pytest.mark.parametrize("place", [([0.0], [-170.0]), (0.0, -170.0)])
def test_an_oceansites_file(tmp_path, place):
    dims, flags = ("TIME", "DEPTH"), np.ones((DAYS.size, 3), "i1")
    flags[:, 1] = 4
    xr.Dataset(
        {
            "TEMP": (dims, flags * 0.0 + list(WATER.values()), {"units": "degree_Celsius"}),
            "TEMP_QC": (dims, flags),
        },
        {"TIME": DAYS, "DEPTH": list(WATER), "LATITUDE": place[0], "LONGITUDE": place[1]},
        {"data_type": "OceanSITES time-series data"},
    ).to_netcdf(tmp_path / "OS.nc", engine="netcdf4")
    cast = read_observed_casts([tmp_path / "OS.nc"]).isel(cast=-1)
    assert (cast.time, cast.lat, cast.lon) == (DAYS[-1], 0, -170)
    assert cast.temperature.to_series().to_dict() == {1: 28, 100: 22}


def test_time_as_a_julian_day_and_milliseconds(tmp_path):
    path = write_mooring(tmp_path / "t.cdf", ("T_20", "QT_5020"), WATER)
    epic = xr.load_dataset(path).assign_coords(time=2451911 + np.arange(DAYS.size))
    epic.assign(time2=("time", [43_200_000] * DAYS.size)).to_netcdf(path, engine="netcdf4")
    assert (read_observed_casts([path]).time.values == DAYS).all()
