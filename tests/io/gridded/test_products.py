"""Each product in its own layout, with its own quirks, must give the same made-up sea."""

import gzip
import zipfile

import gsw
import h5py
import numpy as np
import pytest
import scipy.io

from sonocline import InputError, Notice, read

BOX = {"lat": (-10, 10), "lon": (170, -170)}


def coordinates(sea, level="depth", lat="lat", lon="lon", units="m", east=None):
    return {
        level: (level, sea.levels, {"units": units}),
        lat: (lat, sea.lat, {"units": "degrees_north"}),
        lon: (lon, sea.lon if east is None else east, {"units": "degrees_east"}),
    }


def potential(sea, months, lon=None):
    lon = sea.lon if lon is None else lon
    pressure = gsw.p_from_z(-sea.levels[:, None, None], sea.lat[:, None])
    absolute = gsw.SA_from_SP(
        sea.cube("salinity", months, lon=lon), pressure, lon, sea.lat[:, None]
    )
    return gsw.pt0_from_t(absolute, sea.cube("temperature", months, lon=lon), pressure)


def packed(values, scale, offset, fill, **attrs):
    stored = np.round((values - offset) / scale).astype("i2")
    stored[..., 0, 0] = fill
    return stored, {"scale_factor": scale, "add_offset": offset, "_FillValue": fill, **attrs}


def zipped(path):
    target = path.with_name(f"{path.name}.gz")
    target.write_bytes(gzip.compress(path.read_bytes()))
    path.unlink()
    return target


def test_boa_is_dated_by_name_and_on_pressure(sea, boa):
    data = read(boa, **BOX)
    sea.check(data)
    assert data.product == data.sound_speed.product == "BOA-Argo"
    assert list(data.time.dt.strftime("%F")) == ["2004-01-01", "2004-02-01", "2004-03-01"]
    np.testing.assert_array_equal(data.pressure, sea.levels)
    np.testing.assert_allclose(data.depth, -gsw.z_from_p(sea.levels, 45))
    absolute = gsw.SA_from_SP(data.salinity, data.pressure, data.lon, data.lat)
    speed = gsw.sound_speed_t_exact(absolute, data.temperature, data.pressure)
    np.testing.assert_allclose(data.sound_speed, speed, atol=1e-3)


def test_undeclared_fill_is_land_in_every_variable(boa):
    for variable in read(boa).values():
        assert variable.isnull().sum() == variable[..., -2:, :3].size
        assert variable.dtype == np.float32


def boa_matlab(sea, folder, month, version):
    lon, lat = np.meshgrid(sea.lon, sea.lat, indexing="ij")
    variables = {"lon": lon, "lat": lat, "pres": sea.levels[:, None], "mld_t": lon * 0}
    variables |= {"temp": sea.cube("temperature", [month])[0].T}
    variables |= {"salt": sea.cube("salinity", [month])[0].T}
    path = folder / f"BOA_Argo_2004_{month + 1:02}.mat"
    if version != "7.3":
        scipy.io.savemat(path, variables, do_compression=version == "7")
        return path
    with h5py.File(path, "w", userblock_size=512) as file:
        file.update({name: values.T for name, values in variables.items()})
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    return path


@pytest.mark.parametrize("version", ["6", "7", "7.3"])
def test_boa_matlab(sea, tmp_path, version):
    paths = [boa_matlab(sea, tmp_path, month, version) for month in range(2)]
    sea.check(read(tmp_path, **BOX))
    sea.check(read(tmp_path, lat=2.5, lon=-5))
    whole = paths[1].read_bytes()
    for length in (0, 100, len(whole) // 2, len(whole) - 9):
        paths[1].write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"2004_02.mat is empty, cut off"):
            read(tmp_path, lat=2.5, lon=-5)


def test_boa_in_both_formats_is_read_once(sea, tmp_path):
    boa_matlab(sea, sea.boa(tmp_path), 1, "7")
    sea.check(read(tmp_path, **BOX))


@pytest.fixture
def roemmich_gilson(sea, tmp_path):
    lon = np.arange(25.0, 380, 10)
    axes = coordinates(sea, "PRESSURE", "LATITUDE", "LONGITUDE", "dbar", lon)
    units = {"temperature": "degree celcius (ITS-90)", "salinity": "Practical Salinity Scale 78"}

    def write(name, quantities, months, mean):
        time = ("TIME", np.add(months, 0.5), {"units": "months since 2004-01-01 00:00:00"})
        variables = axes | {"TIME": time}
        for quantity in quantities:
            normal, dims = sea.cube(quantity, [7], lon=lon), "PRESSURE LATITUDE LONGITUDE"
            attrs = {"units": units[quantity], "_FillValue": -999.0}
            anomaly = sea.cube(quantity, months, lon=lon) - normal
            variables[f"ARGO_{quantity.upper()}_ANOMALY"] = (f"TIME {dims}", anomaly, attrs)
            if mean:
                variables[f"ARGO_{quantity.upper()}_MEAN"] = (dims, normal[0], attrs)
        return zipped(
            sea.write(tmp_path / f"RG_ArgoClim_{name}_2019.nc", variables, "NETCDF3_64BIT")
        )

    means = [write(quantity.title(), [quantity], [0, 1], True) for quantity in units]
    return [*means, write("200403", units, [2], False)]


def test_roemmich_gilson_adds_the_mean_to_extensions_too(sea, roemmich_gilson):
    data = read(roemmich_gilson[0].parent, lat=(-10, 10), lon=(0, 40))
    sea.check(data)
    assert data.product == "Roemmich-Gilson"
    assert data.sizes["time"] == 3
    assert list(data.lon) == [5, 15, 25, 35]


def test_an_extension_alone_asks_for_the_mean(roemmich_gilson):
    with pytest.raises(InputError, match=r"only anomalies.*ARGO_TEMPERATURE_MEAN"):
        read(roemmich_gilson[2])


def test_en4_from_its_zip_in_spite_of_its_valid_range(sea, tmp_path):
    dims = "time depth lat lon"
    kelvin = {"units": "kelvin", "valid_min": -5.0, "valid_max": 45.0, "_FillValue": -32768.0}
    with zipfile.ZipFile(tmp_path / "EN.4.2.2.analyses.g10.2004.zip", "w") as archive:
        for month in range(2):
            variables = coordinates(sea, units="metres") | {
                "time": (
                    "time",
                    [74524.5 + 30 * month],
                    {"units": "days since 1800-01-01 00:00:00"},
                ),
                "temperature": (dims, potential(sea, [month]) + 273.15, kelvin),
                "temperature_uncertainty": (dims, sea.cube("temperature") * 0, kelvin),
                "salinity": (dims, sea.cube("salinity", [month]), {"units": "psu"}),
            }
            path = sea.write(tmp_path / f"EN.4.2.2.f.analysis.g10.20040{month + 1}.nc", variables)
            archive.write(path, path.name)
            path.unlink()
    data = read(tmp_path, **BOX)
    sea.check(data)
    assert data.product == "EN4"
    assert data.time[0] == np.datetime64("2004-01-01")
    assert "kelvin" in data.conversions
    assert "potential" in data.conversions


@pytest.mark.parametrize("absolute", [False, True])
def test_iap_salinity_is_moved_onto_the_temperature_grid(sea, tmp_path, absolute):
    east = np.arange(1.0, 361)
    for month in range(2):
        date = f"monthly_1_6000m_year_2004_month_0{month + 1}.nc"
        salt, units = sea.cube("salinity", [month], lon=east - 0.5), "psu"
        if absolute:
            pressure = gsw.p_from_z(-sea.levels[:, None, None], sea.lat[:, None])
            salt, units = gsw.SA_from_SP(salt, pressure, east - 0.5, sea.lat[:, None]), "g/kg"
        for name, lon, variable, values, attrs in (
            ("IAPv4_Temp", east, "temp", sea.cube("temperature", [month], lon=east), {}),
            ("IAPv2_Salinity", east - 0.5, "salinity", salt, {"units": units}),
        ):
            field = {variable: ("lat lon depth_std", values[0].transpose(1, 2, 0), attrs)}
            sea.write(tmp_path / f"{name}_{date}", coordinates(sea, "depth_std", east=lon) | field)
    for place in (
        {"lat": (-10, 10), "lon": (-3, 3)},
        {"lat": [2.5, -7.5, 2.5], "lon": [360, 170, 3]},
    ):
        data = read(tmp_path, **place)
        sea.check(data, atol=1e-3)
    assert data.product == "IAP"
    assert "interpolated" in data.conversions


def test_glorys_days_are_unpacked_after_masking_and_averaged(sea, tmp_path):
    lon, dims = np.arange(-175.0, 180, 10), "time depth latitude longitude"
    for day, month in (0, -1), (30, 1), (31, 0.5), (59, 1.5):
        variables = coordinates(sea, "depth", "latitude", "longitude", east=lon) | {
            "time": ("time", [473364.0 + 24 * day], {"units": "hours since 1950-01-01"}),
            "thetao": (dims, *packed(potential(sea, [month], lon), 7.324442e-4, 21.0, -32767)),
            "so": (dims, *packed(sea.cube("salinity", [month], lon=lon), 1.525925e-3, 0.0, -32767)),
        }
        sea.write(tmp_path / f"day{day}.nc", variables, source="MERCATOR GLORYS12V1")
    data = read(tmp_path, **BOX)
    sea.check(data, atol=2e-3)
    assert (data.product, data.sizes["time"]) == ("GLORYS", 2)
    assert read(tmp_path).temperature[..., 0, 0].isnull().all()


def test_hycom_runs_may_count_longitude_differently(sea, tmp_path):
    for month, lon in enumerate((sea.lon, sea.lon - 180)):
        variables = coordinates(sea, east=lon) | {
            "tau": ("time", [0.0], {"units": "hours since analysis"}),
            "time": ("time", [35064.0 + 744 * month], {"units": "hours since 2000-01-01 00:00:00"}),
        }
        for name, quantity in ("water_temp", "temperature"), ("salinity", "salinity"):
            values = packed(sea.cube(quantity, [month], lon=lon), 0.001, 20.0, -30000)
            variables[name] = ("time depth lat lon", *values)
        sea.write(tmp_path / f"run{month}.nc4", variables)
    data = read(tmp_path, **BOX)
    sea.check(data, atol=1e-3)
    assert data.product == "HYCOM"


def test_godas_has_kelvin_and_kg_per_kg_in_separate_files(sea, tmp_path):
    time = {"time": ("time", [74509.0, 74540.0], {"units": "days since 1800-01-01 00:00:0.0"})}
    for name, values, units in (
        ("pottmp", potential(sea, [0, 1]) + 273.15, "K"),
        ("salt", sea.cube("salinity", [0, 1]) / 1000, "kg/kg"),
    ):
        field = ("time level lat lon", values, {"units": units, "missing_value": -9.96921e36})
        sea.write(tmp_path / f"{name}.2004.nc", coordinates(sea, "level") | time | {name: field})
    data = read(tmp_path, **BOX)
    sea.check(data)
    assert data.product == "GODAS"


def test_soda_is_potential_without_saying_so(sea, tmp_path):
    dims = "time st_ocean yt_ocean xt_ocean"
    variables = coordinates(sea, "st_ocean", "yt_ocean", "xt_ocean", "meters") | {
        "time": ("time", [15.0, 45.0], {"units": "days since 1980-01-01", "calendar": "JULIAN"}),
        "temp": (dims, potential(sea, [0, 1]), {"units": "degrees C", "_FillValue": -1e20}),
        "salt": (dims, sea.cube("salinity", [0, 1]), {"units": "psu"}),
    }
    data = read(sea.write(tmp_path / "soda3.15.2_mn_ocean_reg_1980.nc", variables), **BOX)
    sea.check(data)
    assert data.product == "SODA"


def test_oras5_gives_points_and_stations_from_a_curvilinear_grid(sea, tmp_path):
    lon, lat = np.meshgrid(sea.lon - 180, sea.lat)
    lat, lon = lat + np.cos(np.radians(lon)), lon + lat / 20
    for name, quantity in ("votemper", "temperature"), ("vosaline", "salinity"):
        values = getattr(sea, quantity)(0, sea.levels[:, None, None], lat, lon)[None]
        values[..., 0, 0] = 0
        variables = {
            "nav_lat": ("y x", lat, {}),
            "nav_lon": ("y x", lon, {}),
            "deptht": ("deptht", sea.levels, {"units": "m"}),
            "time_counter": ("time_counter", [0.0], {"units": "seconds since 2004-01-16 00:00:00"}),
            name: ("time_counter deptht y x", values, {}),
        }
        sea.write(tmp_path / f"{name}_control_monthly_highres_3D_200401_CONS_v0.1.nc", variables)
    point = read(tmp_path, lat=lat[3, 4] + 1, lon=lon[3, 4] + 360, temperature_kind="in situ")
    assert (point.lat, point.lon) == (lat[3, 4], lon[3, 4] + 360)
    for data in (point, read(tmp_path, temperature_kind="in-situ", **BOX)):
        sea.check(data)
    assert data.sound_speed.dims == ("time", "depth", "station")
    assert "potential" in read(tmp_path, **BOX).conversions
    with pytest.raises(InputError, match="on land"):
        read(tmp_path, lat=lat[0, 0], lon=lon[0, 0])
    with pytest.raises(InputError, match="off the grid"):
        read(tmp_path, lat=60, lon=0)


def test_woa_months_come_from_the_names_and_outrank_the_annual_mean(sea, tmp_path):
    for period in (0, 1, 2, 13):
        for letter, quantity in ("t", "temperature"), ("s", "salinity"):
            values = sea.cube(quantity, [period - 1])
            variables = coordinates(sea, units="meters") | {
                "time": ("time", [4326.0], {"units": "months since 1955-01-01 00:00:00"}),
                f"{letter}_mn": ("time depth lat lon", values + 1, {}),
                f"{letter}_an": ("time depth lat lon", values, {}),
            }
            sea.write(tmp_path / f"woa23_decav_{letter}{period:02}_01.nc", variables)
    with pytest.warns(Notice, match="climatology"):
        data = read(tmp_path, **BOX)
    sea.check(data)
    assert list(data.time.dt.month) == [1, 2]
    assert data.climatology == "monthly"
    assert read(tmp_path / "*00_01.nc", **BOX).climatology == "annual"


def test_a_result_named_after_its_product_is_not_converted_again(sea, saved):
    first = read(saved(sea.cf()), temperature_kind="potential", **BOX)
    again = read(saved(first, "EN4_soda_glorys.nc"))
    np.testing.assert_array_equal(again.to_array(), first.to_array())


def test_a_renamed_soda_file_is_still_potential(sea, saved):
    data = sea.cf().rename(depth="st_ocean", temperature="temp")
    data.temp.attrs = {"units": "degrees C"}
    assert "potential temperature to in-situ" in read(saved(data, "subset.nc")).conversions
