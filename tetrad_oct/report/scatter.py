"""Where the ranking's plot of performance against sparsity puts its points and ticks."""

import math
from dataclasses import dataclass

from tetrad_oct.findings.findings import Findings
from tetrad_oct.report import ranking
from tetrad_oct.report.ranking import Measure

_MARGIN = 0.06


@dataclass(frozen=True)
class Axis:
    measure: Measure
    low: float
    high: float

    @staticmethod
    def around(measure: Measure, values: list[float]) -> Axis:
        low, high = min(values), max(values)
        # Scores that differ by rounding alone are one value.
        span = high - low if not math.isclose(low, high, abs_tol=1e-9) else abs(high) or 1.0
        return Axis(measure, low - _MARGIN * span, high + _MARGIN * span)

    def share(self, value: float) -> float:
        """How far along the axis `value` lies, from 0 to 1."""
        return (value - self.low) / (self.high - self.low)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        rough = (self.high - self.low) / 6
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        digits = max(0, -math.floor(math.log10(step)))
        steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self.share(n * step), f"{n * step:,.{digits}f}") for n in steps]


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    role: str
    """'chosen', 'tied' or 'not chosen'."""
    configs: list[str]


@dataclass(frozen=True)
class Scatter:
    x: Axis
    y: Axis
    points: list[Point]


def scatter(result: Findings) -> Scatter | None:
    """The deciding measure against the method's measure of sparsity; None if there are not two places to compare."""
    measures = {measure.key: measure for measure in ranking.measures(result)}
    keys = "boundary_size" if result.method.startswith("oct") else "edges", next(iter(measures))
    # A configuration that dropped out may have been scored on other rows, so its numbers do not compare.
    rows = [
        row
        for row in result.table.to_dict("records")
        if row["status"] == "ok" and all(ranking.is_number(row.get(key)) for key in keys)
    ]
    if len({tuple(round(row[key], 6) for key in keys) for row in rows}) < 2:
        return None
    x, y = (Axis.around(measures[key], [row[key] for row in rows]) for key in keys)
    places: dict[tuple[float, float, str], list[str]] = {}
    for row in sorted(rows, key=lambda row: (row["selected"], row["tied"])):
        place = (round(x.share(row[keys[0]]), 3), round(y.share(row[keys[1]]), 3), ranking.standing(row))
        places.setdefault(place, []).append(row["config"])
    return Scatter(x, y, [Point(*place, configs) for place, configs in places.items()])
