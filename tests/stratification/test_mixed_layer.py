import gsw
import numpy as np
import pandas as pd
import pytest
import xarray as xr

from sonocline import InputError, mixed_layer_depth, read_casts


def test_thresholds_by_hand():
    columns = [
        [25, 20, 20, 19, 18],  # a warm skin above the reference
        [20, 20, np.nan, 21, 21],  # an inversion, across a gap
        [20, 20, 20, 20, np.nan],  # mixed to the floor
        [np.nan, np.nan, np.nan, 20, 10],  # starts too deep to tell
        [np.nan] * 5,
    ]
    casts = xr.DataArray(columns, {"depth": [0, 10, 40, 50, 90]}, ("cast", "depth"))
    np.testing.assert_allclose(mixed_layer_depth(casts), [42, 18, 50, np.nan, np.nan], rtol=1e-5)
    assert mixed_layer_depth(casts.chunk(cast=2), threshold=0.5)[0] == 45


def test_a_barrier_layer_parts_the_two_definitions():
    depth = np.arange(0.0, 150)
    temperature, salinity = (
        np.interp(depth, [100, 150], [28, 18]),
        np.interp(depth, [40, 50], [34, 35]),
    )
    ocean = xr.Dataset(
        {"temperature": ("depth", temperature), "salinity": ("depth", salinity)}, {"depth": depth}
    )
    assert mixed_layer_depth(ocean) == pytest.approx(101, abs=0.2)
    assert mixed_layer_depth(ocean, method="density") == pytest.approx(40.3, abs=0.2)
    with pytest.raises(InputError, match="whole Dataset"):
        mixed_layer_depth(ocean.temperature, method="density")


def test_agrees_with_holte_and_talleys_thresholds(real_data):
    folder = real_data / "raw" / "argo_mld"
    table = pd.read_csv(folder / "expected_mld_dbar.csv")
    table.index = [f"{row.float:.0f}_{row.cycle:03.0f}" for row in table.itertuples()]
    casts = read_casts(sorted(folder.glob("*.nc")))
    assert casts.sizes["cast"] == 136
    names = [name.removeprefix("R") for name in casts["name"].values]
    for method, column in {"temperature": "temp", "density": "density"}.items():
        found = gsw.p_from_z(-mixed_layer_depth(casts, method=method).values, casts.lat.values)
        miss = np.abs(found - table.loc[names, f"{column}_threshold"].values)
        print(
            method,
            np.median(miss),
            (miss < 2).sum(),
            (miss < 5).sum(),
            np.sort(miss)[-5:],
            casts.name.values[miss > 5],
        )
        assert np.median(miss) < 0.5
        assert np.mean(miss < 2) > 0.9
