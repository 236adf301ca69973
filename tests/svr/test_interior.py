import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVR

from sonocline.svr.interior import solve


def problem(seed, points, sigma, targets=5):
    rng = np.random.default_rng(seed)
    x = np.cumsum(rng.uniform(0.5, 1.5, points))
    y = 20 + np.sin(x / 3 + rng.uniform(0, 6, (targets, 1))) + rng.normal(0, 0.1, (targets, points))
    return x, y, np.exp(-((x[:, None] - x) ** 2) / (2 * sigma**2))


@pytest.mark.parametrize(
    ("C", "epsilon", "sigma"), [(1, 0.1, 1), (100, 0.01, 2), (0.3, 0.05, 4), (10, 0, 1), (1, 5, 1)]
)
def test_matches_scikit_learn(C, epsilon, sigma):
    x, y, kernel = problem(0, 60, sigma)
    beta, intercept = solve(kernel, y, C=C, epsilon=epsilon)
    peer = SVR(C=C, epsilon=epsilon, gamma=0.5 / sigma**2, tol=1e-7)
    expected = [peer.fit(x[:, None], line).predict(x[:, None]) for line in y]
    np.testing.assert_allclose(beta @ kernel + intercept[:, None], expected, atol=2e-4)


@given(
    seed=st.integers(0, 999),
    points=st.integers(2, 50),
    sigma=st.floats(0.3, 30),
    C=st.sampled_from([0.01, 1, 1e3, 1e5]),
    epsilon=st.sampled_from([0, 1e-3, 0.2]),
)
def test_primal_and_dual_objectives_meet(seed, points, sigma, C, epsilon):
    _, y, kernel = problem(seed, points, sigma)
    beta, intercept = solve(kernel, y, C=C, epsilon=epsilon)
    residual = y - beta @ kernel - intercept[:, None]
    loss = C * np.maximum(np.abs(residual) - epsilon, 0)
    gap = (loss - beta * residual + epsilon * np.abs(beta)).sum(axis=1)
    assert np.abs(gap).max() < 1e-5 * max(C, 1)
    assert np.abs(beta).max() <= C * (1 + 1e-9)
    assert np.abs(beta.sum(axis=1)).max() < 1e-8 * max(C, 1)


def test_a_target_does_not_depend_on_its_batch():
    _, y, kernel = problem(1, 25, 3, targets=300)
    together, _ = solve(kernel, y, C=1000, epsilon=1e-3)
    alone, _ = solve(kernel, y[270:271], C=1000, epsilon=1e-3)
    np.testing.assert_array_equal(alone[0], together[270])
