import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real files, which are not part of the project."""
    folder = os.environ.get("SONOCLINE_DATA")
    if not folder:
        pytest.skip("needs real data: set SONOCLINE_DATA to the folder with records/ and raw/")
    return Path(folder)


@pytest.fixture
def command(capsys):
    """Run the command in this process, and return its exit status, output and errors."""
    from sonocline.cli import main

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code or 0, *capsys.readouterr()

    return run
