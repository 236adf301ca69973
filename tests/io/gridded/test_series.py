import shutil

import numpy as np
import pandas as pd
import pytest

from sonocline import InputError, Notice, fit, read, write

POINT = {"lat": 2.5, "lon": 185}


def test_a_missing_month_is_a_gap_reported_once(sea, tmp_path):
    with pytest.warns(Notice) as notices:
        data = read(sea.boa(tmp_path, [0, 1, 4]), **POINT)
    (notice,) = notices
    assert "2004-03 to 2004-04" in str(notice.message)
    assert data.to_array()[:, 2:4].isnull().all()
    np.testing.assert_allclose(data.temperature[4], sea.expected("temperature", data)[4], atol=1e-4)


def test_the_same_month_twice(sea, boa, tmp_path):
    sea.check(read([boa, shutil.copytree(boa, tmp_path / "copy")], **POINT))
    other = sea.boa(tmp_path / "other", [1], warmer=0.1)
    with pytest.raises(InputError, match=r"2004-02 comes twice.*_02.nc and .*other.*_02.nc"):
        read([boa, other], **POINT)


def test_a_second_stamp_in_a_monthly_series_is_not_averaged_in(sea, saved):
    data = sea.cf(6)
    times = data.time.values.copy()
    times[2] = np.datetime64("2004-02-01")
    with pytest.raises(InputError, match="2004-02 comes twice"):
        read(saved(data.assign_coords(time=times)), **POINT)


def test_days_are_averaged_as_pandas_does_it(sea, saved, monkeypatch):
    monkeypatch.setattr("sonocline.io.gridded.means.BATCH", 50)
    days = sea.cf(95).assign_coords(time=pd.date_range("2004-01-01", periods=95)).sel(POINT)
    days["temperature"] = days.temperature.where(days.time.dt.day % 3 > 0)
    overlapping = [saved(days.isel(time=slice(50)), "a.nc"), saved(days.isel(time=slice(45, None)))]
    with pytest.warns(Notice, match="less than half.*2004-04"):
        data = read(overlapping)
    expected = days.temperature.to_pandas().resample("MS").mean()
    np.testing.assert_allclose(data.temperature, expected, atol=1e-5)


def test_months_without_salinity_keep_their_temperature(sea, saved):
    both = sea.cf(14).sel(POINT)
    paths = [saved(both[["temperature"]], "t.nc"), saved(both[["salinity"]].head(time=12), "s.nc")]
    data = read(paths)
    np.testing.assert_allclose(data.temperature, both.temperature, atol=1e-5)
    assert data.sound_speed.notnull().all()
    assert (read(paths, salinity=30).salinity[12:] == 30).all()


def test_files_on_different_grids(sea, saved):
    paths = [saved(sea.cf(1), "a.nc"), saved(sea.cf(2, lat=sea.lat + 1).isel(time=[1]), "b.nc")]
    with pytest.raises(InputError, match=r"b.nc is on another grid than .*a.nc"):
        read(paths)


@pytest.mark.parametrize("cut", [{"depth": slice(2)}, {"lat": slice(4)}])
def test_a_smaller_first_file_does_not_cut_the_others_down(sea, saved, cut):
    paths = [saved(sea.cf(1).isel(cut), "a.nc"), saved(sea.cf(2).isel(time=[1]), "b.nc")]
    with pytest.raises(InputError, match="more levels or cells"):
        read(paths)


def test_two_monthly_files_with_other_stamps_are_not_averaged(sea, saved):
    data = sea.cf(6).sel(POINT)
    firsts = data.assign_coords(time=data.time - pd.Timedelta(days=14))
    sea.check(read([saved(data), saved(firsts, "same.nc")]))
    with pytest.raises(InputError, match="2004-01 comes twice"):
        read([saved(data), saved(firsts + 1, "other.nc")])


def test_a_saved_prediction_never_passes_for_the_record(sea, saved, tmp_path):
    record = read(saved(sea.cf(24).sel(POINT)))
    write(fit(record, "climatology").predict(record), tmp_path / "next.nc")
    with pytest.warns(Notice, match="left out .*next.nc"):
        assert read(tmp_path).sizes["time"] == 24
    assert read(tmp_path / "next.nc").product == "Forecast from CF"
