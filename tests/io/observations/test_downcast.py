import numpy as np
import pytest

from sonocline.io.observations.downcast import downcast
from sonocline.io.observations.report import Report


def kept_rows(depth, **samples):
    samples |= {"depth": np.asarray(depth, float), "row": np.arange(len(depth))}
    return downcast(samples, Report())["row"]


def test_air_soak_and_upcast_are_dropped():
    soak = np.r_[np.linspace(-0.2, 10, 40), np.full(100, 10), np.linspace(10, 1, 40)]
    rows = kept_rows(np.r_[soak, np.linspace(1.1, 100, 200), np.linspace(99, 0, 200)])
    assert rows.tolist() == list(range(179, 380))


def test_a_heaving_ship_loses_no_depth_and_repeats_none():
    depth = np.linspace(0, 100, 2000) + 1.5 * np.sin(np.arange(2000) / 12)
    kept = depth[kept_rows(depth)]
    assert kept[0] < 0.1
    assert (np.diff(kept) > 0).all()
    assert np.diff(kept).max() < 0.3


def test_a_dry_cell_is_in_air_whatever_the_pressure():
    rows = kept_rows([0.1, 0.2, 1, 2, 3], salinity=np.array([0.01, 0.02, 30, 30, 30]))
    assert rows.tolist() == [2, 3, 4]


@pytest.mark.parametrize("depth", [[30, 20, 10, 0], [29, 30, 20, 10, 0]])
def test_an_upcast_alone_is_kept(depth):
    assert kept_rows(depth).size == len(depth)
