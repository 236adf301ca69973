"""`read` on real files, against xarray and gsw."""

import gsw
import numpy as np
import pytest
import xarray as xr

from sonocline import InputError, Notice, read, read_casts

RECORDS = ["papa_argo", "bats", "kahe", "cariaco", "prince5", "tao", "flemish_cap", "celtic_sea"]


@pytest.mark.parametrize("name", RECORDS)
def test_records(real_data, name):
    path = real_data / "records" / f"{name}.nc"
    record, data = xr.load_dataset(path), read(path, salinity=35)
    if "pres" in record:
        record = record.rename(pres="depth")
        pressure = record.depth
    else:
        pressure = gsw.p_from_z(-record.depth, record.lat)
    given = record.salinity.fillna(35) if "salinity" in record else 35.0
    absolute = gsw.SA_from_SP(given, pressure, record.lon, record.lat)
    if "thetao" in record:
        temperature = gsw.t_from_CT(absolute, gsw.CT_from_pt(absolute, record.thetao), pressure)
    else:
        temperature = record.temperature
    speed = gsw.sound_speed_t_exact(absolute, temperature, pressure)
    np.testing.assert_allclose(data.sound_speed, speed.transpose(*data.sound_speed.dims), atol=2e-3)
    np.testing.assert_array_equal(data.time, record.time)
    assert data.test_from == record.test_from


def test_soda_years_on_a_360_day_calendar(real_data):
    with pytest.warns(Notice, match="salinity"):
        data = read(real_data / "raw" / "soda")
    xr.testing.assert_allclose(data, read(real_data / "records" / "celtic_sea.nc"))


@pytest.mark.parametrize("name", ["GLORYS_NA_2012.nc", "GLORYS_coarse_test_data.nc"])
def test_glorys(real_data, name):
    path = real_data / "raw" / "glorys" / name
    raw, data = xr.load_dataset(path), read(path)
    months = np.atleast_1d(raw.time.values).astype("datetime64[M]")
    assert list(data.time.values[[0, -1]]) == list(months[[0, -1]])
    last, raw = data.isel(time=-1), raw.isel(time=-1, missing_dims="ignore")
    np.testing.assert_allclose(last.salinity, raw.so, atol=1e-5)
    np.testing.assert_allclose(last.temperature[0], raw.thetao[0], atol=2e-3)
    assert np.nanmin(last.temperature.values[3] - raw.thetao.values[3]) > 0.01


def test_woa_through_ferret(real_data):
    path = real_data / "raw" / "woa" / "HIregion_WOA_temp.nc"
    data = read(path, lat=22.5, lon=-150.5)
    raw = xr.load_dataset(path, decode_times=False).sel(LAT91_130=22.5, LON361_415=209.5)
    np.testing.assert_allclose(data.temperature, raw.HI_WOA_TEMP, atol=1e-5)
    assert data.climatology == "annual"


def test_observations_get_sound_speed_and_provenance(real_data):
    data = read(real_data / "raw" / "tao")
    np.testing.assert_array_equal(data.sound_speed.isnull(), data.temperature.isnull())
    assert data.sound_speed.source.endswith("tao")


def test_saved_casts_read_back(real_data, tmp_path):
    casts = read_casts(real_data / "raw" / "argo" / "D5900446_214.nc")
    casts.to_netcdf(tmp_path / "casts.nc")
    xr.testing.assert_equal(read_casts(tmp_path / "casts.nc"), casts)
    with pytest.raises(InputError, match="not single casts"):
        read_casts(real_data / "records" / "bats.nc")
