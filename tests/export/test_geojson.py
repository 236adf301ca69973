import json

import numpy as np
import pytest
import xarray as xr

import sonocline


def features(result, path, **options):
    sonocline.write(result, path, **options)
    collection = json.loads(path.read_text(), parse_constant=pytest.fail)
    assert collection["type"] == "FeatureCollection"
    return collection["features"]


@pytest.fixture
def sea():
    """A thermocline from 40 to 60 m in January only, on a box across the date line."""
    coords = {
        "time": np.array(["2016-01", "2016-02"], "datetime64[ns]"),
        "depth": np.arange(0, 101, 10),
        "lat": [0.5, 1.5],
        "lon": [178.5, 179.5, 180.5],
    }
    sea = xr.DataArray(10.0, coords, list(coords), attrs={"simulated": "true"})
    return sea.where((sea.depth > 50) | (sea.time.dt.month == 2), 14)


def test_an_outline_for_each_month_and_depth(sea, tmp_path):
    found = features(sonocline.thermocline(sea.chunk(time=1)), tmp_path / "edge.geojson")
    labels = [(f["properties"]["time"], f["properties"]["depth"]) for f in found]
    assert labels == [("2016-01-01", z) for z in (None, 50, 60)] + [("2016-02-01", None)]
    edge = sonocline.lateral_boundary(sea)
    assert found[0]["properties"]["area_km2"] == pytest.approx(float(edge.area[0]))
    assert found[0]["properties"]["volume_km3"] == pytest.approx(float(edge.volume[0]))
    assert found[0]["properties"]["simulated"] == "true"
    spans = [np.array(rings[0])[:, 0] for rings in found[0]["geometry"]["coordinates"]]
    assert [(x.min(), x.max()) for x in spans] == [(178, 180), (-180, -179)]
    assert found[-1]["geometry"]["coordinates"] == []


def test_chosen_depths_of_a_single_map(sea, tmp_path):
    by_option = features(sonocline.thermocline(sea[0]), tmp_path / "a.geojson", depths=[55, 90])
    edge = sonocline.lateral_boundary(sea[0], depths=[55, 90])
    assert by_option == features(edge, tmp_path / "b.geojson")
    assert [f["properties"]["depth"] for f in by_option] == [None, 55]


def test_a_place_gives_points(sea, tmp_path):
    first, second = features(sonocline.thermocline(sea[..., 0, 2]), tmp_path / "points.geojson")
    assert first["geometry"] == {"type": "Point", "coordinates": [-179.5, 0.5]}
    assert (first["properties"]["core_depth"], second["properties"]["core_depth"]) == (55, None)


def test_other_results_are_refused(sea, tmp_path):
    with pytest.raises(sonocline.InputError, match="for a thermocline"):
        sonocline.write(sea.to_dataset(name="temperature"), tmp_path / "no.geojson")
    assert not any(tmp_path.iterdir())
