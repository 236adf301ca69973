"""A plate as one inline drawing that holds all its steps, so that axes and land are drawn once."""

import re
import warnings
from io import StringIO
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.backends.backend_svg import FigureCanvasSVG

from sonocline.report.content import Report

# Text stays text, and each step's image stays apart from the others.
_SETTINGS: Any = {"svg.fonttype": "none", "svg.image_inline": True, "image.composite_image": False}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
# Each is matched inside a tag only. Matplotlib escapes "<" and ">" in text, so no label can pass.
_EDITS: dict[str, Any] = {
    r'(<\w+ [^<>]*?)id="shown-(\d+)"': r'\1data-step="\2"',
    r'(<\w+ [^<>]*?)id="hidden-(\d+)"': r'\1data-step="\2" display="none"',
    r'<g id="[\w.]+_\d+"': "<g",  # matplotlib's own names would repeat from figure to figure
    r'<path d="[^"]*"': lambda path: re.sub(r"(\.\d\d)\d+|\s(?=\s)", r"\1", path[0]),
    r">\s+<": "><",
}


def drawing(report: Report, name: str) -> Markup:
    """The SVG of a plate. What belongs to one step has `data-step`; only the opening one shows."""
    plate = report.plates[name]
    for step in range(len(report.steps) or 1):
        state = "shown" if step == report.opening else "hidden"
        for artist in plate.draw(step) if plate.draw else ():
            artist.set(gid=f"{state}-{step}", in_layout=False)
    text = StringIO()
    # The salt makes the names of clip paths this plate's own.
    with matplotlib.rc_context(_SETTINGS | {"svg.hashsalt": name}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
        FigureCanvasSVG(plate.figure).print_svg(text, metadata=_NO_METADATA)
    svg = text.getvalue()
    svg = svg[svg.index("<svg") :]
    for pattern, replacement in _EDITS.items():
        svg = re.sub(pattern, replacement, svg)
    return Markup(svg)
