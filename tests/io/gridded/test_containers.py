import gzip

import pytest
import xarray as xr

from sonocline import InputError, read

FORMATS = ["NETCDF4", "NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"]


@pytest.mark.parametrize("mapped", [2**20, 4000])
@pytest.mark.parametrize("format", FORMATS)
def test_a_cut_off_file_is_refused_wherever_the_cut_is(sea, tmp_path, monkeypatch, format, mapped):
    monkeypatch.setattr("sonocline.io.netcdf.MAPPED_BYTES", mapped)
    path = sea.boa(tmp_path, format=format) / "BOA_Argo_2004_02.nc"
    sea.check(read(tmp_path, lat=-22.5, lon=5))
    whole = path.read_bytes()
    for length in (0, 3, 8, 40, 300, len(whole) // 2, len(whole) - 4):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"2004_02.nc is (empty|cut off)"):
            read(tmp_path, lat=-22.5, lon=5)


def test_a_cut_off_gzip_file(sea, saved, tmp_path):
    path = tmp_path / "sea.nc.gz"
    path.write_bytes(gzip.compress(saved(sea.cf()).read_bytes())[:-20])
    with pytest.raises(InputError, match=r"sea.nc.gz is cut off"):
        read(path)


@pytest.mark.filterwarnings("ignore:Consolidated metadata")
@pytest.mark.parametrize("version", [2, 3])
def test_zarr_reads_like_netcdf_and_only_the_chunks_asked_for(sea, saved, tmp_path, version):
    data, store = sea.cf(), tmp_path / "sea.zarr"
    data.chunk(lat=5).to_zarr(store, zarr_format=version)
    xr.testing.assert_equal(read(store), read(saved(data)))
    northern = "temperature/0.0.1.0" if version == 2 else "temperature/c/0/0/1/0"
    (store / northern).write_bytes(b"damaged")
    sea.check(read(store, lat=(-30, 0)))
    with pytest.raises(InputError, match=r"sea.zarr is empty, cut off or damaged"):
        read(store)


@pytest.mark.parametrize("layout", [{}, {"chunksizes": (2, 2, 4, 9)}, {"zlib": True}])
def test_a_column_of_a_large_file_however_it_is_stored(sea, saved, monkeypatch, layout):
    monkeypatch.setattr("sonocline.io.netcdf.MAPPED_BYTES", 0)
    path = saved(sea.cf(), encoding={"temperature": layout})
    with xr.open_dataset(path):  # as a user may well have it open
        sea.check(read(path, lat=2.5, lon=0, around=True))


@pytest.mark.parametrize("names", [["temperature"], ["temperature", "salinity"]])
def test_the_last_record_of_a_classic_file_must_be_whole(sea, saved, names):
    path = saved(sea.cf()[names], format="NETCDF3_CLASSIC", unlimited_dims=["time"])
    assert read(path, salinity=35).sizes["time"] == 3
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(InputError, match="cut off"):
        read(path)


def test_a_damaged_count_in_a_classic_header_is_not_believed(sea, saved):
    path = saved(sea.cf(), format="NETCDF3_CLASSIC")
    path.write_bytes(path.read_bytes().replace(b"\0\0\0\x04degC", b"\x58\0\0\x04degC"))
    with pytest.raises(InputError, match="damaged"):
        read(path)
