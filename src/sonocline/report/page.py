"""A report as one page that needs nothing but itself, or as one picture."""

from importlib.metadata import version
from os import PathLike

import xarray as xr
from jinja2 import Environment, PackageLoader, StrictUndefined

from sonocline.errors import InputError
from sonocline.io.atomic import replacing
from sonocline.report import style
from sonocline.report.compose import compose, stills
from sonocline.report.content import is_simulated
from sonocline.report.sheet import sheet
from sonocline.report.svg import drawing

# The attributes that say where a result came from, as the foot of the page names them.
PROVENANCE = {
    "source": "Data",
    "product": "Product",
    "last_observed": "Last observed",
    "model": "Model",
    "seed": "Seed",
}


def write_page(result: xr.Dataset, path: str | PathLike[str], **options: object) -> None:
    """Write the report of a result as HTML that works offline."""
    _refuse(options, path)
    report = compose(result)
    templates = Environment(
        loader=PackageLoader("sonocline.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("page.html").render(
        report=report,
        drawings={name: drawing(report, name) for name in report.plates},
        simulated=is_simulated(result),
        provenance={name: result.attrs[k] for k, name in PROVENANCE.items() if k in result.attrs},
        version=version("sonocline"),
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def write_picture(result: xr.Dataset, path: str | PathLike[str], **options: object) -> None:
    """Write the answer and the figures of a report, at its opening month, as one picture."""
    _refuse(options, path)
    report = compose(result)
    heading = f"{report.title}{' (SIMULATED data)' * is_simulated(result)}"
    trust = [block.replace("`", "") for block in report.trust if isinstance(block, str)]
    sentences = [report.answer, *trust, *report.left_out]
    style.save(sheet(list(stills(report).values()), heading, sentences), path)


def _refuse(options: dict[str, object], path: str | PathLike[str]) -> None:
    if options:
        raise InputError(f"{path}: a report takes no option {min(options)}: leave it out")
