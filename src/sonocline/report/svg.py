"""A plate as one inline drawing that holds all its steps, so that axes and land are drawn once."""

import re
from io import StringIO

import matplotlib
from markupsafe import Markup
from matplotlib.backends.backend_svg import FigureCanvasSVG

from sonocline.report.content import Plate

_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
# Each is matched inside a tag only. Matplotlib escapes "<" and ">" in text, so no label can pass.
_EDITS = {
    r'(<\w+ [^<>]*?)id="step-0"': r'\1data-step="0"',
    r'(<\w+ [^<>]*?)id="step-(\d+)"': r'\1data-step="\2" display="none"',
    r'<g id="[\w.]+_\d+"': "<g",  # matplotlib's own names would repeat from figure to figure
    r'<path d="[^"]*"': lambda path: re.sub(r"(\.\d\d)\d+|\s(?=\s)", r"\1", path[0]),
    r">\s+<": "><",
}


def drawing(plate: Plate, name: str, steps: int) -> Markup:
    """The SVG of a plate. What belongs to one step has `data-step`, and only the first shows."""
    for step in range(steps if plate.draw else 0):
        for artist in plate.draw(step) if plate.draw else ():
            artist.set(gid=f"step-{step}", in_layout=False)
    text = StringIO()
    # Text stays text, images stay apart, and the names of clip paths are this plate's own.
    settings = {"svg.fonttype": "none", "image.composite_image": False, "svg.hashsalt": name}
    with matplotlib.rc_context(settings | {"svg.image_inline": True}):
        FigureCanvasSVG(plate.figure).print_svg(text, metadata=_NO_METADATA)
    svg = text.getvalue()
    svg = svg[svg.index("<svg") :]
    for pattern, replacement in _EDITS.items():
        svg = re.sub(pattern, replacement, svg)
    return Markup(svg)
