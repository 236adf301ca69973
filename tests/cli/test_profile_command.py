import pandas as pd
import pytest

import sonocline
from sonocline.atlas.simulated import write_boa

PLACE = ("--lat", "24.6", "--lon", "169.7E")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("profile") / "BOA_Argo"
    return write_boa(path, lat=(23.5, 25.5), lon=(168.5, 170.5), months=36)


def test_a_forecast_is_written_with_its_draws_and_its_risk(command, folder, tmp_path):
    status, out, _ = command(
        "profile", folder, *PLACE, "--date", "2007-02-15", "--draws", 2, "-o", tmp_path / "p.asvp"
    )
    assert status == 0
    for words in ("lead 2", "2006-12", "one cast", "Order Special", "Sound channel", "SIMULATED"):
        assert words in out
    assert sorted(p.name for p in tmp_path.iterdir()) == ["p.asvp", "p_001.asvp", "p_002.asvp"]


def test_a_table_holds_the_draws_that_are_asked_for(command, folder, tmp_path):
    command("profile", folder, *PLACE, "--date", "2005-02", "--draws", 2, "-o", tmp_path / "p.csv")
    assert pd.read_csv(tmp_path / "p.csv").query("depth == 0").sound_speed_draws.nunique() == 2


def test_a_section_writes_bellhops_three_files_and_names_its_seabed(command, tmp_path):
    bellhop = ("--frequency", 50, "--source-depth", 900, "-o", tmp_path / "s.env")
    status, out, err = command("profile", *PLACE, "--date", "2024-03", "--to", "25N,171", *bellhop)
    assert status == 0
    assert "ETOPO" in out
    assert "1600 m/s" in err
    assert sorted(p.suffix for p in tmp_path.iterdir()) == [".bty", ".env", ".ssp"]
    assert "\n900.00 / ! source" in (tmp_path / "s.env").read_text()


def test_compare_prints_the_error_of_one_file_in_the_water_of_another(command, tmp_path):
    water = sonocline.profile(lat=24.5, lon=169.5, date="2024-03").sound_speed
    sonocline.write(water, tmp_path / "true.svp")
    sonocline.write(water * 1.001, tmp_path / "used.asvp")
    status, out, _ = command(
        "compare", tmp_path / "used.asvp", tmp_path / "true.svp", "--bottom", 3000
    )
    assert status == 0
    assert "water: 3.0" in out  # a thousandth of the depth, at nadir


def test_a_cast_is_never_written_over(command, tmp_path):
    cast = tmp_path / "today.vel"
    cast.write_text(text := "FTP NEW 3 24.5 169.5 10:00 03/15/2024\n0 1530\n20 1530.3\n")
    assert command("profile", "--cast", cast, "-o", cast)[0] == 1
    assert cast.read_text() == text


@pytest.mark.parametrize(
    "mistake", [("--to", "25"), ("--source-depth", 5), ("--cast", "none.asvp"), ("--draws", 2)]
)
def test_a_mistake_is_one_line(command, mistake):
    status, out, err = command("profile", *PLACE, "--date", "2024-03", *mistake)
    assert (status, out, err.count("\n")) == (1, "", 1)
