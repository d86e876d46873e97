"""One table inside the JVM: the Python face of `java/tetradoct/Sample.java`."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol
from urllib.parse import quote

import jpype
import numpy as np
from numpy.typing import NDArray

from tetrad_oct.arrays import Values
from tetrad_oct.errors import SearchError
from tetrad_oct.graphs.marks import TAIL, Marks, Name, from_edge_list, to_edge_list
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.search.tetrad.jars import Jar
from tetrad_oct.search.tetrad.jvm import java, java_errors, java_ints
from tetrad_oct.search.tetrad.names import tetrad_names

Parameters = Mapping[str, bool | int | float | str]
PValue = Callable[[int, int, tuple[int, ...]], float]
LocalScore = Callable[[int, Sequence[int]], float]


class Compiled(Protocol):
    """A score in native code: the address of its function, and of that function's first argument."""

    function: int
    argument: int


def native_score(score: Compiled, columns: int) -> Any:
    return java("tetradoct.NativeScore")(score.function, score.argument, columns)


def parameter_text(parameters: Parameters) -> str:
    return " ".join(
        f"{key}='{quote(value)}" if isinstance(value, str) else f"{key}={str(value).lower()}"
        for key, value in parameters.items()
    )


class TetradSample:
    """Algorithms, tests and scores are named by their Java classes. Answers are remembered between calls.

    On a user's jar it can only search with `stock`.
    """

    def __init__(
        self,
        names: Sequence[Name],
        values: Values,
        levels: NDArray[np.intp],
        constraints: Constraints,
        jar: Jar | None = None,
    ) -> None:
        self._names, self._jar = list(names), jar
        self.names = tetrad_names(names, bool(constraints))
        """The columns as Tetrad knows them."""
        self._added: dict[str, object] = {}
        self._sample = java("tetradoct.StockSample" if jar else "tetradoct.Sample", jar)(
            self.names,
            jpype.JArray.of(np.ascontiguousarray(values.T, dtype=np.float64)),
            java_ints(levels),
        )
        for position, tier in enumerate(constraints.tiers):
            if tier:
                self._sample.addTier(java_ints(tier), position in constraints.forbidden_within)
        for cause, effect in constraints.forbidden:
            self._sample.forbid(cause, effect)
        for cause, effect in constraints.required:
            self._sample.require(cause, effect)

    def add_test(self, name: str, build: Callable[[], PValue]) -> None:
        """Lets Tetrad's searches call a symmetric test written in Python."""
        if name not in self._added:
            p_value = build()
            methods = {"pValue": lambda x, y, given: p_value(int(x), int(y), tuple(map(int, given)))}
            self._sample.addTest(name, jpype.JProxy("tetradoct.PValues", methods))
            self._added[name] = p_value

    def add_score(self, name: str, build: Callable[[], LocalScore | Compiled]) -> None:
        """Lets Tetrad's searches call a score written in Python, or compiled from it."""
        if name not in self._added:
            self._added[name] = fit = build()
            if callable(fit):
                methods = {"of": lambda node, parents: fit(int(node), np.asarray(parents).tolist())}
                self._sample.addScore(name, jpype.JProxy("tetradoct.LocalScore", methods))
            else:
                self._sample.addScore(name, native_score(fit, len(self._names)))

    def inflate(self, factors: np.ndarray) -> None:
        """Makes the default tests and scores divide the evidence about each pair by its factor."""
        self._sample.setInflation(jpype.JArray.of(np.ascontiguousarray(factors, dtype=np.float32)))

    def search(
        self,
        algorithm: str,
        test: str | None,
        score: str | None,
        parameters: Parameters,
        stock: bool,
        feedback: bool = False,
        contexts: Values | None = None,
    ) -> Marks:
        """With `feedback`, an arrow each way becomes two tails. `contexts` splits the rows of a stock search."""
        classes = [name and self._jar.spelled(name) if self._jar else name for name in (algorithm, test, score)]
        if stock:
            codes = None if contexts is None else java_ints(contexts)
            found = self._ask(self._sample.searchStock, *classes, parameter_text(parameters), codes)
        else:
            found = self._ask(self._sample.search, *classes, parameter_text(parameters))
        edges = np.array(found).reshape(-1, 4)
        _, pair, count = np.unique(np.sort(edges[:, :2]), axis=0, return_inverse=True, return_counts=True)
        if (is_doubled := count[pair.ravel()] > 1).any() and not feedback:
            a, b = (self._names[column] for column in edges[is_doubled][0, :2])
            raise SearchError(f"Tetrad put two edges between {a!r} and {b!r}, which needs a class with kind='cyclic'")
        edges[is_doubled, 2:] = TAIL
        return from_edge_list(len(self._names), edges)

    def test(self, test: str, parameters: Parameters) -> PValue:
        shared = self._ask(self._sample.test, test, parameter_text(parameters))
        # A test with no degrees of freedom comes back as infinity.
        return lambda x, y, given: min(float(self._ask(shared.pValue, x, y, java_ints(given))), 1.0)

    def score(self, score: str, parameters: Parameters) -> LocalScore:
        text = parameter_text(parameters)
        return lambda node, parents: float(self._ask(self._sample.localScore, score, text, node, java_ints(parents)))

    def fit_mag(self, mag: Marks) -> Values:
        return np.array(self._ask(self._sample.fitMag, java_ints(to_edge_list(mag))))

    def _ask(self, method: Callable[..., Any], *arguments: object) -> Any:
        try:
            with java_errors():
                return method(*arguments)
        except SearchError as error:
            # Tests and scores know the columns only as _1000000, _1000001, ...
            error.args = (re.sub(r"\b_1(\d{6})\b", lambda match: str(self._names[int(match[1])]), str(error)),)
            raise
