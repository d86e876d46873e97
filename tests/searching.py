"""Small tables for the tests of searches, and what those tests run in a worker, where Tetrad is."""

from collections import Counter
from itertools import count

import networkx as nx
import numpy as np
import pandas as pd
import reference

from tetrad_oct.data.options import DataOptions
from tetrad_oct.data.preparation import prepare
from tetrad_oct.errors import SearchError
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.models.kinds import kind_of
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.finishing import finish
from tetrad_oct.search.searcher import Searcher
from tetrad_oct.search.tetrad.jvm import get_field

NAMES = ["age", "BMI", "smoker", "IL6", "dose.mg", "blood_pressure", "chol", "outcome", "site", "HbA1c", "pH", "z9"]
WRAPPERS = "edu.cmu.tetrad.algcomparison."


def study(data_type="continuous", size=6, rows=200, seed=0, density=0.45):
    """A linear model with uniform noise, in varied units. Discrete columns are cut into two or three levels."""
    rng = np.random.default_rng(seed)
    weights = np.triu(rng.random((size, size)) < density, 1) * rng.uniform(0.4, 1, (size, size))
    weights *= rng.choice([-1, 1], weights.shape)
    values = rng.uniform(-1, 1, (rows, size)) @ np.linalg.inv(np.eye(size) - weights)
    values = values[:, rng.permutation(size)] * rng.uniform(0.5, 20, size) + rng.uniform(0, 50, size)
    frame = pd.DataFrame(values.round(4), columns=NAMES[:size])
    for position in {"continuous": [], "discrete": range(size), "mixed": range(0, size, 2)}[data_type]:
        frame[NAMES[position]] = pd.qcut(values[:, position], 2 + position % 3 % 2, labels=False)
    return frame


def linear(effects, noise="exponential", rows=2000, seed=0):
    """Rows of a linear model, whose `effects` map each pair (cause, effect) to a coefficient. Cycles are allowed."""
    names, rng = sorted({name for pair in effects for name in pair}), np.random.default_rng(seed)
    weights = np.array([[effects.get((cause, effect), 0) for effect in names] for cause in names])
    errors = getattr(rng, noise)(size=(rows, len(names)))
    return pd.DataFrame(errors @ np.linalg.inv(np.eye(len(names)) - weights), columns=names)


def feedback():
    """a --> x and b --> y, where x and y cause each other."""
    return linear({("a", "x"): 0.7, ("b", "y"): 0.7, ("x", "y"): 0.5, ("y", "x"): 0.5})


def series(size=3, rows=2000, seed=0):
    """X1, X2, ... each follow their own last value, and that of the one before."""
    values = np.random.default_rng(seed).normal(size=(rows, size))
    for step in range(1, rows):
        values[step] += values[step - 1] @ (0.4 * np.eye(size) + 0.4 * np.eye(size, k=1))
    return pd.DataFrame(values, columns=[f"X{place + 1}" for place in range(size)])


def graphs(frame, configs, knowledge=None):
    """The searches' own marks, or their errors, from one shared searcher."""
    table, constraints = prepare(frame, DataOptions(knowledge=knowledge, as_given=True))
    return reference.our_graphs(table, constraints, [Config.from_dict(entries, table.data_type) for entries in configs])


def searcher(values, levels=None):
    levels = np.zeros(values.shape[1], dtype=np.intp) if levels is None else np.array(levels)
    return Searcher(NAMES[: len(levels)], values, values, [kind_of(count) for count in levels], Constraints())


def own_graph(shared, entries):
    try:
        return shared.search(Config.from_dict(entries))
    except SearchError as error:
        return str(error)


def run_with(shared, config, test=None, score=None, **parameters):
    """A default search on a test or score that was added to the searcher's sample."""
    view = shared.view()
    test = test or (config.test and view.test_name(config.test))
    score = score or (config.score and view.score_name(config.score))
    algorithm = config.entry.runs or config.entry.java_class
    return view.tetrad.search(algorithm, test, score, view.parameters(config) | parameters, stock=False)


def oracle_graphs(dags, observed, algorithm):
    """Per networkx DAG, what d-separation among its first nodes gives: our PAG, and that of all Tetrad's rules."""
    config, pairs = Config.from_dict({"algorithm": algorithm}), []
    for dag in dags:
        shared = searcher(np.random.default_rng(0).normal(size=(20, observed)))
        sample = shared.view().tetrad
        sample.add_test("oracle", lambda dag=dag: lambda x, y, given: float(nx.is_d_separator(dag, x, y, set(given))))
        ours = finish(run_with(shared, config, "oracle"), config, Constraints()).marks
        parameters = shared.view().parameters(config) | {"completeRuleSetUsed": True}
        pairs.append((ours, sample.search(config.entry.java_class, "oracle", None, parameters, stock=False)))
    return pairs


def rejection_rates(test, wrapper, trials=300, rows=200):
    """How often our test and Tetrad's reject at 0.05 that two effects are independent given their common cause."""
    from tetrad_oct.search.tetrad.jvm import java

    rng, ours, stock = np.random.default_rng(0), Counter(), Counter()
    parameters = java("edu.cmu.tetrad.util.Parameters")()
    for levels in [(0, 0, 0), (0, 2, 0), (2, 2, 0), (0, 0, 3), (3, 0, 2), (2, 3, 2)]:
        for trial in range(trials):
            values = rng.normal(size=(rows, 3))
            for column in (2, 0, 1):
                values[:, column] += 0.7 * values[:, 2] * (column != 2)
                if categories := levels[column]:
                    values[:, column] = values[:, column].argsort().argsort() * categories // rows
            view = searcher(values, levels).view()
            ours[levels] += (view.p_values(test)(0, 1, (2,)) <= 0.05) / trials
            if trial % 6 == 0:
                data = get_field(get_field(view.tetrad._sample, "statistics"), "data")
                x, y, z = data.getVariables()
                result = java(wrapper)().getTest(data, parameters).checkIndependence(x, y, java("java.util.Set").of(z))
                stock[levels] += (float(result.getPValue()) <= 0.05) / (trials / 6)
    return ours, stock


def counted_search(values, config, failing_call=None):
    """The graph, and how many questions the search asked. Its test or score may be made to fail on one."""
    shared, calls = searcher(values), count()
    view = shared.view()
    sound = view.p_values("fisher-z") if config.test else view.local_scores("sem-bic", penalty_discount=1e-9)

    def counted(*question):
        if next(calls) == failing_call:
            raise SearchError("no answer")
        return sound(*question)

    if config.test:
        view.tetrad.add_test("counted", lambda: counted)
        return run_with(shared, config, test="counted"), next(calls)
    view.tetrad.add_score("additive-bic", lambda: counted)
    return run_with(shared, config, score="additive-bic"), next(calls)


def search_with_a_failure(values, algorithm):
    """A graph; the errors of searches whose test or score fails once, early or late; and the graph again."""
    config = Config.from_dict({"algorithm": algorithm}, "continuous")
    (before, total), errors = counted_search(values, config), []
    for failing_call in (0, total // 2, total - 1):
        try:
            counted_search(values, config, failing_call)
        except SearchError as error:
            errors.append(error)
    return before, errors, counted_search(values, config)[0]


def tell_apart(first, second, tables):
    """Whether the two configurations give different graphs on any of these (values, levels)."""
    for values, levels in tables:
        shared = searcher(values, levels)
        graphs = [finish(shared.search(config), config, Constraints()).marks for config in (first, second)]
        if not np.array_equal(*graphs):
            return True
    return False
