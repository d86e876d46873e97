"""Likely confounders that a learned graph's adjustment set lacks.

A search keeps an edge only on strong evidence, yet a weak edge beside a strong one is enough to bias an effect.
"""

from tetrad_oct.effects.doubts import Doubts
from tetrad_oct.effects.regression.residuals import Residuals
from tetrad_oct.effects.regression.terms import Term, lines, products
from tetrad_oct.effects.study import Study
from tetrad_oct.graphs.marks import Name

_CLEAR, _FAINT = 0.05, 0.2
"""The levels at which a variable clearly predicts something, and at which it shows some sign of doing so."""
_GAPPY = 0.02
"""The share of missing cells from which a column costs rows that matter."""
_MOST_PRODUCTS = 20


def likely_confounders(study: Study, doubts: Doubts, names: tuple[Name, ...]) -> tuple[Name, ...]:
    """The variables to adjust for beside `names`. The treatment affects none, and each predicts it or the outcome.

    Asking for both would drop a confounder whose pull on one of them is too weak to see, yet strong enough to bias.
    That is asked only of a column with gaps.
    """
    graph, x, y = doubts.graph, doubts.x, doubts.y
    eligible = doubts.unaffected - set(names)
    if not eligible:
        return ()
    sample, covariates = study.screening(names, eligible)
    detail = 0 if study.table.is_summary else 1
    residuals = Residuals(sample, [Term(line.covariates, detail) for line in lines(sample.covariates)])
    adjusted = residuals.bases.of_all(lines(sample.covariates))[:, : 1 + detail * _MOST_PRODUCTS]
    # Chance alone then adds about one variable at most.
    of_x, of_y, level = doubts.likely_causes(x), doubts.likely_causes(y), min(_CLEAR, 1 / len(eligible))

    def evidence(name: Name) -> float:
        """Positive if the variable should be adjusted for; the greater the clearer."""
        straight, bent = (residuals.bases.of(Term((covariates[name],), each)) for each in (0, detail))
        line, *others = map(residuals.gain, (straight, bent, products(straight[:, 1:], adjusted)))

        def shown(level: float, in_treatment: bool) -> float:
            tests = [(line, level), *((other, level / 10) for other in others)]
            return max(gain.for_either(at) if in_treatment else gain.for_outcome(at) for gain, at in tests)

        if study.missing_share(name) > _GAPPY and name not in of_y and shown(_FAINT, in_treatment=False) <= 0:
            return 0
        return max(shown(level, in_treatment=True), name in of_x | of_y)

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
