import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sonocline
from sonocline.acoustics.column import one_column
from sonocline.acoustics.rays import position, travel_time


@pytest.mark.parametrize("gradient", [0.017, -0.04, 1e-5])
@pytest.mark.parametrize("levels", [2, 200])
def test_a_constant_gradient_gives_circular_arcs_to_a_millimetre(gradient, levels):
    depth, start = np.linspace(0, 4000, levels), np.radians([1, 30, 60, 72])
    speed, snell = 1500 + gradient * depth, np.sin(start) / 1500
    end = np.arcsin(snell * speed[-1])
    time = np.log(np.tan(end / 2) / np.tan(start / 2)) / gradient

    assert 1500 * travel_time(depth, speed[None], snell)[0] == pytest.approx(1500 * time, abs=1e-3)
    for share in (0.37, 1):
        angle = 2 * np.arctan(np.tan(start / 2) * np.exp(gradient * share * time))
        across, down = position(depth, speed, snell, share * time)
        assert across == pytest.approx((np.cos(start) - np.cos(angle)) / snell / gradient, abs=1e-3)
        assert down == pytest.approx((np.sin(angle) / snell - 1500) / gradient, abs=1e-3)


def test_rays_are_straight_in_uniform_water_and_under_the_last_row():
    depth, speed, angle = np.array([0.0, 10, 100]), np.full(3, 1500.0), np.radians([0, -45, 70])
    across, down = position(depth, speed, np.sin(angle) / 1500, np.ones(3))
    assert across == pytest.approx(1500 * np.sin(angle))
    assert down == pytest.approx(1500 * np.cos(angle))


def test_a_ray_that_turns_back_never_arrives():
    depth, speed = np.array([0.0, 50, 100]), np.array([[1450.0, 1550, 1450]])
    time = travel_time(depth, speed, np.sin(np.radians([60, 75])) / 1450)[0]
    assert np.isnan(time).tolist() == [False, True]


@given(st.lists(st.tuples(st.floats(0.01, 500), st.floats(1450, 1550)), min_size=2, max_size=30))
def test_position_undoes_travel_time(layers):
    steps, speed = np.transpose(layers)
    depth, snell = steps.cumsum(), np.sin(np.radians([0, 20, 65])) / speed[0]
    down = position(depth, speed, snell, travel_time(depth, speed[None], snell))[1]
    assert down == pytest.approx(np.full((1, 3), depth[-1]), abs=1e-6)


def test_bellhop_finds_the_same_rays_in_a_real_profile(real_data, tmp_path):
    pelagic = pytest.importorskip("pelagic")
    real = one_column(sonocline.read(real_data / "records/bats.nc").sel(time="2015-08-01"))
    depth, speed = real.depth.values, real.sound_speed.values.astype(float).round(2)
    sonocline.write(real, tmp_path / "bats.env", bottom=1900, source_depth=5)
    lines = (tmp_path / "bats.env").read_text().splitlines()
    lines[-4:] = ["'R'", "5", "20 80 /", "1.0 1950 6"]  # five rays, in steps of a metre
    (tmp_path / "bats.env").write_text("\n".join(lines) + "\n")

    rays = pelagic.bellhop.load(tmp_path / "bats.env").run().rays
    assert len(rays) == 5
    for ray in rays:
        across, down, time = ray.points[: np.argmax(ray.points[:, 1] > 1899), :3].T
        snell = np.cos(np.radians([ray.launch_angle_degrees])) / speed[1]
        ours = position(depth[1:], speed[1:], snell, time[:, None])
        assert np.hypot(ours[0][:, 0] - across, ours[1][:, 0] - down).max() < 0.01
