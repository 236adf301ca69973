"""Several figures on one sheet, under a heading."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from sonocline.report import style

# Pixels: the white round each figure, and the height of a line of text.
GAP, LINE = 24, 32
PIXELS_PER_LETTER = 12


def sheet(figures: Sequence[Figure], heading: str, sentences: Sequence[str] = ()) -> Figure:
    """Figures of one width in rows of two or three, pixel for pixel."""
    images = [_pixels(figure) for figure in figures]
    columns = 2 if len(images) in (1, 2, 4) else 3
    rows = [images[first : first + columns] for first in range(0, len(images), columns)]
    pitch = images[0].shape[1] + GAP
    width = columns * pitch + GAP
    text = [line for s in sentences for line in textwrap.wrap(s, width // PIXELS_PER_LETTER)]
    top = 2 * GAP + LINE * (len(text) + 1) + GAP // 2
    heights = [max(map(len, row)) + GAP for row in rows]
    height, dots = top + sum(heights), style.DOTS_PER_INCH

    page = Figure((width / dots, height / dots), dots)
    at = {"x": 1.5 * GAP / width, "va": "top", "color": style.INK, "parse_math": False}
    page.text(y=1 - GAP / height, s=heading, size=13, weight="bold", **at)
    for index, line in enumerate(text, 1):
        page.text(y=1 - (1.5 * GAP + LINE * index) / height, s=line, size=10, **at)
    for row, below in zip(rows, top + np.cumsum([0, *heights]), strict=False):
        for column, image in enumerate(row):
            page.figimage(image, GAP + column * pitch, height - below - len(image), origin="upper")
    return page


def _pixels(figure: Figure) -> np.ndarray:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())
