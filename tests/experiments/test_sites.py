import numpy as np
import pytest

from sonocline import InputError, sound_speed
from sonocline.atlas.simulated import write_boa
from sonocline.experiments import papers
from sonocline.experiments.places import column_at, levels_like, where
from sonocline.experiments.sites import find_sites
from sonocline.seawater.depth import depth_from_pressure

FIRST, SECOND, THIRD = papers.PAPERS.values()


def test_the_papers_box_point_and_years_are_cut_out(ocean):
    data = ocean(lat=(12.5, 23.5), lon=(121.5, 136.5), months=1, levels=[0]).isel(time=0, drop=True)
    data = data.expand_dims(time=np.arange("2003-01", "2024-01", dtype="M8[M]").astype("M8[ns]"))
    sites = find_sites(SECOND, data, {}, None)
    assert sites.region.sound_speed.shape == (228, 1, 10, 10)  # the paper's Table 1
    assert where(sites.point) == "22.5°N 122.5°E"
    assert sites.departures == ["the levels are not BOA-Argo's 58"]
    assert find_sites(SECOND, data, {}, 4).departures == sites.departures
    coarse = data.isel(lat=slice(1, None, 3))  # with the same corners
    assert "the region is not the paper's" in find_sites(SECOND, coarse, {}, 4).departures


def test_a_point_outside_the_region_is_read_from_files(tmp_path):
    write_boa(tmp_path, lat=(21.5, 22.5), lon=(122.5, 127.5), months=26)
    sites = find_sites(SECOND, tmp_path, {}, None)
    assert where(sites.region) == "21.5°N 126.5°E to 22.5°N 127.5°E"
    assert where(sites.point) == "22.5°N 122.5°E"
    assert [text.split()[1] for text in sites.departures] == ["region", "data"]
    elsewhere = find_sites(FIRST, tmp_path, {}, 2)
    assert where(elsewhere.region) == "21.5°N 122.5°E to 22.5°N 127.5°E"
    assert elsewhere.region.sizes["lon"] == 2
    assert find_sites(SECOND, tmp_path, {"lat": 22.5, "lon": 122.5}, None).region is None


def test_the_first_paper_uses_medwins_formula_at_saunders_depth(ocean):
    data = ocean(levels=[-1])
    t, s = data.temperature.astype(float), data.salinity.astype(float)
    z = depth_from_pressure(1975, lat=24.5, method="saunders")
    medwin = 1449.2 + 4.6 * t - 0.055 * t**2 + 2.9e-4 * t**3 + (1.34 - 0.01 * t) * (s - 35)
    found = find_sites(FIRST, data, {}, None).point.sound_speed
    np.testing.assert_allclose(found, medwin + 0.016 * z, atol=1e-3)


def test_the_second_paper_uses_mackenzies_formula(ocean):
    data = ocean()
    water = {"temperature": data.temperature, "salinity": data.salinity}
    found = find_sites(SECOND, data, {}, None).point.sound_speed
    np.testing.assert_allclose(found, sound_speed(**water, formula="mackenzie"), atol=1e-3)


def test_the_third_paper_stays_above_500_m_and_runs_on_to_2019(ocean):
    point = find_sites(THIRD, ocean(**THIRD.point, months=200), {}, None).point
    assert (point.sizes["time"], float(point.depth.max()) < 500) == (192, True)


def test_gaps_and_another_formula_are_departures(ocean):
    data = ocean(months=234, levels=slice(None))
    assert find_sites(FIRST, data, {"formula": "Medwin"}, None).departures == []
    data = data.where(data.time.dt.year != 2010)
    assert find_sites(FIRST, data, {"formula": "teos10"}, None).departures == [
        "12 of the paper's months are missing",
        "the formula is not the paper's medwin",
    ]


def test_a_dry_column_is_never_picked(red_noise):
    data = red_noise(lat=[0.0, 1, 2], lon=[0.0, 1, 2.5])
    data = data.where((data.lat != 1) | (data.lon != 1))
    assert where(column_at(data, north=0.5, east=0.5)) in ("0°N 1°E", "2°N 1°E")


def test_depths_shrink_to_fit_shallow_data(red_noise):
    assert levels_like(red_noise(depths=40), [0, 400, 1600]) == [0, 8, 32]
    assert levels_like(red_noise(depths=11), [0, 400, 1600]) == [0, 2, 8]


def test_unfit_data_is_refused(ocean):
    with pytest.raises(InputError, match="25 months, too short"):
        find_sites(FIRST, ocean().isel(time=slice(25)), {}, None)
    with pytest.raises(InputError, match="no temperature"):
        find_sites(THIRD, ocean().sound_speed, {}, None)
