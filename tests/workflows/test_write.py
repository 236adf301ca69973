import dask.array
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import sonocline
from sonocline import InputError


@pytest.fixture(scope="module")
def forecast(red_noise):
    history = red_noise(station=["=1+1", "land"]).assign_attrs(source="sea.nc")
    history[..., 1] = np.nan
    return sonocline.forecast(history, draws=2)


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("name", ["out.nc", "out.zarr", "OUT.NC"])
def test_a_result_reads_back_with_its_inputs_model_and_version(forecast, tmp_path, name, lazy):
    for _ in range(2):  # the second replaces the first
        sonocline.write(forecast.chunk(depth=(1, 3)) if lazy else forecast, tmp_path / name)
    found = xr.load_dataset(tmp_path / name, engine="zarr" if "zarr" in name else "netcdf4")
    xr.testing.assert_equal(found, forecast)
    assert (found.source, found.model, found.simulated) == ("sea.nc", "auto", "true")
    assert found.sonocline_version
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_table_has_a_row_for_each_wet_cell_and_no_formula(forecast, tmp_path):
    sonocline.write(forecast.drop_dims("draw"), tmp_path / "out.csv")
    table = pd.read_csv(tmp_path / "out.csv")
    np.testing.assert_allclose(table.sound_speed, forecast.sound_speed[..., 0].values.ravel(), 1e-6)
    assert set(table.station) == {"'=1+1"}
    assert (table.time[0], table.model[0], table.source[0]) == ("2010-01-01", "auto", "sea.nc")


@pytest.mark.parametrize("name", ["out.nc", "out.zarr", "out.csv"])
def test_a_failed_write_leaves_the_old_file_whole(forecast, tmp_path, name):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def fail(block):
        raise InputError("a file is cut off")

    sonocline.write(forecast, tmp_path / name)
    before = contents()
    broken = xr.DataArray(dask.array.ones(4).map_blocks(fail, meta=np.empty(0)), dims="depth")
    with pytest.raises(InputError, match="cut off"):
        sonocline.write(broken, tmp_path / name)
    assert contents() == before


def test_a_folder_of_other_files_is_never_replaced(forecast, tmp_path):
    (tmp_path / "notes.zarr").mkdir()
    (tmp_path / "notes.zarr/mine.txt").touch()
    with pytest.raises(InputError, match="would be lost"):
        sonocline.write(forecast, tmp_path / "notes.zarr")


@pytest.mark.parametrize(
    ("name", "message"), [("out.xyz", "end the name in"), ("no/out.nc", "does not exist")]
)
def test_a_bad_name_is_refused(forecast, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        sonocline.write(forecast, tmp_path / name)


@pytest.mark.parametrize("name", ["out.nc", "out.csv"])
def test_a_result_too_large_is_refused_before_it_is_computed(tmp_path, name):
    huge = xr.DataArray(dask.array.ones((10**7, 10**7), chunks=10**6), dims=("lat", "lon"))
    with pytest.raises(InputError, match="GB"):
        sonocline.write(huge, tmp_path / name)


def test_netcdf_holds_no_coordinate_variable_of_text(forecast, tmp_path):
    sonocline.write(forecast, tmp_path / "out.nc")
    stored = xr.load_dataset(tmp_path / "out.nc", decode_cf=False)
    assert stored.variables["station"].ndim == 2  # as CF asks, names are spelt in characters
    assert stored.time.units_metadata == "leap_seconds: none"


def test_a_zarr_store_holds_its_chunks_of_zeros(tmp_path):
    flags = xr.Dataset({"present": ("station", [False, False, True])}).chunk(station=1)
    sonocline.write(flags, tmp_path / "flags.zarr")
    assert len(list(tmp_path.glob("flags.zarr/present/[0-9]"))) == 3
