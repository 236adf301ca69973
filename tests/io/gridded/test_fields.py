import gsw
import numpy as np
import pytest
import xarray as xr

from sonocline import InputError, Notice, read


def test_variables_are_found_by_standard_name_or_named(sea, saved):
    data = sea.cf().rename(temperature="a", salinity="b", depth="k")
    sea.check(read(saved(data), columns={"salinity": "b", "depth": "k"}))
    path = saved(data.assign(c=data.a).rename(k="depth"), "two.nc")
    with pytest.raises(InputError, match="a and c could each be the temperature"):
        read(path)
    with pytest.raises(InputError, match="no variable 'T90'"):
        read(path, columns={"temperature": "T90"})


def test_conservative_temperature_and_absolute_salinity(sea, saved):
    data = sea.cf()
    pressure = gsw.p_from_z(-data.depth, data.lat)
    absolute = gsw.SA_from_SP(data.salinity, pressure, data.lon, data.lat)
    conservative = gsw.CT_from_t(absolute, data.temperature, pressure)
    conservative.attrs = {"standard_name": "sea_water_conservative_temperature", "units": "degC"}
    absolute.attrs = {"standard_name": "sea_water_absolute_salinity", "units": "g kg-1"}
    sea.check(read(saved(xr.Dataset({"CT": conservative, "SA": absolute}))))


@pytest.mark.parametrize("name", ["temperature", "salinity", "depth"])
def test_unknown_units_are_refused_until_given(sea, saved, name):
    data = sea.cf()
    true, data[name].attrs["units"] = data[name].units, "furlongs"
    path = saved(data)
    with pytest.raises(InputError, match=f"sea.nc: '{name}' has the unknown units 'furlongs'"):
        read(path)
    sea.check(read(path, units={name: true}))


@pytest.mark.parametrize(
    ("name", "scale", "offset"), [("temperature", 1, 273.15), ("salinity", 1e-3, 0)]
)
def test_values_that_belie_their_units_are_refused(sea, saved, name, scale, offset):
    data = sea.cf()
    data[name].values = data[name].values * scale + offset
    with pytest.raises(InputError, match=f"--units {name}="):
        read(saved(data))


def test_nothing_is_assumed_in_silence(sea, saved):
    data = sea.cf()
    data.temperature.attrs = data.depth.attrs = {}
    with pytest.warns(Notice, match="in m.*in °C.*in-situ"):
        sea.check(read(saved(data)))


def test_land_written_as_zeros_is_missing_but_ice_cold_water_is_not(sea, saved):
    data = sea.cf()
    data.temperature[..., 0, :2] = 0
    data.salinity[..., 0, 0] = 0
    data = read(saved(data))
    assert data.isel(lat=0, lon=0).to_array().isnull().all()
    assert (data.temperature.isel(lat=0, lon=1) == 0).all()


def test_a_file_of_sound_speed_alone(boa, saved):
    speed = read(boa, lat=2.5, lon=185).sound_speed
    data = read(saved(speed.to_dataset()))
    assert list(data) == ["sound_speed"]
    xr.testing.assert_equal(data.sound_speed, speed)


def test_stored_sound_speed_yields_only_to_a_formula(boa, saved):
    data = read(boa, lat=2.5, lon=185, formula="medwin")
    path = saved(data)
    np.testing.assert_array_equal(read(path).sound_speed, data.sound_speed)
    fresh = read(boa, lat=2.5, lon=185, formula="leroy")
    np.testing.assert_array_equal(read(path, formula="leroy").sound_speed, fresh.sound_speed)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[["salinity"]], "no temperature or sound speed"),
        (lambda data: data.isel(depth=0, drop=True), "no temperature or sound speed"),
        (lambda data: data.isel(time=slice(0)), "no temperature or sound speed"),
        (lambda data: data.expand_dims(member=2), "dimension 'member'"),
        (lambda data: data.isel(depth=[0, 0]), "same level twice"),
        (lambda data: data.assign_coords(lat=data.lat * 1e4), "not in degrees"),
        (lambda data: data.isel(lat=0, lon=0).where(False), "every temperature is missing"),
    ],
)
def test_files_that_hold_no_sea(sea, saved, spoil, message):
    with pytest.raises(InputError, match=message):
        read(saved(spoil(sea.cf())))


def test_an_anomaly_is_not_taken_for_a_temperature(sea, saved):
    data = sea.cf()
    data.temperature.attrs["long_name"] = "Temperature anomaly"
    with pytest.raises(InputError, match="holds no temperature"):
        read(saved(data))
    sea.check(read(saved(data), columns={"temperature": "temperature"}))


def test_zeros_down_to_the_bottom_are_rock_but_a_zero_in_the_water_is_kept(sea, saved):
    data = sea.cf(1)[["temperature"]]
    data.temperature.values[0, :, 0, :3] = [[0, 5, 0], [0, 0, 1], [0, 0, 0]]
    found = read(saved(data), salinity=35).temperature[0, :, 0, :3]
    np.testing.assert_equal(
        found.values, [[np.nan, 5, 0], [np.nan, np.nan, 1], [np.nan, np.nan, 0]]
    )
