"""The empirical sound speed formulas, as published.

Throughout, `t` is in-situ temperature in °C (ITS-90), `s` is practical salinity, `d` is depth in m
and `p` is sea pressure in dbar.
"""

from collections.abc import Sequence

from numpy.polynomial.polynomial import polyval

from sonocline.conventions import Floats

Table = Sequence[Sequence[float]]

IPTS68_PER_ITS90 = 1.00024

# The terms in S⁰, S¹ and S^1.5. Row i, column j multiplies pressure^i × temperature^j.
CHEN_MILLERO: tuple[Table, Table, Table] = (
    (
        (1402.388, 5.03711, -5.80852e-2, 3.3420e-4, -1.47800e-6, 3.1464e-9),
        (0.153563, 6.8982e-4, -8.1788e-6, 1.3621e-7, -6.1185e-10),
        (3.1260e-5, -1.7107e-6, 2.5974e-8, -2.5335e-10, 1.0405e-12),
        (-9.7729e-9, 3.8504e-10, -2.3643e-12),
    ),
    (
        (1.389, -1.262e-2, 7.164e-5, 2.006e-6, -3.21e-8),
        (9.4742e-5, -1.2580e-5, -6.4885e-8, 1.0507e-8, -2.0122e-10),
        (-3.9064e-7, 9.1041e-9, -1.6002e-10, 7.988e-12),
        (1.100e-10, 6.649e-12, -3.389e-13),
    ),
    ((-1.922e-2, -4.42e-5), (7.3637e-5, 1.7945e-7)),
)
WONG_ZHU: tuple[Table, Table, Table] = (
    (
        (1402.388, 5.03830, -5.81090e-2, 3.3432e-4, -1.47797e-6, 3.1419e-9),
        (0.153563, 6.8999e-4, -8.1829e-6, 1.3632e-7, -6.1260e-10),
        (3.1260e-5, -1.7111e-6, 2.5986e-8, -2.5353e-10, 1.0415e-12),
        (-9.7729e-9, 3.8513e-10, -2.3654e-12),
    ),
    (
        (1.389, -1.262e-2, 7.166e-5, 2.008e-6, -3.21e-8),
        (9.4742e-5, -1.2583e-5, -6.4928e-8, 1.0515e-8, -2.0142e-10),
        (-3.9064e-7, 9.1061e-9, -1.6009e-10, 7.994e-12),
        (1.100e-10, 6.651e-12, -3.391e-13),
    ),
    ((-1.922e-2, -4.42e-5), (7.3637e-5, 1.7950e-7)),
)


def mackenzie(t: Floats, s: Floats, d: Floats) -> Floats:
    """Mackenzie (1981): 2 to 30 °C, salinity 25 to 40, to 8000 m."""
    return (
        polyval(t, (1448.96, 4.591, -5.304e-2, 2.374e-4))
        + (1.340 - 1.025e-2 * t) * (s - 35)
        + d * (1.630e-2 + d * (1.675e-7 - 7.139e-13 * t * d))
    )


def medwin(t: Floats, s: Floats, d: Floats) -> Floats:
    """Medwin (1975): 0 to 35 °C, salinity 0 to 45, to 1000 m."""
    return polyval(t, (1449.2, 4.6, -0.055, 2.9e-4)) + (1.34 - 0.01 * t) * (s - 35) + 0.016 * d


def coppens(t: Floats, s: Floats, d: Floats) -> Floats:
    """Coppens (1981): 0 to 35 °C, salinity 0 to 45, to 4000 m."""
    t, s, km = t / 10, s - 35, d / 1000
    return (
        polyval(t, (1449.05, 45.7, -5.21, 0.23))
        + polyval(t, (1.333, -0.126, 0.009)) * s
        + (16.23 + 0.253 * t) * km
        + (0.213 - 0.1 * t) * km**2
        + (0.016 + 0.0002 * s) * s * t * km
    )


def leroy(t: Floats, s: Floats, d: Floats, lat: Floats) -> Floats:
    """Leroy, Robinson and Goldsmith (2008): -1 to 30 °C, salinity 0 to 42, to 12000 m."""
    return (
        polyval(t, (1402.5, 5, -5.44e-2, 2.1e-4))
        + polyval(t, (1.33, -1.23e-2, 8.7e-5)) * s
        # Gravity is the same in both hemispheres.
        + (1.56e-2 + 1.2e-6 * (abs(lat) - 45) + 3e-7 * t**2 + 1.43e-5 * s) * d
        + (2.55e-7 - (7.3e-12 + 9.5e-13 * t) * d) * d**2
    )


def chen_millero(t: Floats, s: Floats, p: Floats) -> Floats:
    """Chen and Millero (1977), as UNESCO (1983): 0 to 40 °C, salinity 0 to 40, to 10000 dbar."""
    return _unesco(CHEN_MILLERO, t * IPTS68_PER_ITS90, s, p / 10)


def wong_zhu(t: Floats, s: Floats, p: Floats) -> Floats:
    """Chen and Millero's formula as Wong and Zhu (1995) refitted it to ITS-90."""
    return _unesco(WONG_ZHU, t, s, p / 10)


def del_grosso(t: Floats, s: Floats, p: Floats) -> Floats:
    """Del Grosso (1974), refitted to ITS-90: 0 to 30 °C, salinity 30 to 40, to 9800 dbar."""
    p = p / 9.80665  # kg/cm²
    tp, sp = t * p, s * p
    return (
        polyval(t, (1402.392, 5.012285, -5.511840e-2, 2.216490e-4))
        + s * (1.329530 + 1.288598e-4 * s)
        + p * polyval(p, (0.1560592, 2.449993e-5, -8.833959e-9))
        + tp * polyval(p, (6.353509e-3, -1.593895e-6, 5.222483e-10))
        + tp * (2.656174e-8 * tp - 4.383615e-7 * t**2)
        + t * s * (-1.275936e-2 + 9.688441e-5 * t + 4.857614e-6 * sp - 3.406824e-4 * p)
        - 1.616745e-9 * sp**2
    )


def _unesco(tables: Sequence[Table], t: Floats, s: Floats, bar: Floats) -> Floats:
    c, a, b = (sum(polyval(t, row) * bar**i for i, row in enumerate(table)) for table in tables)
    return c + a * s + b * s**1.5 + (1.727e-3 - 7.9836e-6 * bar) * s**2
