import os
from pathlib import Path

import pytest

PUBLIC_DATA = Path(os.environ.get("TETRAD_OCT_DATA", Path(__file__).parents[2] / "shared" / "data"))
_ABSENT = "the public data sets are absent (TETRAD_OCT_DATA names their folder)"


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which the project does not ship."""
    if not PUBLIC_DATA.is_dir():
        pytest.skip(_ABSENT)
    return PUBLIC_DATA


def pytest_terminal_summary(terminalreporter):
    if skipped := sum(_ABSENT in str(report.longrepr) for report in terminalreporter.stats.get("skipped", ())):
        terminalreporter.write_line(f"Tests skipped because {_ABSENT}: {skipped}")
