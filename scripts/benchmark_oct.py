"""Times the paper's OCT as a whole process, beside Algorithm 3 written plainly on the same cores.

The plain version runs one search by Tetrad's wrapper per configuration and fold, fits one scikit-learn
forest per configuration, fold and node, and does the permutation test in a loop.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from timing import timed_process

MODELS = {"continuous": "linear_gaussian", "discrete": "discrete", "mixed": "conditional_gaussian"}
FOLDS, TREES, PERMUTATIONS = 10, 100, 1000


def plain_fold(table, config, train, test):
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    from tetrad_oct.graphs.classes.boundaries import markov_boundaries
    from tetrad_oct.knowledge.constraints import Constraints
    from tetrad_oct.search.searcher import Searcher

    rows = table.values[train]
    # A new searcher shares nothing with any other search.
    marks = Searcher(table.names, rows, rows, table.kinds, Constraints()).search(config)
    boundaries = [list(boundary) for boundary in markov_boundaries(marks)]
    predictions = np.empty((len(test), len(boundaries)))
    for node, boundary in enumerate(boundaries):
        truth = rows[:, node]
        if not boundary:
            predictions[:, node] = np.bincount(truth.astype(int)).argmax() if table.levels[node] else truth.mean()
            continue
        if table.levels[node]:
            forest = RandomForestClassifier(TREES)
        else:
            forest = RandomForestRegressor(TREES, min_samples_leaf=5, max_features=1 / 3)
        predictions[:, node] = forest.fit(rows[:, boundary], truth).predict(table.values[test][:, boundary])
    return predictions, np.mean([len(boundary) for boundary in boundaries])


def plain_information(truth, predictions, levels):
    from tetrad_oct.models.information import mutual_information

    return np.mean([mutual_information(*each) for each in zip(truth.T, predictions.T, levels, strict=True)])


def plain_p_value(truth, levels, best, other):
    def lead(swap):
        first, second = np.where(swap, other, best), np.where(swap, best, other)
        return plain_information(truth, first, levels) - plain_information(truth, second, levels)

    swaps = np.random.default_rng(0).random((PERMUTATIONS, len(truth), 1)) < 0.5
    observed = lead(False)
    return np.mean([lead(swap) >= observed for swap in swaps])


def grid_name(latent: bool) -> str:
    """The paper times continuous DAGs without CCI and LiNGAM. Its other DAG grids have neither."""
    return "paper" if latent else "paper-fast"


def plain(path: str, latent: bool, every: int) -> None:
    from tetrad_oct.data.design.splits import folds
    from tetrad_oct.data.preparation import prepare
    from tetrad_oct.running.workers.machine import cores
    from tetrad_oct.search.configs.grids import resolve

    table, _ = prepare(path)
    configs, splits = resolve(grid_name(latent), table, latent, False, 0)[::every], folds(table, FOLDS, 0)
    truth, levels = table.values[np.concatenate([test for _, test in splits])], table.levels.tolist()
    with ProcessPoolExecutor(cores(), get_context("spawn")) as pool:
        started = [[pool.submit(plain_fold, table, config, *split) for split in splits] for config in configs]
        pooled = [np.vstack([fold.result()[0] for fold in each]) for each in started]
        sizes = [np.mean([fold.result()[1] for fold in each]) for each in started]
        best = int(np.argmax([plain_information(truth, each, levels) for each in pooled]))
        p_values = [pool.submit(plain_p_value, truth, levels, pooled[best], each) for each in pooled]
        tied = [index for index, p_value in enumerate(p_values) if p_value.result() > 0.05]
    print(configs[min([best, *tied], key=sizes.__getitem__)].label)


def compare(data_type: str, latent: bool, seed: int, repeats: int, every: int) -> None:
    from tetrad_oct import simulate

    shape = {"latents": 4, "edges": 20} if latent else {}
    data, _ = getattr(simulate, MODELS[data_type])(random_state=seed, **shape)
    flags = ["--latent"] * latent
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "data.csv")
        data.to_csv(path, index=False)
        ours = [sys.executable, "-m", "tetrad_oct", "tune", path, "--method=oct", "-q", *flags]
        ours.append(f"--configs={grid_name(latent)}")
        count = len(json.loads(subprocess.check_output([*ours, "--json"]))["settings"]["grid"])
        runs = [timed_process(ours) for _ in range(repeats)]
        baseline = timed_process([sys.executable, __file__, "--plain", path, f"--every={every}", *flags])
    seconds = statistics.median(run.seconds for run in runs)
    plain_seconds = baseline.seconds * count / len(range(0, count, every))
    print(
        f"{data_type} {'MAG' if latent else 'DAG'}, {count} configurations: {seconds:.1f} s and "
        f"{max(run.gigabytes for run in runs):.2f} GB, against {plain_seconds:.0f} s"
        f"{f' (scaled up from one configuration in {every})' * (every > 1)}: {plain_seconds / seconds:.1f}x"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", choices=MODELS, default="continuous")
    parser.add_argument("--latent", action="store_true")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--every", type=int, default=1, help="run only every nth configuration plainly, and scale up")
    parser.add_argument("--plain", metavar="FILE", help="run only the plain version, on this file")
    options = parser.parse_args()
    if options.plain:
        plain(options.plain, options.latent, options.every)
    else:
        compare(options.data, options.latent, options.seed, options.repeats, options.every)
