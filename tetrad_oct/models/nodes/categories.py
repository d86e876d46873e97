"""Models of a categorical column given other columns."""

from collections.abc import Iterator

import numpy as np

from tetrad_oct.arrays import Rows, Values
from tetrad_oct.models.nodes.numbers import Case, Fit
from tetrad_oct.models.scaling import signature

_RIDGE = 0.5
_MOST_WEIGHTS = 600
_MOST_STEPS = 15


def table(case: Case) -> Iterator[Fit]:
    """The shares of the classes in each combination of the inputs, with Jeffreys's prior."""
    if case.ranks:
        return
    folds, (labels, classes), cells = case.columns.folds, _labels(case), case.columns.cells(case.inputs)
    count = int(cells.max()) + 1
    counts = folds.totals(cells * classes + labels, count * classes).reshape(-1, count, classes) + 0.5
    yield _fit(case, counts[folds.fold, cells[folds.held]])


def logistic(case: Case) -> Iterator[Fit]:
    """Multinomial logistic regression with a light ridge.

    It is fitted once, and each fold then takes one Newton step away from the rows that it leaves out.
    """
    folds, (labels, classes) = case.columns.folds, _labels(case)
    design = np.column_stack([np.ones(len(labels)), case.design])
    if not case.inputs or design.shape[1] * classes > _MOST_WEIGHTS:
        return
    truth, weights = np.eye(classes)[labels], np.zeros((design.shape[1], classes))
    weights[0] = np.log(truth.mean(axis=0) + 1e-3)
    weights[0] -= weights[0].mean()
    for _ in range(_MOST_STEPS):
        shares = _shares(design @ weights)
        curvature = _curvature(design, shares)
        slope = (design.T @ (truth - shares) - _RIDGE * weights).ravel()
        step = np.linalg.solve(curvature, slope)
        if step @ slope < 0.05:
            break
        weights += step.reshape(weights.shape) / max(1, np.abs(step).max() / 2)
    slopes = (folds.products(design, truth - shares) - _RIDGE * weights).reshape(len(folds.left_out), -1)
    trained = 1 - (folds.left_out < len(labels)).sum(axis=1, keepdims=True) / (len(labels) + 1)
    by_fold = weights + (np.linalg.solve(curvature, slopes.T).T / trained).reshape(-1, *weights.shape)
    tests = np.split(design[folds.held], np.searchsorted(folds.fold, np.arange(1, len(by_fold))))
    yield _fit(case, _shares(np.vstack([rows @ each for rows, each in zip(tests, by_fold, strict=True)])) + 1e-9)


def _labels(case: Case) -> tuple[Rows, int]:
    return case.columns.values[:, case.target].astype(np.intp), case.columns.kinds[case.target].levels


def _shares(logits: Values) -> Values:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def _curvature(design: Values, shares: Values) -> Values:
    """The negative Hessian of the penalised log likelihood, with the weights of one term next to each other."""
    width, classes = design.shape[1], shares.shape[1]
    weighted = (design[:, :, None] * shares[:, None]).reshape(len(design), -1)
    curvature, own = _RIDGE * np.eye(width * classes) - weighted.T @ weighted, design.T @ weighted
    for label in range(classes):
        curvature[label::classes, label::classes] += own[:, label::classes]
    return curvature


def _fit(case: Case, odds: Values) -> Fit:
    """The error of a class is a random point within its share, which is uniform if the shares are right."""
    shares, labels = odds / odds.sum(axis=1, keepdims=True), _labels(case)[0]
    place = np.arange(len(shares)), labels[case.columns.folds.held]
    within = np.random.default_rng(signature(labels.astype(float))).random(len(shares))
    return Fit(np.log(shares[place]), case.ranks, shares.cumsum(axis=1)[place] - within * shares[place])
