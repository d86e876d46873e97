"""An effect in plain text."""

import math
import re
import textwrap
from typing import TYPE_CHECKING, Any

from tetrad_oct.graphs.formats.spelling import CONTROL
from tetrad_oct.graphs.marks import Name
from tetrad_oct.wording import listed

if TYPE_CHECKING:
    from tetrad_oct.effects.effect import Case, Effect

_WIDTH, _MOST_CASES, _MOST_NAMES = 110, 12, 12


def summary(effect: Effect) -> str:
    heading = f"Effect of {effect.treatment} on {effect.outcome}: "
    reason = f"That is because {effect.reason}."
    if effect.estimate is None:
        verdict = "left open" if effect.cases else "not identified"
        sections = [[heading + verdict, *_points([reason, *[_meaning(effect)] * bool(effect.cases)])]]
    elif not effect.rows:
        sections = [[heading + "zero", *_points([reason])]]
    else:
        sizes = _sizes(effect, "95% interval ")
        lines = [heading + sizes[0]] if len(sizes) == 1 else [heading.rstrip(), *(f"  {size}" for size in sizes)]
        sections = [lines + _points([_meaning(effect), _adjusted(effect)])]
    sections += [
        _cases("The possible effects, with 95% intervals", effect.cases),
        _cases("In other plausible graphs", effect.alternatives),
        ["Notes", *_points(effect.notes)] * bool(effect.notes),
    ]
    # A column name must not be able to move the cursor or recolour the terminal.
    return "\n\n".join("\n".join(re.sub(f"[{CONTROL}]", " ", line) for line in lines) for lines in sections if lines)


def _points(sentences: list[str] | tuple[str, ...], indent: int = 2) -> list[str]:
    wrapper = textwrap.TextWrapper(_WIDTH, " " * indent, " " * (indent + 2), break_on_hyphens=False)
    return [line for sentence in sentences for line in wrapper.wrap(sentence)]


def _meaning(effect: Effect) -> str:
    x, y, categories = effect.treatment, effect.outcome, effect.categories
    changed = y if effect.event is None else f"the probability that {y} is {effect.event}"
    if not categories:
        step = f"per unit of {x}"
    else:
        step = f"when {x} is {categories[1] if len(categories) == 2 else 'each category'} rather than {categories[0]}"
    return f"The average change in {changed} {step}" + (f", from {effect.rows:,} rows." if effect.rows else ".")


def _adjusted(effect: Effect) -> str:
    called_for = tuple(name for name in effect.adjustment if name not in effect.added)
    text = f"Adjusted for {_names(called_for)}" if called_for else "The graph calls for no adjustment"
    if effect.added:
        text += f"{', and' if called_for else '. Adjusted'} for the likely confounder{'s' * (len(effect.added) > 1)} "
    return f"{text}{_names(effect.added)}."


def _cases(title: str, cases: tuple[Case, ...]) -> list[str]:
    if not cases:
        return []
    lines = [title]
    figures = ["; ".join(_sizes(case, "")) for case in cases[:_MOST_CASES]]
    width = max(map(len, figures))
    for figure, case in zip(figures, cases, strict=False):
        edges = " and ".join(f"{a} {mark} {b}" if mark else f"no edge joins {a} and {b}" for a, mark, b in case.assumes)
        label = f"if {edges}" if edges else "in the winning graph, with nothing added"
        label += "" if case.probability is None else f" (probability {case.probability:.2f})"
        lines.append(f"  {figure:<{width}}  {label}")
        if case.estimate is None:
            lines += _points([case.reason], width + 6)
        elif case.adjustment:
            lines += _points([f"adjusted for {_names(case.adjustment)}"], width + 6)
    return lines + [f"  ... and {len(cases) - _MOST_CASES:,} more"] * (len(cases) > _MOST_CASES)


def _sizes(found: Effect | Case, label: str) -> list[str]:
    """Each estimate with its interval, to as many places as the interval's width warrants."""
    if found.estimate is None:
        return ["no estimate"]
    estimates: Any = found.estimate if isinstance(found.estimate, dict) else {None: found.estimate}
    intervals: Any = found.interval if isinstance(found.interval, dict) else {None: found.interval}
    if all(interval == (0, 0) for interval in intervals.values()):
        return ["0"]
    texts = []
    for category, (low, high) in intervals.items():
        width = max(high - low, 1e-6 * abs(high), 1e-300)
        places = max(1 - math.floor(math.log10(width / 2)), 0)
        form = f",.{places}f" if places < 9 and abs(high) < 1e12 else ".3g"
        size = f"{estimates[category]:{form}} ({label}{low:{form}} to {high:{form}})"
        texts.append(size if category is None else f"{category}: {size}")
    return texts


def _names(names: tuple[Name, ...]) -> str:
    return listed(names, _MOST_NAMES)
