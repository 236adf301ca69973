import pytest
import xarray as xr

from sonocline import InputError, Notice
from sonocline.io.sources import find_files


@pytest.fixture
def folder(tmp_path):
    def make(*names):
        for name in names:
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".nc":
                xr.Dataset({"temp": 1.0}).to_netcdf(path)
            else:
                path.write_text("depth,temperature\n0,1\n")
        return tmp_path

    return make


def names(source):
    return [path.name for path in find_files(source).paths]


def test_a_products_monthly_files_shut_out_the_rest(folder):
    months = ["BOA_Argo_2004_01.nc", "BOA_Argo_2004_02.nc"]
    others = ["BOA_Argo_annual.nc", "forecast.nc", "a.csv", "._BOA_Argo_2004_01.nc"]
    assert names(folder(*months, *others, "BOA_Argo_2004_03.nc.part")) == months


def test_folders_within_are_searched_when_the_top_has_no_data(folder):
    assert names(folder("README.txt", "2004/a.nc", "2005/b.nc")) == ["a.nc", "b.nc"]


def test_patterns_lists_and_brackets_in_names(folder):
    top = folder("a[1].nc", "b.nc")
    assert names(top / "a[1].nc") == ["a[1].nc"]
    assert names([f"{top}/*.nc", top / "b.nc"]) == ["a[1].nc", "b.nc"]


def test_a_stray_of_the_other_kind_is_left_out_and_a_tie_refused(folder):
    with pytest.raises(InputError, match="both grids"):
        find_files(folder("1980.nc", "notes.csv"))
    with pytest.warns(Notice, match="notes.csv"):
        assert find_files(folder("1981.nc")).gridded


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{}/nothing.nc", "no such file"),
        ("{}/*.zarr", "no such file"),
        ("{}/pictures", "holds no data files"),
        ("{}/pictures/a.png", "no format that can be read"),
        ("", "no data were named"),
    ],
)
def test_sources_that_name_no_data(folder, source, message):
    with pytest.raises(InputError, match=message):
        find_files(source.format(folder("pictures/a.png")))


def test_folders_of_years_are_read_beside_the_files_on_top(folder):
    months = ["BOA_Argo_2004/BOA_Argo_2004_12.nc", "BOA_Argo_2005_01.nc"]
    with pytest.warns(Notice) as notices:
        found = names(folder(*months, "BOA_Argo_annual.nc", "old/BOA_Argo_2003_01.nc"))
    assert sorted(found) == ["BOA_Argo_2004_12.nc", "BOA_Argo_2005_01.nc"]
    assert "folders are left out: old" in str(notices[0].message)


def test_a_result_on_top_does_not_hide_the_years(folder):
    assert names(folder("2004/BOA_Argo_2004_12.nc", "forecast.nc")) == ["BOA_Argo_2004_12.nc"]
