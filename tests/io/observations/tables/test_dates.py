from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sonocline.errors import InputError
from sonocline.io.observations.tables.dates import parse_clocks, parse_dates


def parsed(*texts, order=None, layout=""):
    return parse_dates(list(texts), order=order, where="x", layout=layout).astype(str).tolist()


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("2020/07/02", ""),
        ("2020.07.02", ""),
        ("20200702", ""),
        ("202007020000", ""),
        ("July 2, 2020", ""),
        ("44014", ""),
        ("1593648000", ""),
        ("25750", "days since 1950-01-01"),
        ("02/07/20", "Date (dd/mm/yy)"),
        ("200702", "yymmdd"),
    ],
)
def test_spellings(text, layout):
    assert parsed(text, "", layout=layout) == ["2020-07-02T00:00:00", "NaT"]


@given(st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1)), st.sampled_from("/.-"))
def test_either_order_on_request(time, mark):
    expected = [time.isoformat(timespec="seconds")]
    assert parsed(f"{time:%d{mark}%m{mark}%Y %H:%M:%S}", order="dmy") == expected
    assert parsed(f"{time:%m{mark}%d{mark}%Y %I:%M:%S %p}", order="mdy") == expected


@pytest.mark.parametrize("texts", [["01/02/2024"], ["13/02/2024", "02/13/2024"], ["123199"]])
def test_doubt_is_not_settled_in_silence(texts):
    with pytest.raises(InputError, match="--"):
        parsed(*texts)


def test_a_wrong_order_or_no_year_gives_no_date():
    assert parsed("13/02/2024", "31/02/2024", "March 3", order="mdy") == ["NaT"] * 3


def test_a_decimal_year_counts_the_days_of_that_year():
    assert parsed("2020.5", "2021,2") == ["2020-07-02T00:00:00", "2021-03-15T00:00:00"]


def test_rounded_twelfths_are_their_own_months():
    years = [f"{2004 + month / 12:.2f}" for month in range(12)]
    assert [time[5:10] for time in parsed(*years)] == [f"{m:02}-01" for m in range(1, 13)]


@pytest.mark.parametrize("text", ["18:00", "6:00:00 PM", "1800", "180000", "0.75"])
def test_clocks(text):
    np.testing.assert_array_equal(parse_clocks([text, ""]), [18 * 3600, np.nan])
