import numpy as np
import pytest

from sonocline.acoustics import update as module
from sonocline.acoustics.update import Sighting, lasting, update

DEPTH = np.array([0.0, 100, 150])
COVARIANCE = np.array([[4, 2.4, 1.2], [2.4, 4, 0], [1.2, 0, 1]])


def updated(lasts, modes=None, one_cast=True):
    random = np.random.default_rng(0)
    slow = random.multivariate_normal(np.zeros(3), COVARIANCE, 40_000)
    modes = np.zeros((1, 3)) if modes is None else modes
    surface = Sighting(np.array([0]), np.array([0]), np.array([2.0]))
    return update(DEPTH, slow, modes, surface, lasts=lasts, one_cast=one_cast, random=random)


@pytest.mark.parametrize("correlation", [1, 0.5, 0])
def test_the_update_is_the_conditional_normal(monkeypatch, correlation):
    monkeypatch.setattr(module, "TAPER", np.inf)
    change, errors = updated((correlation, 0))
    gain = correlation * COVARIANCE[0] / 4
    assert change == pytest.approx(2 * gain, abs=0.03)
    assert errors.var(0) == pytest.approx(COVARIANCE.diagonal() - 4 * gain**2, abs=0.08)


def test_one_cast_tells_less_of_the_monthly_mean_than_of_its_own_moment():
    scatter = np.array([[2.0, 0, 0]])
    assert updated((1, 1), scatter)[0][0] == pytest.approx(2)
    assert updated((1, 1), scatter, one_cast=False)[0][0] == pytest.approx(1, abs=0.03)


def test_a_cast_fades_with_age_and_distance():
    assert lasting(days=0, km=0) == (1, 1)
    assert lasting(days=30, km=50) < lasting(days=30, km=0) < lasting(days=1, km=0)
    assert max(*lasting(days=365, km=0), *lasting(days=0, km=1000)) < 0.01
