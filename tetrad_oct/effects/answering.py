"""From a graph's answer about adjustment, and a run's doubts about that graph, to an `Effect`."""

from dataclasses import replace
from itertools import islice

import numpy as np

from tetrad_oct.effects.confounders import likely_confounders
from tetrad_oct.effects.doubts import Doubts
from tetrad_oct.effects.effect import Case, Effect
from tetrad_oct.effects.regression.sample import NoEstimate, NoOverlap
from tetrad_oct.effects.rivals import rivals, with_reversals
from tetrad_oct.effects.study import Study
from tetrad_oct.graphs.graph import Adjustment, Graph
from tetrad_oct.graphs.marks import Name

_LEAST_SHARED, _LEAST_LEFT = 0.9, 0.05
"""The overlap below which that of categories, and that of a number, is poor."""
_MOST_RIVALS, _RIVAL_ROWS = 8, 200_000


class Question:
    """The effect of x on y in a study. `doubts` are those of the run that learned the graph, if one did."""

    def __init__(self, study: Study, graph: Graph, x: Name, y: Name, doubts: Doubts | None) -> None:
        self._study, self._graph, self._x, self._y, self._doubts = study, graph, x, y, doubts

    def answer(self, own: Adjustment) -> Effect:
        """`own` is the graph's efficient set, which no obstacle but an open direction is in the way of."""
        answers, doubts = self._graph.adjustment_cases(self._x, self._y), self._doubts
        answers = with_reversals(doubts, answers) if doubts else answers
        if len(answers) > 1:
            effect = self._open(own, answers)
        else:
            effect = self._learned(own, doubts) if doubts else self._effect(own)
        notes = [*effect.notes, *self._study.notes, *self._assumptions(effect)]
        return replace(effect, notes=tuple(dict.fromkeys(notes)))

    def _open(self, own: Adjustment, answers: list[Adjustment]) -> Effect:
        doubts = self._doubts
        effects = [self._widened(answer, doubts) if doubts else self._effect(answer) for answer in answers]
        cases = [
            _case(effect, answer, doubts.chance(answer.assumes) if doubts else None)
            for effect, answer in zip(effects, answers, strict=True)
        ]
        reason = own.reason if own.obstacle else f"the run is unsure of a direction between {self._x} and {self._y}"
        notes = [note for effect in effects for note in effect.notes]
        return replace(
            self._bare(reason),
            obstacle="direction",
            cases=tuple(cases),
            poor_overlap=any(effect.poor_overlap for effect in effects),
            notes=("If you know which comes first, say so in knowledge= (--knowledge).", *notes),
        )

    def _learned(self, own: Adjustment, doubts: Doubts) -> Effect:
        x, y = self._x, self._y
        if own.zero and y in doubts.earlier:
            return self._effect(replace(own, reason=f"the knowledge says {x} cannot cause {y}"))
        if not own.zero:
            effect = self._widened(own, doubts)
        elif y in self._graph.possible_ancestors(x):
            note = f"If you know that {x} comes before {y}, say so in the tiers of a new run."
            effect = replace(self._effect(own), notes=(note,))
        elif own.variables is None:
            reason = f"the graph puts the relation of {x} and {y} down to a hidden cause, which would mask an effect"
            return replace(self._bare(reason), obstacle="hidden cause")
        else:
            names = doubts.valid_or(set(own.variables) & doubts.unaffected, own.variables)
            effect = self._widened(Adjustment(True, names, f"nothing known keeps {x} from causing {y}"), doubts)
            note = f"The graph has no path from {x} to {y}. It may have missed a weak one, so the effect is estimated."
            effect = replace(effect, notes=(note, *effect.notes))
        plain = self._effect(own)
        others = [_case(plain, own, None)] * (effect.estimate != plain.estimate)
        most = int(np.clip(_RIVAL_ROWS // len(self._study), 2, _MOST_RIVALS))
        others += [_case(self._effect(answer), answer, chance) for answer, chance in islice(rivals(doubts, own), most)]
        return replace(effect, alternatives=tuple(others))

    def _widened(self, answer: Adjustment, doubts: Doubts) -> Effect:
        """The estimate for a learned graph's set, without what follows the treatment and with likely confounders."""
        if answer.zero or answer.variables is None:
            return self._effect(answer)
        names = doubts.without_later(answer.variables)
        added = likely_confounders(self._study, doubts, names)
        effect = self._effect(replace(answer, variables=(*names, *added)))
        return replace(effect, added=added) if effect.identified else effect

    def _effect(self, answer: Adjustment) -> Effect:
        study, count = self._study, max(len(self._study.categories) - 1, 1)
        if answer.zero:
            return self._sized(self._bare(answer.reason), [0.0] * count, [0.0] * count)
        if answer.variables is None:
            return replace(self._bare(answer.reason), obstacle=answer.obstacle)
        try:
            found = study.estimate(answer.variables)
        except NoEstimate as error:
            return replace(self._bare(str(error)), obstacle="data", poor_overlap=isinstance(error, NoOverlap))
        fit, notes = found.fit, found.notes
        if fit.is_curved:
            notes = [f"The effect of {self._x} is curved, so this slope is only an average over its range.", *notes]
        if is_poor := fit.overlap < (_LEAST_SHARED if study.categories else _LEAST_LEFT):
            notes = [self._poor_overlap(fit.overlap), *notes]
        effect = replace(
            self._bare(answer.reason),
            adjustment=(*answer.variables, *study.always),
            rows=found.rows,
            overlap=fit.overlap,
            poor_overlap=is_poor,
            notes=tuple(notes),
        )
        return self._sized(effect, fit.estimates.tolist(), fit.margins.tolist())

    def _bare(self, reason: str) -> Effect:
        study = self._study
        return Effect(treatment=self._x, outcome=self._y, reason=reason, categories=study.categories, event=study.event)

    @staticmethod
    def _sized(effect: Effect, estimates: list[float], margins: list[float]) -> Effect:
        bound = 1.0 if effect.categories and effect.event is not None else np.inf
        ends = np.clip([estimates, np.subtract(estimates, margins), np.add(estimates, margins)], -bound, bound).tolist()
        estimates, intervals = ends[0], list(zip(ends[1], ends[2], strict=True))
        if len(estimates) == 1:
            return replace(effect, estimate=estimates[0], interval=intervals[0])
        labels = effect.categories[1:]
        return replace(
            effect,
            estimate=dict(zip(labels, estimates, strict=True)),
            interval=dict(zip(labels, intervals, strict=True)),
        )

    def _poor_overlap(self, overlap: float) -> str:
        if self._study.categories:
            cause = f"{1 - overlap:.0%} of the rows had almost no chance of some category of {self._x}"
        else:
            cause = f"adjusting leaves only {overlap:.1%} of the variance of {self._x}"
        return (
            f"Poor overlap: {cause}, so the estimate leans on the form of the model. Compare rows that are more alike."
        )

    def _assumptions(self, effect: Effect) -> list[str]:
        table, notes = self._study.table, []
        if not (effect.rows or effect.cases):
            return []
        if any(name == self._x for name, _, _ in table.lagged):
            notes.append(f"The effect of the lagged {self._x} holds the rest of the past fixed.")
        if table.is_summary:
            notes.append("A covariance matrix shows only linear relations, in its own units.")
        if self._doubts and not self._graph.latent:
            notes.append("The run assumed that no hidden cause joins two columns. With latent=True it does not.")
        return notes


def _case(effect: Effect, answer: Adjustment, chance: float | None) -> Case:
    return Case(answer.assumes, chance, effect.estimate, effect.interval, effect.adjustment, effect.reason)
