"""A made-up sea with a known value everywhere, and files of it in BOA-Argo's and CF's layouts."""

import netCDF4
import numpy as np
import pandas as pd
import pytest
import xarray as xr


class Sea:
    levels = np.array([0.0, 100.0, 1000.0])
    lat = np.arange(-22.5, 23, 5)
    lon = np.arange(5.0, 360, 10)

    @staticmethod
    def temperature(month, level, lat, lon):
        """Different in every cell, so that any slip of an axis shows. `month` counts from 0."""
        return 20 - level / 100 + 0.1 * month + 0.05 * lat + np.sin(np.radians(lon) + 0.3)

    @classmethod
    def salinity(cls, *place):
        return 33 + cls.temperature(*place) / 10

    def cube(self, quantity, months=(0,), lat=None, lon=None):
        lat, lon = self.lat if lat is None else lat, self.lon if lon is None else lon
        return getattr(self, quantity)(*np.ix_(np.asarray(months), self.levels, lat, lon))

    def expected(self, quantity, data):
        """The sea at the places of `data`, which starts in month 0 and has all three levels."""
        month = xr.DataArray(np.arange(data.sizes["time"]), dims="time")
        level = xr.DataArray(self.levels, dims="depth")
        values = getattr(self, quantity)(month, level, data.lat, data.lon)
        return values.transpose(*data[quantity].dims).values

    def check(self, data, atol=1e-4):
        for quantity in ("temperature", "salinity"):
            np.testing.assert_allclose(data[quantity], self.expected(quantity, data), atol=atol)

    def cf(self, months=3, **places):
        dims = ("time", "depth", "lat", "lon")
        temperature = {"standard_name": "sea_water_temperature", "units": "degC"}
        return xr.Dataset(
            {
                "temperature": (
                    dims,
                    self.cube("temperature", range(months), **places),
                    temperature,
                ),
                "salinity": (dims, self.cube("salinity", range(months), **places), {"units": "1"}),
            },
            {
                "time": pd.date_range("2004-01", periods=months, freq="MS") + pd.Timedelta(days=14),
                "depth": ("depth", self.levels, {"units": "m"}),
                "lat": places.get("lat", self.lat),
                "lon": places.get("lon", self.lon),
            },
        )

    @staticmethod
    def write(path, variables, format="NETCDF4", **attrs):
        """Store `name: (dims, values, attributes)` exactly as given, with no encoding."""
        with netCDF4.Dataset(path, "w", format=format) as file:
            file.setncatts(attrs)
            for name, (dims, values, attributes) in variables.items():
                dims, values, attributes = dims.split(), np.asarray(values), dict(attributes)
                for dim, size in zip(dims, values.shape, strict=True):
                    if dim not in file.dimensions:
                        file.createDimension(dim, size)
                fill = attributes.pop("_FillValue", None)
                variable = file.createVariable(name, values.dtype, dims, fill_value=fill)
                variable.set_auto_maskandscale(False)
                variable.setncatts(attributes)
                variable[...] = values
        return path

    def boa(self, folder, months=range(3), format="NETCDF4", warmer=0.0):
        """Land, marked by an undeclared 99999, lies north of 15°N between 0 and 30°E."""
        folder.mkdir(exist_ok=True)
        for month in months:
            temp, salt = (self.cube(q, [month]).astype("f4") for q in ("temperature", "salinity"))
            temp[..., -2:, :3] = salt[..., -2:, :3] = 99999
            variables = {
                "time": ("time", [7.0], {"units": "days since 0000-01-01"}),
                "pres": ("pres", self.levels, {}),
                "lat": ("lat", self.lat, {}),
                "lon": ("lon", self.lon, {}),
                "temp": ("time pres lat lon", temp + np.float32(warmer), {}),
                "salt": ("time pres lat lon", salt, {}),
            }
            name = f"BOA_Argo_{2004 + month // 12}_{month % 12 + 1:02}.nc"
            self.write(folder / name, variables, format)
        return folder


@pytest.fixture(scope="session")
def sea():
    return Sea()


@pytest.fixture(scope="session")
def boa(sea, tmp_path_factory):
    """Three months of BOA-Argo. Do not write into it."""
    return sea.boa(tmp_path_factory.mktemp("boa"))


@pytest.fixture
def saved(tmp_path):
    def save(data, name="sea.nc", **options):
        data.to_netcdf(tmp_path / name, engine="netcdf4", **options)
        return tmp_path / name

    return save
