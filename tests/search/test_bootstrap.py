"""The majority graph of one search."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from searching import feedback, linear, study

from tetrad_oct import Covariance, Graph, InputError, learn_graph
from tetrad_oct.cli.main import main
from tetrad_oct.data.design.splits import resamples
from tetrad_oct.data.options import DataOptions
from tetrad_oct.data.preparation import prepare
from tetrad_oct.running.workers import pool as workers

pytestmark = pytest.mark.filterwarnings("ignore::tetrad_oct.GraphWarning")


def tetrads_majority(texts):
    from tetrad_oct.search.tetrad.jvm import java

    graphs = [java("edu.cmu.tetrad.graph.GraphSaveLoadUtils").readerToGraphTxt(text) for text in texts]
    majority = java("edu.pitt.dbmi.algo.resampling.ResamplingEdgeEnsemble").Majority
    sampling = java("edu.cmu.tetrad.util.GraphSampling")
    return str(sampling.createGraphWithHighProbabilityEdges(java("java.util.ArrayList")(graphs), majority))


@pytest.mark.parametrize("algorithm", ["fges", "rfci"])
def test_the_majority_is_tetrads_over_the_same_resamples(algorithm):
    frame, config = study(size=7, rows=80, seed=3), {"algorithm": algorithm, "stock": True}
    graph = learn_graph(frame, config, bootstrap=7, random_state=5, progress=False)
    drawn = resamples(prepare(frame, DataOptions(as_given=True))[0], 7, 5)
    each = [learn_graph(frame.iloc[rows], config, progress=False) for rows in drawn]
    assert graph == Graph.from_text(workers.call(tetrads_majority, [one.to_text() for one in each]))
    assert graph.edges()
    assert not graph.bootstrap["in_graph"].all()
    for a, b, presence in graph.bootstrap[["a", "b", "presence"]].itertuples(index=False):
        assert presence == pytest.approx(np.mean([one.marks[one.index(a), one.index(b)] > 0 for one in each]))


def test_resamples_keep_subjects_whole():
    """One of two subjects has the edge, so a resample has it unless it draws the other one twice."""
    joined, apart = linear({("x", "y"): 2}, rows=150), linear({("x", "y"): 0}, rows=150, seed=1)
    frame = pd.concat([joined.assign(subject="p"), apart.assign(subject="q")], ignore_index=True)
    options = {"bootstrap": 24, "stock": True, "progress": False}
    by_subject = learn_graph(frame, {"algorithm": "fges"}, groups="subject", **options)
    by_row = learn_graph(frame, {"algorithm": "fges"}, ignore=["subject"], **options)
    assert 0.5 < by_subject.bootstrap["presence"][0] < 0.95 < by_row.bootstrap["presence"][0]


def test_the_majority_can_be_cyclic():
    graph = learn_graph(feedback(), {"algorithm": "fask"}, bootstrap=5, progress=False)
    assert graph.kind == "cyclic"
    assert {("x", "-->", "y"), ("y", "-->", "x")} <= set(graph.edges())


def test_the_command_gives_one_answer_on_any_number_of_workers(tmp_path):
    study(rows=80).to_csv(tmp_path / "data.csv", index=False)
    command = ["search", str(tmp_path / "data.csv"), "--algorithm", "pc", "--bootstrap", "6", "--repair", "--json"]
    one, two = (json.loads(CliRunner().invoke(main, [*command, "--jobs", jobs]).stdout) for jobs in "12")
    assert one == two
    assert one["problem"] is None
    assert len(one["bootstrap"]) >= len(one["edges"]) > 0


def test_a_covariance_matrix_cannot_be_resampled():
    with pytest.raises(InputError, match="needs the observations"):
        learn_graph(Covariance(study().cov(), rows=200), {"algorithm": "fges"}, bootstrap=5)
