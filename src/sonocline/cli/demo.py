"""`sonocline demo`."""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write to.")
    ] = Path("demo"),
) -> None:
    """Forecast a simulated ocean, offline, and write a report and a sounder file."""
    import sonocline

    print(sonocline.demo(output).summary)
