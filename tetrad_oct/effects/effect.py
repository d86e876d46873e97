"""What `estimate_effect` returns."""

from dataclasses import asdict, dataclass
from typing import Any

from tetrad_oct.graphs.marks import Edge, Name

Size = float | dict[str, float]
Interval = tuple[float, float] | dict[str, tuple[float, float]]


@dataclass(frozen=True)
class Case:
    """The effect in one of the graphs that may be true.

    Attributes:
        assumes: The edges `(a, mark, b)` that set this graph apart. The mark "" means that the two are not joined.
        probability: How likely the run found those edges; None if that is unknown.
        estimate, interval, adjustment, reason: As in `Effect`.

    Example:
        >>> from tetrad_oct import Graph, estimate_effect, simulate
        >>> data = simulate.linear_gaussian(variables=2, edges=1).data
        >>> case = estimate_effect(data, Graph.from_text("pdag { X1 -- X2 }"), "X1", "X2").cases[1]
        >>> case.assumes, case.estimate
        ((('X2', '-->', 'X1'),), 0.0)
    """

    assumes: tuple[Edge, ...]
    probability: float | None
    estimate: Size | None
    interval: Interval | None
    adjustment: tuple[Name, ...]
    reason: str


@dataclass(frozen=True, repr=False, kw_only=True)
class Effect:
    """The total effect of a treatment on an outcome, averaged over the rows. Printed, it explains itself.

    Attributes:
        treatment, outcome: Their names.
        identified: Whether there is one estimate. If not, `obstacle` and `reason` say why.
        estimate: The change in the outcome per unit of the treatment, or against its first category. For three
            categories or more, a dict by category. For a binary outcome, the change in the probability of `event`.
            None unless identified.
        interval: `(low, high)` at 95%, or a dict of those like `estimate`.
        adjustment: The columns adjusted for.
        added: Those of them that the graph did not call for, but that are likely confounders.
        possible: The estimate in each of the `cases`.
        cases: A `Case` for each effect that open or doubtful directions allow; empty if there is no such choice.
        alternatives: Given a run's result, a `Case` for each other plausible graph that calls for another estimate.
        obstacle: One of those of `Adjustment`, or "data" if the rows cannot give the estimate; None if identified.
        reason: Why the answer is what it is, as a clause.
        categories: The treatment's categories, the one compared against first; empty for a number.
        event: The second category of a binary outcome; None for a number.
        rows: The observations that the estimate rests on; 0 if nothing was estimated.
        overlap: The share of rows that could well have had each category of treatment. For a number, the share of
            its variance that adjusting leaves. None if nothing was estimated.
        poor_overlap: Whether that is so low that the estimate is in good part an extrapolation.
        notes: Sentences on what was done to the rows, and on what the estimate assumes.

    Example:
        >>> from tetrad_oct import Graph, estimate_effect, simulate
        >>> data = simulate.linear_gaussian(variables=2, edges=1).data
        >>> effect = estimate_effect(data, Graph.from_text("dag { X1 -> X2; X1 <-> X2 }"), "X1", "X2")
        >>> effect.identified, effect.estimate, effect.obstacle
        (False, None, 'hidden cause')
    """

    treatment: Name
    outcome: Name
    reason: str
    estimate: Size | None = None
    interval: Interval | None = None
    adjustment: tuple[Name, ...] = ()
    added: tuple[Name, ...] = ()
    cases: tuple[Case, ...] = ()
    alternatives: tuple[Case, ...] = ()
    obstacle: str | None = None
    categories: tuple[str, ...] = ()
    event: str | None = None
    rows: int = 0
    overlap: float | None = None
    poor_overlap: bool = False
    notes: tuple[str, ...] = ()

    @property
    def identified(self) -> bool:
        return self.estimate is not None

    @property
    def possible(self) -> tuple[Size, ...]:
        return tuple(case.estimate for case in self.cases if case.estimate is not None)

    def to_dict(self) -> dict[str, Any]:
        """Returns every attribute, in values that JSON can hold.

        >>> from tetrad_oct import estimate_effect, simulate
        >>> data, truth = simulate.linear_gaussian(variables=2, edges=0)
        >>> estimate_effect(data, truth, "X1", "X2").to_dict()["interval"]
        [0.0, 0.0]
        """
        return _plain({"identified": self.identified, **asdict(self), "possible": self.possible})

    def __repr__(self) -> str:
        from tetrad_oct.effects.text import summary

        return summary(self)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, tuple) else value
