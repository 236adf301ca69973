"""What each paper did, and the figures that it published."""

from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd

Box: TypeAlias = dict[str, tuple[float, float]]


@dataclass(frozen=True)
class Paper:
    """The terms of one study.

    Attributes:
        name: The study's name in the command.
        model: The paper's own model.
        rivals: The models that it is compared with.
        region: The `lat` and `lon` of its box.
        point: The `lat` and `lon` of its single profile.
        period: The first and the last month that it used.
        point_alone: Whether it has tables that the point alone can reproduce.
        run_on: How many months it forecast past that period.
        deepest: The depth in metres below which it did not look.
        formula: That of sound speed. None for a study of temperature.
        depth_method: How it turned pressure into depth.
        threshold: The least gradient of a thermocline, in °C/m. None for a study of sound speed.
    """

    name: str
    model: str
    rivals: tuple[str, ...]
    region: Box
    point: dict[str, float]
    period: tuple[str, str]
    point_alone: bool = True
    run_on: int = 0
    deepest: float | None = None
    formula: str | None = None
    depth_method: str = "gsw"
    threshold: float | None = None


STA_CONVLSTM = Paper(
    "sta-convlstm",
    model="sta-convlstm",
    rivals=("rnn", "lstm", "convlstm"),
    region={"lat": (15.5, 34.5), "lon": (160.5, 179.5)},
    point={"lat": 24.5, "lon": 169.5},
    period=("2004-01", "2023-06"),
    formula="medwin",
    depth_method="saunders",
)
CNN_BILSTM_ATTENTION = Paper(
    "cnn-bilstm-attention",
    model="cnn-bilstm-attention",
    rivals=("cnn", "lstm", "cnn-lstm", "cnn-bilstm", "cnn-lstm-attention"),
    region={"lat": (13.5, 22.5), "lon": (126.5, 135.5)},
    point={"lat": 22.5, "lon": 122.5},
    period=("2004-01", "2022-12"),
    formula="mackenzie",
)
SVR_THERMOCLINE = Paper(
    "svr-thermocline",
    model="svr",
    rivals=(),
    region={"lat": (-25.0, -10.0), "lon": (55.0, 80.0)},
    point={"lat": -16.5, "lon": 57.5},
    period=("2004-01", "2016-12"),
    point_alone=False,
    run_on=36,
    deepest=500,
    threshold=0.2,
)
PAPERS = {paper.name: paper for paper in (STA_CONVLSTM, CNN_BILSTM_ATTENTION, SVR_THERMOCLINE)}


def _table(by: str, columns: list[str], rows: dict[object, tuple[float, ...]]) -> pd.DataFrame:
    return pd.DataFrame(rows.values(), pd.Index(list(rows), name=by), columns)


# Paper 1, Tables 1 to 3. Its RE is defined as our bias, but every entry is positive, as in our mae.
WINDOWS_1 = _table(
    "window",
    ["rmse", "accuracy_scaled", "mae"],
    {
        1: (1.8629, 91.89, 1.2448),
        6: (2.2551, 90.19, 1.4880),
        12: (1.4568, 93.32, 1.0122),
        18: (2.9064, 87.04, 1.9679),
        24: (0.8978, 95.12, 0.7379),
        28: (2.8697, 88.19, 1.7968),
    },
)
MODELS_1 = _table(
    "model",
    ["rmse", "accuracy_scaled", "mae"],
    {
        "rnn": (1.9768, 88.31, 1.7400),
        "lstm": (1.5410, 90.79, 1.4009),
        "convlstm": (1.0296, 92.96, 1.1644),
        "sta-convlstm": (0.8978, 95.12, 0.7379),
    },
)
DEPTHS_1 = _table(
    "depth",
    ["rmse_scaled", "accuracy_scaled", "mae"],
    {
        0: (0.1098, 89.88, 5.691),
        400: (0.0815, 91.38, 2.018),
        800: (0.0647, 92.77, 1.428),
        1200: (0.0601, 94.80, 1.079),
        1600: (0.0495, 95.95, 0.659),
    },
)

# Paper 2, Tables 1 and 3 to 6.
DATA_2 = _table(
    "site",
    ["largest", "least", "mean"],
    {"point": (1546.67, 1480.30, 1508.72), "region": (1548.00, 1479.81, 1508.85)},
)
MODELS_2 = _table(
    "model",
    ["rmse", "relative_bias", "relative_accuracy"],
    {
        "cnn": (1.46, -0.061, 0.99939),
        "lstm": (1.14, 0.048, 0.99952),
        "cnn-lstm": (1.06, -0.050, 0.99950),
        "cnn-bilstm": (0.99, -0.046, 0.99954),
        "cnn-lstm-attention": (0.97, -0.046, 0.99954),
        "cnn-bilstm-attention": (0.72, 0.029, 0.99971),
    },
)
LAYERS_2 = _table(
    "statistic",
    ["rmse", "relative_bias", "relative_accuracy"],
    {
        "largest": (1.685, 0.00946, 0.99992),
        "least": (0.148, -0.0418, 0.99907),
        "mean": (0.919, -0.016, 0.9995),
    },
)
PROFILES_2 = _table(
    "statistic",
    ["rmse", "relative_bias", "relative_accuracy"],
    {
        "largest": (2.164, 0.1218, 0.99992),
        "least": (0.3466, -0.1043, 0.99907),
        "mean": (0.966, -0.016, 0.9995),
    },
)
POSITIONS_2 = [
    {"lat": 18.5, "lon": 126.5},
    {"lat": 16.5, "lon": 129.5},
    {"lat": 20.5, "lon": 129.5},
    {"lat": 18.5, "lon": 128.5},
]

# Paper 3 gives its Table 1 as a picture. This is what its text says of that and of Fig. 7.
SCORES_3 = "an accuracy rate above 0.5, especially in winter and summer"
WARMEST_3 = "the warmest water is 29 °C in 2018 and 28.7 °C in 2019"
