"""What tasks work on: the problem that a whole run shares, and a split of its rows."""

import zipfile
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from tetrad_oct.arrays import Rows
from tetrad_oct.data.table import Table
from tetrad_oct.fingerprints import fingerprint
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.series import with_time_tiers
from tetrad_oct.search.tetrad import launch
from tetrad_oct.search.tetrad.jars import Jar


@dataclass(frozen=True, eq=False)
class Problem:
    """What every task of a run shares. It is sent to each worker once."""

    table: Table
    constraints: Constraints
    jar: Jar | None = None
    """The user's Tetrad, if the searches run on that."""

    @cached_property
    def all_rows(self) -> Split:
        return Split(np.arange(len(self.table.values)))

    def constraints_on(self, config: Config) -> Constraints:
        """Those that the graph of this configuration must obey."""
        if config.entry.needs_lags:
            return with_time_tiers(self.constraints, self.table.names, self.table.lagged)
        return self.constraints

    @cached_property
    def key(self) -> str:
        """Covers every field of the table and of the constraints, the jar, and the code that works on them."""
        return fingerprint(code_fingerprint(), self)


@dataclass(frozen=True, eq=False)
class Split:
    """The rows to learn from, and those held out."""

    train: Rows
    test: Rows = field(default_factory=lambda: np.empty(0, dtype=np.intp))

    @cached_property
    def key(self) -> str:
        return fingerprint(self.train.astype(np.int64), self.test.astype(np.int64))


@cache
def code_fingerprint() -> str:
    """A hash of the package's code, so that no change to it can meet work that was saved before the change."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    with zipfile.ZipFile(launch.CLASSPATH[0]) as bridge:
        classes = [member.CRC for member in bridge.infolist()]
    return fingerprint(launch.TETRAD_VERSION, b"".join(sources), classes)
