import numpy as np
import pandas as pd


def test_two_casts_of_one_day_are_not_averaged(casts_of):
    table = {"date": "2020-01-01", "depth": [0, 10, 20] * 2, "temp": [20, 19, 15, 21, 18, 14]}
    casts = casts_of(pd.DataFrame(table))
    assert casts.temperature.values.tolist() == [[20, 19, 15], [21, 18, 14]]


def test_a_soak_is_no_cast_of_its_own(casts_of):
    depth = np.r_[1:6, 1:200]
    assert casts_of(pd.DataFrame({"depth": depth, "temp": 20 - depth / 20})).sizes["cast"] == 1


def test_each_trace_of_a_table_loses_its_upcast(casts_of):
    depth = np.r_[0:60, 60:0:-1]
    trace = pd.DataFrame({"depth": depth, "temp": np.where(np.arange(120) > 60, 21, 20)})
    casts = casts_of(pd.concat([trace.assign(cast=1), trace.assign(cast=2)]))
    assert casts.temperature.shape == (2, 61)
    assert (casts.temperature == 20).all()


def test_casts_listed_upwards_or_shuffled_lose_nothing(casts_of, station):
    table = station(months=3, depths=np.arange(0, 400, 2))
    for rows in (table[::-1], table.sample(frac=1, random_state=0)):
        assert casts_of(rows).temperature.count() == len(table)
