"""Likely confounders that a learned graph's adjustment set lacks.

A search keeps an edge only on strong evidence, yet a weak edge beside a strong one is enough to bias an effect.
"""

import math

from tetrad_oct.effects.doubts import Doubts
from tetrad_oct.effects.regression.residuals import Gain, Residuals
from tetrad_oct.effects.regression.terms import Term, lines
from tetrad_oct.effects.study import Study
from tetrad_oct.graphs.marks import Name

_CLEAR, _FAINT = 0.05, 0.2
"""The levels at which a variable clearly predicts one of the two, and shows some sign of predicting the other."""


def likely_confounders(study: Study, doubts: Doubts, names: tuple[Name, ...]) -> tuple[Name, ...]:
    """The variables to adjust for beside `names`: none is affected by the treatment, and each bears on both sides."""
    graph, x, y = doubts.graph, doubts.x, doubts.y
    eligible = doubts.unaffected - set(names)
    if not eligible:
        return ()
    sample, covariates = study.screening(names, eligible)
    detail = 0 if study.table.is_summary else 1
    residuals = Residuals(sample, [Term(line.covariates, detail) for line in lines(sample.covariates)])
    causes, clear = (doubts.likely_causes(x), doubts.likely_causes(y)), _CLEAR / math.sqrt(len(eligible))

    def evidence(name: Name) -> float:
        """Positive if the variable is clear on one side and at least faint on the other; the greater the clearer."""
        line, bend = (residuals.gain(residuals.bases.of(Term((covariates[name],), each))) for each in (0, detail))
        sides = []
        for side, listed in zip((Gain.for_treatment, Gain.for_outcome), causes, strict=True):
            floor = 1 if name in listed else -math.inf
            strength = max(side(line, clear), side(bend, clear), floor)
            sides.append((strength, max(side(line, _FAINT), side(bend, _FAINT / 10), floor)))
        return max(strength for strength, _ in sides) if min(faint for _, faint in sides) > 0 else 0

    added: list[Name] = []
    # Taking one variable can uncover another, so the rest are judged again.
    while hopeful := {name: found for name in covariates if (found := evidence(name)) > 0}:
        for name in sorted(hopeful, key=lambda name: -hopeful[name]):
            if evidence(name) > 0:
                block = residuals.bases.of(Term((covariates.pop(name),), detail))
                # With hidden causes, even an earlier variable can open a path.
                is_safe = not graph.latent or graph.is_adjustment_set(x, y, [*names, *added, name])
                if is_safe and residuals.has_room(block):
                    residuals.take(block)
                    added.append(name)
    return tuple(name for name in graph.nodes if name in added)
