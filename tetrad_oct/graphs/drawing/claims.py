"""What the evidence says about a pair of variables, and the one rule for which of it is firm."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from tetrad_oct.errors import InputError
from tetrad_oct.graphs.marks import ENDS, SYMBOLS, Name

if TYPE_CHECKING:
    import pandas as pd

FIRM = 0.8
"""The probability from which an edge, or the direction of such an edge, is firm."""

_MEASURES = ("p_edge", "p_forward", "p_backward", "p_hidden", "strength", "signed")


@dataclass(frozen=True)
class Claim:
    """The evidence about the pair (a, b). A figure that is unknown is NaN, which raises no doubt."""

    a: Name
    b: Name
    mark: str = ""
    """The graph's edge between them, if it has one."""
    edge: float = math.nan
    forward: float = math.nan
    backward: float = math.nan
    hidden: float = math.nan
    strength: float = math.nan
    signed: bool = True

    @property
    def is_doubtful(self) -> bool:
        """Whether the edge may not be there at all."""
        return self.edge < FIRM

    @property
    def firm_mark(self) -> str:
        """The edge's firm direction as `-->`, `<--` or `<->`; empty if it has none."""
        ways = {"-->": self.forward, "<--": self.backward, "<->": self.hidden}
        return "" if self.is_doubtful else next((mark for mark, chance in ways.items() if chance >= FIRM), "")

    @property
    def is_hollow(self) -> bool:
        """Whether the graph's edge has arrowheads that the evidence does not make firm."""
        drawn = {(True, True): "<->", (False, True): "-->", (True, False): "<--"}.get(self._arrowheads)
        return bool(drawn) and drawn != self.firm_mark and (self.is_doubtful or not math.isnan(self.forward))

    @property
    def is_redirected(self) -> bool:
        """Whether a firmly causes b, though the graph's edge leaves that open or denies it."""
        return bool(self.mark) and self.firm_mark == "-->" and self._arrowheads != (False, True)

    @property
    def sign(self) -> int:
        """1 or -1 for a relation with one direction of change, and otherwise 0."""
        return self.signed * ((self.strength > 0) - (self.strength < 0))

    def reversed(self) -> Self:
        """The same claim about the pair (b, a)."""
        mark = self.mark and SYMBOLS[ENDS[self.mark][::-1]]
        return replace(self, a=self.b, b=self.a, mark=mark, forward=self.backward, backward=self.forward)

    def from_firm_cause(self) -> Self:
        """The same claim, with a firm cause as a."""
        return self.reversed() if self.firm_mark == "<--" else self

    @property
    def _arrowheads(self) -> tuple[bool, bool]:
        return self.mark.startswith("<"), self.mark.endswith(">")


def read_claims(evidence: pd.DataFrame) -> list[Claim]:
    """A claim, with no mark, for each row of a table like `Result.edges`."""
    columns = set(getattr(evidence, "columns", ()))
    if not columns >= {"a", "b"} or columns.isdisjoint(_MEASURES):
        raise InputError(f"Evidence is a DataFrame with the columns a and b, and any of {', '.join(_MEASURES)}.")
    try:
        measures = evidence.reindex(columns=_MEASURES).to_numpy(dtype=float, na_value=math.nan, copy=True)
    except TypeError, ValueError:
        raise InputError(f"The columns {', '.join(_MEASURES)} of the evidence must hold numbers.") from None
    # Sums of probabilities can miss a bound, or FIRM, by a rounding error.
    if (abs(measures[:, :4] - 0.5) > 0.5 + 1e-9).any():
        raise InputError("p_edge, p_forward, p_backward and p_hidden are probabilities, from 0 to 1.")
    if "p_hidden" not in columns:
        measures[:, 3] = (1 - measures[:, 1] - measures[:, 2]).clip(0, 1)
    rows = zip(evidence["a"].tolist(), evidence["b"].tolist(), measures.round(9).tolist(), strict=True)
    return [
        Claim(a, b, "", edge, forward, backward, hidden, strength, signed != 0)
        for a, b, (edge, forward, backward, hidden, strength, signed) in rows
    ]
