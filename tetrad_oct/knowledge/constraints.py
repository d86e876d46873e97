"""Background knowledge by column position, as the searches take it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Pairs = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Constraints:
    tiers: tuple[tuple[int, ...], ...] = ()
    """A later tier cannot cause an earlier one."""
    forbidden_within: tuple[int, ...] = ()
    """Positions in `tiers` of those whose members cannot cause each other."""
    forbidden: Pairs = ()
    required: Pairs = ()

    def __bool__(self) -> bool:
        return bool(self.tiers or self.forbidden or self.required)

    def among(self, columns: Iterable[int]) -> Constraints:
        """What is known about these columns alone, by their positions among themselves."""
        new = {int(column): position for position, column in enumerate(columns)}
        tiers = tuple(tuple(new[member] for member in tier if member in new) for tier in self.tiers)
        forbidden, required = (
            tuple((new[a], new[b]) for a, b in pairs if a in new and b in new)
            for pairs in (self.forbidden, self.required)
        )
        return Constraints(tiers, self.forbidden_within, forbidden, required)

    def matrices(self, size: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Where i --> j is forbidden, and where it is required, each at [i, j]."""
        forbidden, required = np.zeros((2, size, size), dtype=bool)
        earlier: list[int] = []
        for position, tier in enumerate(self.tiers):
            barred = [*earlier, *tier] if position in self.forbidden_within else earlier
            forbidden[np.ix_(tier, barred)] = True
            earlier.extend(tier)
        for pair in self.forbidden:
            forbidden[pair] = True
        for pair in self.required:
            required[pair] = True
        np.fill_diagonal(forbidden, False)
        return forbidden, required
