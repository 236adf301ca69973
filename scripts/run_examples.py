"""Run the manual's examples: each page in a scratch folder that holds a simulated `BOA_Argo/`.

Usage: python scripts/run_examples.py [PAGE.md ...]

The Python blocks of a page share their names. A block under `<!-- not run -->` is left out.
"""

import contextlib
import io
import os
import re
import subprocess
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

from sonocline.atlas.simulated import write_boa

DOCS = Path(__file__).resolve().parents[1] / "docs"
BLOCK = re.compile(r"(<!-- not run -->\s*)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_page(page: Path, data: Path) -> int:
    """Run a page's blocks in order, and return how many there were."""
    names, count = {"__name__": "__main__"}, 0
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path(data.name).symlink_to(data)
        for skipped, language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
            if skipped or language not in ("python", "sh", "bash", "shell"):
                continue
            count += 1
            if language == "python":
                with contextlib.redirect_stdout(io.StringIO()):
                    exec(compile(code, page.name, "exec"), names)
            else:
                subprocess.run(["bash", "-ec", code], check=True, stdout=subprocess.DEVNULL)
    return count


def main(pages: list[Path]) -> None:
    """Run every page; the first example that fails stops the script."""
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as folder:
        data = write_boa(Path(folder, "BOA_Argo"))
        for page in pages:
            print(f"{page.name}: {run_page(page, data)} examples ran", flush=True)


if __name__ == "__main__":
    main([Path(name).resolve() for name in sys.argv[1:]] or sorted(DOCS.rglob("*.md")))
