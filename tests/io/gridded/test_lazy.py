import pickle

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from sonocline import InputError, Notice, read
from sonocline.io.gridded import values


def read_lazily(source, block=400, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sonocline.io.reader.IN_MEMORY_BYTES", 0)
        patch.setattr("sonocline.io.gridded.lazy.BLOCK", block)
        return read(source, **options)


@pytest.fixture
def reads(monkeypatch):
    """The number of values in each read from a file."""
    sizes, decoded = [], values._decoded
    monkeypatch.setattr(values, "_decoded", lambda a, *b: sizes.append(a.size) or decoded(a, *b))
    return sizes


@pytest.fixture(scope="module")
def both(boa):
    return read_lazily(boa, block=1080).temperature, read(boa).temperature


@pytest.mark.parametrize(
    "place", [{}, {"lon": (-60, 60)}, {"lat": 2.5, "lon": 5}, {"lat": 2.5, "lon": [5, 95]}]
)
def test_lazy_equals_eager_after_pickling(boa, place):
    lazy = pickle.loads(pickle.dumps(read_lazily(boa, **place)))
    assert all(variable.chunks for variable in lazy.values())
    xr.testing.assert_identical(lazy.compute(), read(boa, **place))


def test_filling_and_conversion_do_not_depend_on_blocks(sea, saved):
    data = sea.cf(16, lat=sea.lat[:7], lon=np.array([175.0, 185.0]))
    data.salinity[14] = data.salinity[12:, 2, :3] = np.nan
    for path in saved(data), saved(data[["temperature"]].head(time=2), "t.nc"):
        lazy = read_lazily(path, 36, temperature_kind="potential").compute()
        xr.testing.assert_allclose(lazy, read(path, temperature_kind="potential"), rtol=1e-6)


def test_each_value_is_read_once(boa, reads):
    speed = read_lazily(boa, block=1080).sound_speed
    assert speed.chunks == ((1, 1, 1), (3,), (10,), (36,))
    reads.clear()  # a sample, for the share of missing salinity
    speed.compute()
    assert sum(reads) == 2 * speed.size


def test_a_selection_reads_only_its_own_cells(boa, reads):
    lazy = read_lazily(boa)
    reads.clear()
    lazy.sound_speed.sel(lat=2.5, lon=185, time="2004-02").compute()
    assert reads == [3, 3]


INDEX = st.integers(-3, 2) | st.slices(3) | st.lists(st.integers(0, 2), min_size=1, max_size=3)


@given(st.dictionaries(st.sampled_from(["time", "depth", "lat", "lon"]), INDEX))
def test_any_selection_gives_what_numpy_gives(both, selection):
    lazy, eager = both
    lazy, eager = lazy.isel(selection), eager.isel(selection)
    np.testing.assert_array_equal(lazy.data[None, ...], eager.data[None, ...])


def test_chunks_follow_those_of_the_file(sea, saved):
    chunks = {"temperature": {"chunksizes": (3, 1, 5, 6)}}
    lazy = read_lazily(saved(sea.cf(6), encoding=chunks), block=600)
    assert lazy.sound_speed.data.chunksize == (3, 3, 5, 12)


def test_a_fault_found_late_still_names_its_file(sea, tmp_path):
    lazy = read_lazily(sea.boa(tmp_path))
    (tmp_path / "BOA_Argo_2004_02.nc").write_bytes(b"CDF")
    with pytest.raises(InputError, match=r"2004_02.nc is cut off"):
        lazy.sound_speed.compute()


def test_missing_salinity_is_reported_before_anything_is_computed(sea, saved):
    data = sea.cf(4)
    paths = [saved(data[["temperature"]], "t.nc"), saved(data[["salinity"]].head(time=3), "s.nc")]
    with pytest.warns(Notice, match="about 25%"):
        read_lazily(paths)


def test_threads_read_while_xarray_writes(sea, tmp_path):
    import dask

    folder = sea.boa(tmp_path / "boa", range(8))
    with dask.config.set(scheduler="threads", num_workers=6):
        read_lazily(folder).to_netcdf(tmp_path / "out.nc", engine="netcdf4")
    xr.testing.assert_equal(read(tmp_path / "out.nc"), read(folder))
