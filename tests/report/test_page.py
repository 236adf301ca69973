import html
import re

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from dask import array as da
from matplotlib.image import imread

import sonocline
from sonocline.report import sampling
from sonocline.report.compose import compose
from sonocline.report.content import Table, summary_of


def page_of(result, folder):
    sonocline.write(result, folder / "report.html")
    return (folder / "report.html").read_text(encoding="utf-8")


def steps_of(page):
    return {int(step) for step in re.findall(r'data-step="(\d+)"', page)}


@pytest.mark.parametrize(
    "name", ["point", "backtest", "profile", "section", "comparison", "layers", "edges", "chance"]
)
def test_every_kind_reports_after_a_trip_through_netcdf(result, name, tmp_path):
    sonocline.write(result(name), tmp_path / "result.nc")
    saved = xr.load_dataset(tmp_path / "result.nc")
    page = page_of(saved, tmp_path)
    assert saved.summary.splitlines()[0] in html.unescape(page)
    assert ("SIMULATED" in page) == ("simulated" in saved.attrs)
    assert "<svg" in page
    assert not re.search(r"\bnan\b", re.sub(r"<[^>]*>", " ", page))
    links = re.findall(r'(?:href|src)="([^"]*)"', page)
    assert all(link.startswith(("#", "data:")) for link in links)


def test_the_answer_gives_the_first_month_and_the_bare_forecast_admits_no_check(coast, tmp_path):
    series = coast.temperature.isel(lat=0, lon=-1)
    bare = sonocline.fit(series, "damped", leads=2).predict(series)
    page = page_of(bare, tmp_path)
    answer = re.search(r'class="answer">(.*?)<', page)[1]
    assert answer.startswith("In January 2008 the temperature at the surface at 33.5°N 143.5°E")
    assert f"{bare.temperature[0, 0]:.1f}" in answer
    assert "No check on held-back years" in page


def test_station_names_stay_text(red_noise, tmp_path):
    names = ["$\\frac{$", '<b id="shown-1">']
    history = red_noise(months=40, station=names)
    page = page_of(sonocline.fit(history, "damped", leads=1).predict(history), tmp_path)
    labels = [html.unescape(text) for text in re.findall(r"<text[^>]*>([^<]*)</text>", page)]
    assert set(names) <= set(labels)
    assert "<b " not in page


def test_a_large_lazy_result_is_computed_once_and_thinned(monkeypatch, tmp_path):
    monkeypatch.setattr(sampling, "MOST_CELLS_IN_ALL_STEPS", 500)
    monkeypatch.setattr(sampling, "CELLS", (100, 100))
    calls = []

    def month(block, block_id):
        calls.append(block_id)
        return block + block_id[0]

    values = da.zeros((120, 2, 30, 30), chunks=(1, -1, -1, -1))
    coords = {"time": pd.date_range("2030-01", periods=120, freq="MS"), "depth": [0.0, 50.0]}
    coords |= {"lat": np.arange(30.0), "lon": np.arange(160.0, 190.0)}
    mean = xr.DataArray(values.map_blocks(month, meta=values._meta), coords)
    parts = {"salinity": mean, "salinity_lower": mean - 1, "salinity_upper": mean + 1}
    page = page_of(xr.Dataset(parts, attrs={"kind": "forecast"}), tmp_path)
    assert len(calls) == len(set(calls)) == 120
    assert steps_of(page) == set(range(5))
    assert "100 of the 900 columns and 5 of the 120 months" in page
    assert "December 2039" in page


def test_a_bare_lazy_thermocline_gets_an_answer_and_its_area(coast, tmp_path):
    layers = sonocline.thermocline(coast.isel(time=[6, 7]).chunk(time=1), all_layers=True)
    page = page_of(layers, tmp_path)
    assert "A thermocline is found in 100% of the" in page
    assert "Area inside the edge" in page


def test_the_picture_holds_every_figure(result, tmp_path):
    sonocline.write(result("point"), tmp_path / "report.png")
    ink = imread(tmp_path / "report.png")[..., :3].min(-1) < 0.9
    quarters = [q for half in np.array_split(ink, 2) for q in np.array_split(half, 2, axis=1)]
    assert min(quarter.mean() for quarter in quarters) > 0.02


@pytest.mark.parametrize("name", ["report.html", "report.png"])
def test_other_data_is_refused_and_the_old_file_kept(coast, name, tmp_path):
    (tmp_path / name).write_text("old")
    with pytest.raises(sonocline.InputError, match="a report is of"):
        sonocline.write(coast, tmp_path / name)
    assert (tmp_path / name).read_text() == "old"


def test_the_printed_errors_become_a_table(result):
    (table,) = (block for block in summary_of(result("point")) if isinstance(block, Table))
    assert list(table.header) == ["RMSE (m/s) at lead", "1", "3"]
    assert [row[0] for row in table.rows] == ["damped", "climatology"]


@pytest.mark.parametrize("name", ["grid", "backtest", "edges"])
def test_the_picture_says_when_its_maps_are_thinned(result, name, monkeypatch, tmp_path):
    said = []
    monkeypatch.setattr(sampling, "CELLS", (9, 9))
    monkeypatch.setattr("sonocline.report.page.stills", lambda report: {})
    monkeypatch.setattr("sonocline.report.page.sheet", lambda *parts: said.extend(parts[2]))
    monkeypatch.setattr("sonocline.report.style.save", lambda *_: None)
    sonocline.write(result(name), tmp_path / "report.png")
    assert "of the 30 columns" in said[-1]


@pytest.mark.parametrize(
    ("name", "trusted", "detail"),
    [("profile", "band", "Absorption"), ("edges", "Method", "boundary")],
)
def test_a_new_warning_goes_under_trust_and_figures_do_not(result, name, trusted, detail):
    report = compose(result(name).assign_attrs(summary=f"{result(name).summary}\nBeware."))
    assert "Beware." in report.trust
    assert trusted in str(report.trust)
    assert detail in str(report.details)
    assert detail not in str(report.trust)
