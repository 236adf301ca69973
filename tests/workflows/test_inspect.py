import pytest

from sonocline import inspect
from sonocline.atlas.simulated import write_boa


@pytest.fixture(scope="module")
def boa(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data") / "BOA_Argo"
    write_boa(folder, lat=(20.5, 22.5), lon=(179.5, 180.5), months=26)
    (folder / "BOA_Argo_2004_05.nc").unlink()
    return folder


def test_the_command_describes_a_grid(boa, command):
    status, out, _ = command("inspect", boa, "--lat", "20:22")
    assert status == 0
    assert out.startswith("BOA-Argo: 26 months of temperature and salinity, 2004-01 to 2006-02")
    for fact in ("'temp' (in-situ", "179.5°E eastward to 179.5°W", "1 month: 2004-05"):
        assert fact in out
    assert f"sonocline forecast {boa} --lat 20:22 -o" in out
    assert "simulated" in out.lower()


def test_a_large_grid_is_sampled_but_its_gaps_are_all_known(boa, monkeypatch):
    monkeypatch.setattr("sonocline.workflows.inspect.MOST_VALUES", 100)
    result = inspect(boa)
    assert "sample from 2006-02" in result.summary
    assert "1 month: 2004-05" in result.summary
    assert dict(result.sizes) == {"time": 26, "depth": 58, "lat": 3, "lon": 2}


def test_a_short_record_is_not_offered_a_forecast(boa):
    summary = inspect(boa / "BOA_Argo_2004_01.nc").summary
    assert "sonocline forecast" not in summary
    assert "at least 24 months" in summary


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("glorys", ["no single record", "grid of 12 × 18", "grid of 37 × 39"]),
        ("woa", ["annual climatology", "filled in"]),
        ("argo/5900446_prof.nc", ["Argo profiles", "none as it is", "sonocline thermocline"]),
        ("casts/20120321_224205.asvp", ["1 cast, 2012-03-21", "sonocline compare"]),
        ("tables/cariaco_niskin.csv", ["1995-11 to 2017-01", "sonocline forecast"]),
    ],
)
def test_real_files_are_described_rather_than_refused(real_data, name, facts):
    summary = inspect(real_data / "raw" / name).summary
    assert all(fact in summary for fact in facts), summary
