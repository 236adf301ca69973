import json
import os
import subprocess
from pathlib import Path

import gsw
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import sonocline
from sonocline import InputError, write
from sonocline.export.sounders import sexagesimal

TIME = pd.Timestamp("2024-03-15 06:30")


def cast(depth=(0, 50, 1000), speed=(1520, 1521.25, 1485), lat=18.5, lon=219.75):
    coords = {"depth": np.array(depth, float), "lat": lat, "lon": lon, "time": TIME}
    return xr.DataArray(np.array(speed, float), coords, "depth", name="sound_speed")


@pytest.mark.parametrize(
    ("suffix", "header"),
    [
        (".asvp", "( SoundVelocity  1.0 0 202403150630 -0.5000000 -0.2500000 -1 0 0 SONOCLINE M"),
        (
            ".svp",
            "[SVP_VERSION_2]\r\nx.svp\r\nSection 2024-075 06:30:00 -00:30:00.00 -00:15:00.00\r",
        ),
        (".vel", "FTP NEW 3 -0.500000000 -0.250000000 06:30 03/15/2024\r\n0.00 1520.00\r\n"),
        (".mbsvp", "## MB-SVP 2024/03/15 06:30:00.000000 -0.250000000 -0.500000000\n"),
    ],
)
def test_headers_keep_the_signs_next_to_zero(tmp_path, suffix, header):
    path = tmp_path / f"x{suffix}"
    write(cast(lat=-0.5, lon=359.75), path)
    assert path.read_bytes().decode().startswith(header)
    back = sonocline.read_casts(path).isel(cast=0)
    assert (back.lat, back.lon, back.time) == (-0.5, -0.25, TIME)
    assert back.sound_speed.sel(depth=[0, 50, 1000]).values.tolist() == [1520, 1521.25, 1485]


@given(st.floats(-180, 180))
def test_sexagesimal_is_exact_and_never_reads_sixty(degrees):
    text = sexagesimal(degrees)
    whole, minutes, seconds = map(float, text.lstrip("-").split(":"))
    assert max(minutes, seconds) < 60
    value = (-1) ** text.startswith("-") * (whole + minutes / 60 + seconds / 3600)
    assert value == pytest.approx(degrees, abs=2e-6)


@pytest.mark.parametrize(("suffix", "skipped", "most"), [(".asvp", 1, 570), (".mbsvp", 2, 1024)])
def test_a_dense_cast_is_thinned_to_the_limit_with_little_error(tmp_path, suffix, skipped, most):
    depth = np.arange(0.3, 300, 0.004)
    dense = cast(depth, 1530 - depth / 10 + np.sin(depth / 2))
    write(dense, tmp_path / f"x{suffix}")
    kept, speed = np.loadtxt(tmp_path / f"x{suffix}", skiprows=skipped).T
    assert len(kept) == most
    assert np.diff(kept).min() > 0.0199
    assert np.abs(np.interp(depth, kept, speed) - dense).max() < 0.05


def test_kongsberg_runs_from_0_to_12000_m_and_counts_its_rows(tmp_path):
    write(cast([3, 40], [1535, 1535.5]), tmp_path / "x.asvp")
    header, *rows = (tmp_path / "x.asvp").read_text().splitlines()
    assert int(header.split()[-2]) == len(rows)
    assert list(map(float, rows[0].split())) == pytest.approx([0, 1535], abs=0.2)
    assert list(map(float, rows[-1].split())) == pytest.approx([12000, 1675.8], abs=6)


def test_pressure_levels_are_written_at_their_true_depth(tmp_path):
    levels = cast([0, 1950.7], [1520, 1490], lat=0.0).assign_coords(pressure=("depth", [0, 1975]))
    write(levels, tmp_path / "x.vel")
    assert np.loadtxt(tmp_path / "x.vel", skiprows=1)[-1, 0] == round(-gsw.z_from_p(1975, 0), 2)


def test_caris_holds_many_profiles_and_the_others_ask_for_one(tmp_path):
    casts = xr.concat([cast(), cast(lat=19.0)], "cast", coords="all")
    write(casts, tmp_path / "x.svp")
    assert sonocline.read_casts(tmp_path / "x.svp").lat.values.tolist() == [18.5, 19]
    with pytest.raises(InputError, match="2 profiles along 'cast'"):
        write(casts, tmp_path / "x.vel")


def test_a_place_and_date_are_asked_for_and_never_made_up(tmp_path):
    bare, path = cast().reset_coords(drop=True), tmp_path / "x.vel"
    with pytest.raises(InputError, match="give lat="):
        write(bare, path)
    write(bare, path, lat=1, lon=2, date="2020-01-02")
    assert path.read_text().startswith("FTP NEW 3 1.000000000 2.000000000 00:00 01/02/2020")


@pytest.mark.parametrize("suffix", [".asvp", ".svp", ".mbsvp", ".env"])
def test_simulated_water_says_so(tmp_path, suffix):
    write(cast().assign_attrs(simulated="true"), tmp_path / f"x{suffix}")
    assert "SIMULATED" in (tmp_path / f"x{suffix}").read_text()


def test_draws_go_beside_the_mean_all_or_none(tmp_path):
    offsets = xr.DataArray([1.0, 2, np.nan], dims="draw")
    plan = xr.Dataset({"sound_speed": cast(), "sound_speed_draws": cast() + offsets})
    with pytest.raises(InputError):
        write(plan, tmp_path / "x.vel", draws=3)
    assert not list(tmp_path.iterdir())
    write(plan, tmp_path / "x.vel", draws=2)
    surface = {path.name: np.loadtxt(path, skiprows=1)[0, 1] for path in tmp_path.iterdir()}
    assert surface == {"x.vel": 1520, "x_001.vel": 1521, "x_002.vel": 1522}


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("x.vel", {"frequency": 50}, "takes no option frequency"),
        ("x.vel", {"draws": 1}, "no draws"),
        ("x.env", {"source_depth": 900, "bottom": 800}, "not in the water"),
        ("x.env", {"frequency": 0}, "positive"),
    ],
)
def test_mistakes_are_named(tmp_path, name, options, cause):
    with pytest.raises(InputError, match=cause):
        write(cast(), tmp_path / name, **options)


def test_sound_speed_manager_reads_the_same_place_time_and_values(tmp_path):
    if not (python := os.environ.get("SONOCLINE_SSM_PYTHON")):
        pytest.skip("needs hyo2-ssm2: set SONOCLINE_SSM_PYTHON to a Python that has it")
    plan = sonocline.profile(lat=-31.25, lon=219.75, date=TIME)
    paths = [tmp_path / f"plan{suffix}" for suffix in (".asvp", ".svp", ".vel")]
    for path in paths:
        write(plan, path)
    script = Path(__file__).with_name("read_with_ssm.py")
    casts = json.loads(subprocess.check_output([python, script, *paths]))
    assert len(casts) == 3
    for read in casts:
        assert (read["lat"], read["lon"], read["time"]) == (-31.25, -140.25, TIME.isoformat())
        assert read["depth"][: plan.depth.size] == pytest.approx(plan.depth.values, abs=0.006)
        assert read["speed"][: plan.depth.size] == pytest.approx(plan.sound_speed.values, abs=0.006)
