import numpy as np

from sonocline.models.auto.modes import fit_modes


def test_the_modes_span_the_leading_singular_vectors_and_skip_dry_levels():
    rng = np.random.default_rng(0)
    anomaly = rng.normal(size=(20, 3)) @ rng.normal(size=(3, 200)) + 0.2 * rng.normal(
        size=(20, 200)
    )
    scale = np.r_[np.ones(17), np.zeros(3)]
    to_modes, from_modes = fit_modes(anomaly[None], scale[None])
    leading = np.linalg.svd(anomaly[:17]).U[:, :3]
    expected = np.pad(leading @ leading.T, (0, 3))
    np.testing.assert_allclose((from_modes @ to_modes)[0], expected, atol=1e-4)
