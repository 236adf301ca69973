"""`sonocline fetch`."""

from pathlib import Path
from typing import Annotated

import typer


def fetch(
    product: Annotated[
        str, typer.Argument(metavar="PRODUCT", help="boa-argo, roemmich-gilson or woa23.")
    ],
    start: Annotated[
        str | None, typer.Option("--from", metavar="MONTH", help="The first month, as in 2019-01.")
    ] = None,
    end: Annotated[
        str | None, typer.Option("--to", metavar="MONTH", help="The last; the newest if unset.")
    ] = None,
    cache: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where products go; else SONOCLINE_CACHE, or your cache."),
    ] = None,
    url: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="An HTTP or FTP mirror to use instead.")
    ] = None,
) -> None:
    """Download a public product's missing files, and print their folder."""
    from sonocline.io.fetch import fetch as fetch_product

    print(fetch_product(product, start=start, end=end, cache=cache, url=url))
