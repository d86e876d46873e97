"""The user's scikit-learn estimators in place of the built-in forest."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tetrad_oct.arrays import Values
from tetrad_oct.errors import InputError, unknown
from tetrad_oct.models.forest.forests import baseline, fitted_rows

KINDS = ("regressor", "classifier")


class Estimators:
    """Predicts as `Forests` does, by fresh copies of one estimator."""

    def __init__(self, train: Values, test: Values, levels: Sequence[int], estimator: Any) -> None:
        self._train, self._test, self._levels, self._estimator = train, test, levels, estimator

    def predict(
        self, target: int, predictors: Sequence[int], seed: int, observed: NDArray[np.bool_] | None = None
    ) -> Values:
        """A value for each test row, or for a discrete target a row of class probabilities."""
        classes = int(self._levels[target])
        rows = fitted_rows(len(self._train), observed)
        truth = self._train[rows, target]
        if not len(predictors) or not len(self._test) or truth.min() == truth.max():
            return baseline(truth, classes, len(self._test))
        model = _seeded_copy(self._estimator, seed)
        train, test = self._one_hot(self._train, predictors)[rows], self._one_hot(self._test, predictors)
        if not classes:
            return _finite(np.asarray(model.fit(train, truth).predict(test), np.float64).reshape(len(test)), model)
        # Some classifiers insist on labels without gaps, and a fold may lack a class.
        seen, labels = np.unique(truth.astype(np.intp), return_inverse=True)
        model.fit(train, labels)
        probabilities = np.zeros((len(test), classes))
        if hasattr(model, "predict_proba"):
            probabilities[:, seen] = _finite(model.predict_proba(test), model)
        else:
            probabilities[np.arange(len(test)), seen[np.ravel(model.predict(test))]] = 1
        return probabilities

    def _one_hot(self, values: Values, predictors: Sequence[int]) -> Values:
        blocks = []
        for column in sorted(predictors):
            block, count = values[:, [column]], self._levels[column]
            blocks.append(block == np.arange(count) if count else block)
        return np.hstack(blocks, dtype=np.float64)


def _finite(predictions: Values, model: Any) -> Values:
    if not np.isfinite(predictions).all():
        raise InputError(
            f"predictor= {type(model).__name__} gave predictions that are not numbers (NaN or infinite), "
            "so no graph can be scored. Change its settings, or use another."
        )
    return predictions


def split_predictor(predictor: Any, levels: Sequence[int]) -> tuple[Any, Any]:
    """The regressor and the classifier in the user's `predictor=`, with None for a kind it lacks."""
    if predictor is None:
        return None, None
    found: dict[str, Any] = {}
    if isinstance(predictor, Mapping):
        for kind, estimator in predictor.items():
            if kind not in KINDS:
                raise unknown("predictor key", kind, KINDS)
            if estimator is not None:
                if (actual := _kind(estimator)) != kind:
                    raise InputError(f"predictor[{kind!r}] is a {actual}. Put it under {actual!r}.")
                found[kind] = estimator
    else:
        for estimator in predictor if isinstance(predictor, list | tuple) else [predictor]:
            if estimator is not None:
                if (kind := _kind(estimator)) in found:
                    raise InputError(f"predictor holds two {kind}s. Give one regressor and one classifier.")
                found[kind] = estimator
    needed = {"classifier" if count else "regressor" for count in levels}
    if not needed & found.keys():
        raise InputError(
            f"predictor holds nothing that can predict these columns. Give a {' or a '.join(sorted(needed))}."
        )
    return found.get("regressor"), found.get("classifier")


def _kind(estimator: Any) -> str:
    from sklearn.base import clone
    from sklearn.utils import get_tags

    if isinstance(estimator, type):
        raise InputError(f"predictor needs an instance, not a class. Write {estimator.__name__}().")
    try:
        kind = get_tags(clone(estimator)).estimator_type
    except AttributeError, TypeError, RuntimeError:
        kind = None
    if kind not in KINDS:
        raise InputError(
            f"predictor holds {estimator!r}, which is not a scikit-learn regressor or classifier. "
            "Give one, a pair, or a dict with the keys 'regressor' and 'classifier'."
        )
    return kind


def _seeded_copy(estimator: Any, seed: int) -> Any:
    """An unfitted copy, in which every `random_state` that the user left open is set."""
    from sklearn.base import clone

    model = clone(estimator)
    unset = [
        name
        for name, value in model.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return model.set_params(**dict.fromkeys(unset, seed % 2**32))
