"""Which curves, steps and interactions of the covariates to adjust for.

A term is kept if it predicts either the treatment or the outcome, so that a term which is missed is weak in both, and
biases little (double selection: Belloni, Chernozhukov and Hansen 2014).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from tetrad_oct.arrays import Values
from tetrad_oct.effects.regression.residuals import ROWS_PER_COLUMN, Residuals
from tetrad_oct.effects.regression.sample import Sample
from tetrad_oct.effects.regression.steps import Steps
from tetrad_oct.effects.regression.terms import FINEST, Covariate, Surface, Term, lines, products, sphered

_ROUNDS = 8
_PAIRS, _STEPPED_PAIRS, _IN_TRIPLES = 6, 3, 5
_ROWS_PER_UNTESTED = 40
"""Terms go in without a test while each of their columns has this many rows."""
_MOST_COLUMNS, _MOST_CELLS = 300, 100_000_000
_LEVEL = 0.05
_FINEST_TOGETHER = {1: FINEST, 2: 4, 3: 1}
"""The greatest detail of a term, by its number of covariates."""

Offer = tuple[Term, float]
"""A term, and the level at which it is tested."""


@dataclass(frozen=True)
class Choice:
    adjusted: list[Term]
    """The terms that the outcome is adjusted for."""
    assigning: list[Term]
    """Those of them that the treatment depends on."""
    modifiers: list[Term]
    """The terms with which the effect may vary."""
    is_curved: bool
    """Whether the outcome follows a numeric treatment along a curve."""


def choose_terms(sample: Sample) -> Choice:
    search = _Search(sample)
    for _ in range(_ROUNDS):
        if not search.grow():
            break
    adjusted = search.refined()
    is_curved = not sample.is_categorical and search.is_curved()
    return Choice(adjusted, _finest(search.assigning), search.modifiers(), is_curved)


def _finest(terms: list[Term]) -> list[Term]:
    """Of the terms in the same covariates, which come in order of detail, the last."""
    return list({frozenset(term.covariates): term for term in terms}.values())


def _finest_detail(covariates: tuple[Covariate, ...]) -> int:
    return 0 if all(covariate.levels for covariate in covariates) else _FINEST_TOGETHER[len(covariates)]


class _Search:
    def __init__(self, sample: Sample) -> None:
        self.whole, self.covariates = sample, list(sample.covariates)
        self.lines = lines(self.covariates)
        self.terms, self.assigning, self.tested = self.lines.copy(), self.lines.copy(), list[Term]()
        self.residuals = Residuals(sample, self.lines)
        self.room = min(self.residuals.effective_rows / ROWS_PER_COLUMN, _MOST_COLUMNS, _MOST_CELLS / len(sample))
        self.surface = self._surface()
        self.summaries = [*self._indices(), *self._cells(), *self.surface]

    def grow(self) -> bool:
        """Takes the terms on offer that pass their test, the best first. Returns whether there were any."""
        if not self.covariates or self.residuals.spent >= self.room:
            return False
        residuals, count = self.residuals, len(self.terms)
        pull = self._pulls()
        pairs = sorted(combinations(range(len(pull)), 2), key=lambda pair: -pull[pair])[:_PAIRS]
        involved = sorted(np.argsort(-pull.max(axis=0), kind="stable")[:_IN_TRIPLES].tolist())
        groups = [tuple(self.covariates[at] for at in places) for places in (*pairs, *combinations(involved, 3))]
        offers = [*self._curves(), *self._interactions(groups), *self._steps(groups[: min(len(pairs), _STEPPED_PAIRS)])]
        scored = [(self._excess(offer), offer) for offer in offers if offer[0].width <= self.room]
        hopeful = [each for each in scored if each[0] > 0]
        while hopeful:
            _, offer = hopeful.pop(max(range(len(hopeful)), key=lambda place: hopeful[place][0]))
            # Gains mostly fall as terms are taken, so only the best need be measured again.
            if (excess := self._excess(offer)) <= 0:
                continue
            if any(other > excess for other, _ in hopeful):
                hopeful.append((excess, offer))
                continue
            term, level = offer
            if residuals.gain(residuals.bases.of(term)).for_treatment(level) > 0:
                self.assigning.append(term)
            self.tested.append(term)
            self._take(term)
        return len(self.terms) > count

    def refined(self) -> list[Term]:
        """The terms with a little more detail than the tests called for, which costs less than the bias it saves."""
        rows = self.residuals.effective_rows
        untested = lines([*self.covariates, *self.surface])
        for terms, share in ((_finest(self.tested), 2 * ROWS_PER_COLUMN), (untested, _ROWS_PER_UNTESTED)):
            for term in sorted(terms, key=lambda term: term.width):
                finer = replace(term, detail=term.detail + 1)
                is_new = self._detail(term.covariates) < finer.detail <= _finest_detail(term.covariates)
                if is_new and self.residuals.spent + finer.width - term.width <= min(rows / share, self.room):
                    self._take(finer)
        return _finest(self.terms)

    def is_curved(self) -> bool:
        line = sphered(self.residuals.sample.treatment)
        return self.residuals.gain(np.hstack([line**2, line**3])).for_outcome(_LEVEL / 50) > 0

    def modifiers(self) -> list[Term]:
        """The lines and bends that the smallest category can afford, and any other term by which the effect varies."""
        residuals, sample = self.residuals, self.residuals.sample
        treatment = sample.contrasts(residuals.left[:, :-1])
        share = np.bincount(sample.arms).min() / len(sample) if sample.is_categorical else 0.5
        rows = residuals.effective_rows * share
        bends = [Term(line.covariates, 1) for line in self.lines if _finest_detail(line.covariates)]
        affordable = (
            terms
            for terms in ([*self.lines, *bends], self.lines)
            if sum(term.width - 1 for term in _finest(terms)) <= rows / _ROWS_PER_UNTESTED
        )
        untested = next(affordable, [])
        chosen: list[Term] = []
        for term in dict.fromkeys([*self.lines, *bends, *sorted(self.terms, key=lambda term: term.detail)]):
            if sum(each.width - 1 for each in _finest([*chosen, term])) > min(rows / ROWS_PER_COLUMN, self.room / 3):
                continue
            block = products(treatment, residuals.bases.of(term))
            if term in untested or residuals.gain(block).for_outcome(_LEVEL / 5) > 0:
                residuals.take(block)
                chosen.append(term)
        return _finest(chosen)

    def _take(self, term: Term) -> None:
        self.residuals.take(self.residuals.bases.of(term))
        self.terms.append(term)

    def _excess(self, offer: Offer) -> float:
        term, level = offer
        gain = self.residuals.gain(self.residuals.bases.of(term))
        return gain.for_either(level) if self.residuals.spent + gain.width <= self.room else -math.inf

    def _detail(self, covariates: tuple[Covariate, ...]) -> int:
        """The detail with which these covariates are in the regression together; -1 if they are not."""
        return max((term.detail for term in self.terms if set(term.covariates) == set(covariates)), default=-1)

    def _finer(self, covariates: tuple[Covariate, ...], steps: int, level: float) -> Iterator[Offer]:
        least = self._detail(covariates) + 1
        most = _finest_detail(covariates)
        return ((Term(covariates, detail), level) for detail in range(least, min(least + steps, most + 1)))

    def _curves(self) -> Iterator[Offer]:
        singles = [*self.covariates, *self.summaries]
        for covariate in singles:
            yield from self._finer((covariate,), 4, _LEVEL / len(singles))

    def _interactions(self, groups: list[tuple[Covariate, ...]]) -> Iterator[Offer]:
        """These pairs and triples, and more detail for those already taken."""
        for group in dict.fromkeys([*groups, *(term.covariates for term in self.terms if len(term.covariates) > 1)]):
            yield from self._finer(group, 3, _LEVEL / math.comb(len(self.covariates), len(group)))

    def _pulls(self) -> Values:
        """For each pair of covariates, a quick score of how much their products go with a residual."""
        blocks = [sphered(self.residuals.bases.of(Term((covariate,), 2))) for covariate in self.covariates]
        terms, owners = np.hstack(blocks), np.repeat(np.eye(len(blocks)), [b.shape[1] for b in blocks], axis=0)
        sizes, pull = np.square(terms).T @ np.square(terms) + 1e-9, np.zeros((len(blocks),) * 2)
        for left in np.hstack(self.residuals.both()).T:
            scores = np.square((terms.T * left) @ terms) / sizes / (np.mean(left**2) + 1e-300)
            pull = np.maximum(pull, owners.T @ (scores - 1) @ owners)
        np.fill_diagonal(pull, 0)
        return pull

    def _steps(self, pairs: list[tuple[Covariate, ...]]) -> Iterator[Offer]:
        """The best step in each number and in these pairs. Each is the best of many, which its level allows for."""
        steps, tried = Steps(self.residuals), math.sqrt(len(self.residuals.rows)) * len(self.covariates)
        for covariate in self.covariates:
            if not covariate.levels:
                yield Term((steps.single(covariate),)), _LEVEL / tried
        for pair in pairs:
            if _finest_detail(pair):
                yield Term(steps.pair(*pair)), _LEVEL / tried**2

    def _indices(self) -> list[Covariate]:
        """The sums of the covariates that best predict each response, along which it may bend."""
        if len(self.covariates) < 2:
            return []
        sample, rows = self.residuals.sample, self.residuals.rows
        columns = np.hstack([covariate.basis(0, slice(None))[:, 1:] for covariate in self.covariates])
        block = sample.scaled(np.column_stack([columns[rows], np.ones(len(rows)), sample.treatment]))
        width = columns.shape[1]
        for_treatment = np.linalg.lstsq(block[:, : width + 1], block[:, width + 1 :])[0]
        for_outcome = np.linalg.lstsq(block, sample.scaled(sample.outcome[:, None]))[0]
        return [Covariate.of(index) for index in (columns @ np.hstack([for_treatment[:width], for_outcome[:width]])).T]

    def _surface(self) -> list[Covariate]:
        """All the numbers together, for many interactions of which none is clear alone."""
        numbers = [covariate.values for covariate in self.covariates if not covariate.levels]
        return [Surface(np.column_stack(numbers))] if len(numbers) > 2 else []

    def _cells(self) -> list[Covariate]:
        """Every combination of the categories, if they are too many for a triple."""
        categories = [covariate.values for covariate in self.covariates if covariate.levels > 1]
        if len(categories) <= 3 or len(categories) > math.log2(_MOST_COLUMNS):
            return []
        cells = np.zeros(len(self.whole))
        for codes in categories:
            cells = cells * (codes.max() + 1) + codes
        return [Covariate.of(cells, is_category=True)]
