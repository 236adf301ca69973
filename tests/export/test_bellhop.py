import numpy as np
import pytest

import sonocline

pytestmark = pytest.mark.filterwarnings("ignore:.*too few beams")


def run(path, beams=300):
    """Bellhop's result, with fewer beams than it would choose."""
    pelagic = pytest.importorskip("pelagic")
    path.write_text(path.read_text().replace("0 ! as many beams", f"{beams} !"))
    return pelagic.bellhop.load(path).run()


def test_bellhop_runs_a_profile_and_finds_spherical_spreading_near_the_source(tmp_path):
    plan = sonocline.profile(lat=24.5, lon=169.5, date="2024-03-15", bottom=4000.004)
    with pytest.warns(sonocline.Notice, match="1600 m/s"):
        sonocline.write(plan, tmp_path / "x.env", frequency=75, source_depth=2000)
    result = run(tmp_path / "x.env")
    field = result.field
    assert (result.frequency_hz, field.source_depths_m, field.depths_m[-1]) == (75, 2000, 4000)
    near = field.transmission_loss()[0, 45:56, 1]
    assert np.median(near) == pytest.approx(20 * np.log10(field.ranges_m[1]), abs=2)


def test_the_run_is_at_the_frequency_that_the_profile_was_made_for(tmp_path):
    plan = sonocline.profile(lat=24.5, lon=169.5, date="2024-03-15", frequency=75)
    sonocline.write(plan, tmp_path / "x.env")
    assert (tmp_path / "x.env").read_text().splitlines()[1].startswith("75 ")


def test_bellhop_runs_flemish_cap_from_the_shelf_to_deep_water(real_data, tmp_path):
    path = real_data / "records/flemish_cap.nc"
    plan = sonocline.profile(path, lat=47, lon=-47.82, to=(47, -42), date="2020-02-10", draws=0)
    sonocline.write(plan, tmp_path / "x.env")

    ranges, *speeds = np.loadtxt(tmp_path / "x.ssp", skiprows=1)
    assert np.array(speeds)[:, 1:-1] == pytest.approx(plan.sound_speed.values, abs=0.006)
    assert ranges[1:-1] == pytest.approx(plan.range.values, abs=1e-3)
    floor = np.loadtxt(tmp_path / "x.bty", skiprows=2)[:, 1]
    assert floor[0] < 250 < 4000 < floor[-1]
    pressure = run(tmp_path / "x.env", beams=121).field.pressure
    assert np.isfinite(pressure).all()
    assert np.abs(pressure[..., -1]).max() > 0  # sound reaches the far end
