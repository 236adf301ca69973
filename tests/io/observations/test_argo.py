import gsw
import netCDF4
import numpy as np
import pytest
import xarray as xr

from sonocline.errors import InputError
from sonocline.io.observations.reader import read_observed_casts, read_observed_history, recognises

PRESSURE = [5.0, 100.0, 1000.0]


def write_float(path, *, modes="D", flags="111", schemes=None, cycles=None, position_flags=None):
    """Raw temperatures are 20, 15 and 5 °C; adjusted ones half a degree more."""
    count = len(modes)
    with netCDF4.Dataset(path, "w", format="NETCDF3_CLASSIC") as file:
        for name, size in {"N_PROF": count, "N_LEVELS": 3, "STRING16": 16}.items():
            file.createDimension(name, size)

        def put(name, values, *dims):
            values = np.asarray(values)
            values = values.astype({"U": "S1", "i": "i4", "f": "f8"}[values.dtype.kind])
            file.createVariable(name, values.dtype, ("N_PROF", *dims))[:] = values

        put("PLATFORM_NUMBER", [list("1234567".ljust(16))] * count, "STRING16")
        if schemes:
            put("VERTICAL_SAMPLING_SCHEME", [list(s.ljust(16)) for s in schemes], "STRING16")
        put("CYCLE_NUMBER", cycles or range(count))
        put("DATA_MODE", list(modes))
        put("DIRECTION", ["A"] * count)
        put("JULD", 21915.5 + 10 * np.arange(count))
        put("JULD_QC", ["1"] * count)
        put("LATITUDE", [-0.5] * count)
        put("LONGITUDE", [-0.25] * count)
        put("POSITION_QC", list(position_flags or "1" * count))
        for name, values in {"PRES": PRESSURE, "TEMP": [20.0, 15, 5], "PSAL": [35.0] * 3}.items():
            for suffix, shift in (("", 0), ("_ADJUSTED", 0.5 * (name == "TEMP"))):
                put(name + suffix, np.tile(values, (count, 1)) + shift, "N_LEVELS")
                codes = flags if name == "TEMP" else "111"
                put(f"{name}{suffix}_QC", [list(codes)] * count, "N_LEVELS")
    return path


def test_the_data_mode_picks_raw_or_adjusted_values(tmp_path):
    path = write_float(tmp_path / "float.nc", modes="RAD")
    casts = read_observed_casts([path])
    assert recognises(path)
    assert casts.temperature[:, 0].values.tolist() == [20, 20.5, 20.5]
    assert casts.time[0] == np.datetime64("2010-01-01T12:00")
    assert casts.pressure.values.tolist() == PRESSURE
    np.testing.assert_allclose(casts.depth, -gsw.z_from_p(PRESSURE, -0.5))


@pytest.mark.parametrize("flag", "0123458")
def test_only_usable_flags_pass(tmp_path, flag):
    casts = read_observed_casts([write_float(tmp_path / "float.nc", flags=f"1{flag}1")])
    assert casts.temperature[0, 1].notnull() == (flag in "1258")
    assert ("1 temperature value flagged" in casts.dropped) == (flag not in "1258")


def test_a_bad_position_keeps_the_cast_but_not_in_a_history(tmp_path):
    path = write_float(tmp_path / "float.nc", modes="DD", position_flags="14")
    assert np.isnan(read_observed_casts([path]).lat.values).tolist() == [False, True]
    assert "1 cast with no position" in read_observed_history([path]).dropped


def test_secondary_profiles_and_earlier_copies_are_left_out(tmp_path):
    early = write_float(tmp_path / "R.nc", modes="R")
    late = write_float(
        tmp_path / "D.nc", modes="DR", cycles=[0, 0], schemes=["Primary", "Near-surface"]
    )
    assert read_observed_casts([early, late]).temperature[:, 0].values.tolist() == [20.5]


def test_a_cut_off_file_is_refused(tmp_path):
    path = write_float(tmp_path / "float.nc")
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="cut off"):
        read_observed_casts([path])


def test_real_floats_match_their_files(real_data):
    for path in sorted((real_data / "raw/argo").iterdir()):
        casts, file = read_observed_casts([path]), xr.load_dataset(path).sortby("JULD")
        assert casts.sizes["cast"] == file.sizes["N_PROF"]
        assert ("salinity" in casts) == ("PSAL" in file)
        for number in {0, casts.sizes["cast"] // 2, casts.sizes["cast"] - 1}:
            cast, profile = casts.isel(cast=number), file.isel(N_PROF=number)
            suffix = "" if profile.DATA_MODE == b"R" else "_ADJUSTED"
            good = (profile[f"TEMP{suffix}_QC"] == b"1") & (profile[f"PRES{suffix}_QC"] == b"1")
            good &= profile[f"PRES{suffix}"] > 1
            own = cast.temperature.swap_dims(depth="pressure")
            np.testing.assert_array_equal(
                own.sel(pressure=profile[f"PRES{suffix}"][good].values),
                profile[f"TEMP{suffix}"][good],
            )
            assert abs(cast.time - profile.JULD) < np.timedelta64(1, "s")
            assert cast.lat == profile.LATITUDE
        if casts.sizes["cast"] > 1:
            with pytest.raises(InputError, match="--radius"):
                read_observed_history([path])


def test_a_real_folder_of_cycles_is_read_past_its_stray_table(real_data):
    paths = sorted((real_data / "raw/argo_mld").iterdir())
    casts = read_observed_casts(paths)
    assert casts.sizes["cast"] == 136
    with netCDF4.Dataset(paths[1]) as file:
        own = casts.temperature[casts.name == "R3900621_001"].dropna("depth")
        np.testing.assert_array_equal(own, file["TEMP"][:])


def test_a_synthetic_file_has_a_mode_for_each_parameter(tmp_path):
    path = write_float(tmp_path / "float_Sprof.nc", modes="RR")
    with netCDF4.Dataset(path, "a") as file:
        file.renameVariable("DATA_MODE", "UNUSED")
        file.createDimension("N_PARAM", 3)
        names = file.createVariable("STATION_PARAMETERS", "S1", ("N_PROF", "N_PARAM", "STRING16"))
        names[:] = [[list(name.ljust(16)) for name in ("PRES", "PSAL", "TEMP")]] * 2
        modes = file.createVariable("PARAMETER_DATA_MODE", "S1", ("N_PROF", "N_PARAM"))
        modes[:] = [list("DDR"), list("RRD")]
    assert read_observed_casts([path]).temperature[:, 0].values.tolist() == [20, 20.5]
