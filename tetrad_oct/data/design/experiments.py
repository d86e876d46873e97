"""Experiments: the contexts in which some variables were set, and did not follow their causes."""

from dataclasses import dataclass

import numpy as np

from tetrad_oct.arrays import Mask, Rows, Values


@dataclass(frozen=True, eq=False)
class Experiments:
    context: int
    """The column that names each row's experiment."""
    targets: Mask
    """[c, j] says whether the context with the code c sets column j."""

    def cells(self, values: Values) -> Mask:
        """For each cell of some rows, whether it was set."""
        return self.targets[values[:, self.context].astype(np.intp)]

    def told_apart(self) -> Mask:
        """For each pair of columns, whether an experiment sets just one. That shows which way their edge points."""
        patterns = np.unique(self.targets, axis=1, return_inverse=True)[1].ravel()
        return patterns[:, None] != patterns

    @property
    def ever_set(self) -> Rows:
        return np.flatnonzero(self.targets.any(axis=0))

    def among(self, columns: Rows, values: Values) -> Experiments | None:
        """The same for these columns of some rows, once the context is coded by the values that those rows have."""
        if self.context not in columns:
            return None
        present = np.unique(values[:, self.context]).astype(np.intp)
        return Experiments(int(np.searchsorted(columns, self.context)), self.targets[np.ix_(present, columns)])


def unset(values: Values, experiments: Experiments | None) -> Values:
    """The values, with NaN for those that an experiment set."""
    return values if experiments is None else np.where(experiments.cells(values), np.nan, values)
