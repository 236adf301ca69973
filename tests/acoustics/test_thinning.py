import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sonocline.acoustics.thinning import thin


def test_a_thin_layer_survives_where_every_nth_row_would_lose_it():
    depth = np.arange(0, 3000, 0.25)
    speed = 1500 + 30 * np.exp(-depth / 400) + 4 * np.exp(-(((depth - 41.3) / 0.7) ** 2))

    def worst(rows):
        return np.abs(np.interp(depth, depth[rows], speed[rows]) - speed).max()

    assert worst(thin(depth, speed, 200)) < 0.01 < 3 < worst(slice(None, None, 60))


@given(st.lists(st.floats(1400, 1600), min_size=2, max_size=60), st.integers(2, 70))
def test_the_ends_are_kept_and_the_limit_is_met(speed, most):
    rows = thin(np.arange(float(len(speed))), np.array(speed), most)
    assert (rows[0], rows[-1], len(set(rows))) == (0, len(speed) - 1, min(most, len(speed)))
