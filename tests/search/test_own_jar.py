"""Searches on an older release of Tetrad, against the stand-alone runner on that same jar."""

import json
import os
import runpy
import shutil
import zipfile
from pathlib import Path

import pytest
import reference
from click.testing import CliRunner
from searching import NAMES, WRAPPERS, feedback, linear, study

from tetrad_oct import InputError, Knowledge, learn_graph, load_result, tune_with_tetrad
from tetrad_oct.cli.main import main
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.search.tetrad import launch
from tetrad_oct.search.tetrad.jars import open_jar
from tetrad_oct.tasks.problem import Problem

pytestmark = pytest.mark.filterwarnings("ignore::tetrad_oct.GraphWarning")

VERSION, SHA_256 = "7.6.5", "895e30f98f2009feb308922a33a63d2d2bb962f8e0a3d28ebbca8ac7962339d4"
NEWEST = os.environ.get("TETRAD_OCT_NEWEST_JAR", "")
CPDAG, PAG = f"{WRAPPERS}algorithm.oracle.cpdag.", f"{WRAPPERS}algorithm.oracle.pag."
FISHER, BIC = f"{WRAPPERS}independence.FisherZ", f"{WRAPPERS}score.SemBicScore"


@pytest.fixture(scope="module")
def jar(tmp_path_factory):
    fetch = runpy.run_path(str(Path(__file__).parents[2] / "java" / "build.py"))["fetch"]
    published = fetch(f"io.github.cmu-phil:tetrad-lib:{VERSION}:shaded", SHA_256)
    return Path(shutil.copyfile(published, tmp_path_factory.mktemp("jars") / "my tetrad.jar"))


def test_graphs_equal_those_of_that_jar_and_not_all_those_of_ours(jar, tmp_path):
    frame, knowledge = study(size=8, seed=2), tmp_path / "knowledge.txt"
    frame.to_csv(tmp_path / "data.txt", sep="\t", index=False)
    Knowledge([NAMES[:2], NAMES[2:4]]).write(knowledge)
    cases = {
        f"{CPDAG}Pc {FISHER} stableFAS=false alpha=0.1": {"algorithm": "pc", "alpha": 0.1},
        f"{CPDAG}Boss {BIC} penaltyDiscount=1": {"algorithm": "boss", "penalty_discount": 1},
        f"{PAG}Fci {FISHER} stableFAS=false": {"algorithm": f"{PAG}Fci", "stableFAS": False},
        f"{PAG}Gfci {FISHER} {BIC}": {"algorithm": "gfci"},
        f"{PAG}LvLite {FISHER} {BIC}": {"algorithm": "lv-lite"},
        f"{CPDAG}Fges {BIC} penaltyDiscount=9 maxDegree=2": {
            "algorithm": f"{CPDAG}Fges",
            "penaltyDiscount": 9,
            "maxDegree": 2,
        },
        f"{CPDAG}Fas {FISHER} alpha=0.2 depth=1 stableFAS=false": {
            "algorithm": f"{CPDAG}Fas",
            "test": FISHER,
            "alpha": 0.2,
            "depth": 1,
            "stableFAS": False,
        },
        f"{CPDAG}Fges {WRAPPERS}score.GicScores": {"algorithm": "fges", "score": f"{WRAPPERS}score.GicScores"},
    }
    requests = [f"{request} seed=0" for request in cases]
    theirs, bundled = (
        reference.tetrads_graphs(tmp_path / "data.txt", requests, knowledge=knowledge, jar=each) for each in (jar, None)
    )
    ours = [learn_graph(frame, each, knowledge=knowledge, tetrad_jar=jar, progress=False) for each in cases.values()]
    assert [reference.agree(our.marks, their) for our, their in zip(ours, theirs, strict=True)] == [True] * len(cases)
    assert not all(map(reference.agree, theirs, bundled, strict=True))
    assert all(graph.config["stock"] and not graph.mends for graph in ours)


def test_a_tuning_run_records_its_jar_and_can_be_repeated(jar, tmp_path):
    data = study()
    grid = [{"algorithm": "pc"}, {"algorithm": f"{CPDAG}Fges", "penaltyDiscount": [1, 4], "symmetricFirstStep": True}]
    result = tune_with_tetrad(data, grid, cv=3, tetrad_jar=jar, run_dir=tmp_path, progress=False)
    assert list(result.table["status"]) == ["ok"] * 3
    for each in (result, load_result(tmp_path)):
        assert (each.versions["tetrad"], each.versions["tetrad_jar"]) == (VERSION, SHA_256)
        assert each.best_config.tetrad_recipe().startswith(f"Tetrad: {VERSION}\n")
        assert SHA_256 in each.to_html()
    exec(result.to_code(), names := {"data": data})
    assert (names["graph"], names["graph"].versions["tetrad"]) == (result.graph, VERSION)


def test_saved_work_is_keyed_by_the_jars_contents(jar, tmp_path):
    paths = [jar, shutil.copyfile(jar, tmp_path / "copy.jar"), launch.CLASSPATH[1]]
    first, copy, other, none = (Problem(None, Constraints(), each).key for each in [*map(open_jar, paths), None])
    assert first == copy
    assert len({first, other, none}) == 3


def test_a_preset_goes_without_what_the_jar_lacks(jar):
    result = tune_with_tetrad(study(size=4), latent=True, cv=2, tetrad_jar=without(jar, "LvLite"), progress=False)
    assert {"gfci", "fci"} <= set(result.table["algorithm"])
    assert "lv-lite" not in set(result.table["algorithm"])


def without(jar, *parts):
    """A copy of the jar that lacks the files with one of these in their names."""
    path = jar.with_name(f"without {parts[0].replace('/', ' ')}.jar")
    with zipfile.ZipFile(jar) as whole, zipfile.ZipFile(path, "w") as rest:
        for name in whole.namelist():
            if not any(part in name for part in (*parts, "docs/javahelp", ".png")):
                rest.writestr(name, whole.read(name))
    return path


def test_a_class_says_what_kind_of_graph_it_gives():
    data = linear({("a", "b"): 0.8, ("b", "c"): 0.8})
    classes = [f"{CPDAG}RestrictedBoss", f"{PAG}SpFci", f"{WRAPPERS}algorithm.continuous.dag.DirectLingam"]
    configs = [{"algorithm": classes[0], "targets": "b"}, *({"algorithm": name} for name in classes[1:])]
    assert [learn_graph(data, config, progress=False).kind for config in configs] == ["cpdag", "pag", "dag"]


def test_a_class_without_an_annotation_gets_its_kind():
    fci = learn_graph(study(), {"algorithm": f"{WRAPPERS}algorithm.multi.FciIod"}, latent=True, progress=False)
    fask = learn_graph(feedback(), {"algorithm": f"{WRAPPERS}algorithm.continuous.dag.FaskOrig"}, progress=False)
    assert (fci.kind, fask.kind) == ("pag", "cyclic")


def test_a_pairwise_class_directs_the_skeleton_as_its_recipe_says(tmp_path):
    data = linear({("c", "b"): 0.8, ("b", "a"): 0.8}).round(4)
    data.to_csv(tmp_path / "data.txt", sep="\t", index=False)
    classes = [f"{WRAPPERS}algorithm.pairwise.{name}" for name in ("R3", "Skew", "Tanh")]
    ours = [learn_graph(data, {"algorithm": name, "depth": 2}, progress=False) for name in classes]
    assert (ours[0].kind, set(ours[0].edges())) == ("dag", {("c", "-->", "b"), ("b", "-->", "a")})
    theirs = reference.tetrads_graphs(tmp_path / "data.txt", [reference.request(graph.config) for graph in ours])
    assert [reference.agree(our.marks, their) for our, their in zip(ours, theirs, strict=True)] == [True] * 3


@pytest.mark.skipif(not NEWEST, reason="TETRAD_OCT_NEWEST_JAR names no jar of Tetrad 7.6.10, which Maven lacks")
def test_our_names_and_recipes_keep_their_meaning_in_the_newest_release(tmp_path):
    frame, knowledge, jar = study(size=9, rows=150, seed=2), tmp_path / "knowledge.txt", Path(NEWEST)
    frame.to_csv(tmp_path / "data.txt", sep="\t", index=False)
    Knowledge([NAMES[:2], NAMES[2:4]]).write(knowledge)
    cases = {
        f"{CPDAG}Pc {FISHER} stableFAS=false alpha=0.2 colliderOrientationStyle=1": {"algorithm": "pc", "alpha": 0.2},
        f"{CPDAG}PcMax {FISHER} stableFAS=false alpha=0.2": {"algorithm": "pc-max", "alpha": 0.2},
        f"{PAG}Fci {FISHER} alpha=0.2 colliderOrientationStyle=1": {"algorithm": "fci", "alpha": 0.2},
        f"{PAG}Fcit {FISHER} {BIC} depth=3": {"algorithm": f"{PAG}Fcit", "depth": 3},
        f"{PAG}FgesFci {FISHER} {BIC}": {"algorithm": f"{PAG}FgesFci"},
        f"{CPDAG}Cpc {WRAPPERS}independence.DegenerateGaussianLrt stableFAS=false": {
            "algorithm": "cpc",
            "test": "dg-lrt",
        },
    }
    ours = [learn_graph(frame, each, knowledge=knowledge, tetrad_jar=jar, progress=False) for each in cases.values()]
    requests = [*(f"{request} seed=0" for request in cases), *(reference.request(graph.config) for graph in ours)]
    theirs = reference.tetrads_graphs(tmp_path / "data.txt", requests, knowledge=knowledge, jar=jar)
    assert [reference.agree(our.marks, their) for our, their in zip(ours * 2, theirs, strict=True)] == [True] * 12
    assert ours[0] != ours[1]
    assert [graph.kind for graph in ours[2:5]] == ["pag"] * 3
    with pytest.raises(InputError, match=r"It has .*\.BossFci"):
        learn_graph(frame, {"algorithm": "bfci"}, tetrad_jar=jar, progress=False)


def test_tetrads_own_parameters_need_a_class():
    run = CliRunner().invoke(main, ["search", "data.csv", "--algorithm", "fges", "--parameter", "maxDegree=1"])
    assert (run.exit_code, "needs a Java class" in run.stderr) == (2, True)


def test_the_command_takes_a_class_and_its_parameters(jar, tmp_path):
    study().to_csv(tmp_path / "data.csv", index=False)
    command = ["search", str(tmp_path / "data.csv"), "--algorithm", f"{CPDAG}Fges", "--tetrad-jar", str(jar), "--json"]
    free, bounded = (
        json.loads(CliRunner().invoke(main, [*command, "--parameter", f"maxDegree={most}"]).stdout) for most in (9, 1)
    )
    assert len(free["edges"]) > len(bounded["edges"]) > 0
    assert free["versions"]["tetrad_jar"] == SHA_256


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"algorithm": f"{PAG}Fcit"}, rf"Tetrad {VERSION} lacks the class .*\.Fcit\."),
        ({"algorithm": "pc", "test": f"{WRAPPERS}independence.Rcit"}, "lacks the class"),
        ({"algorithm": "edu.cmu.tetrad.search.Fges"}, "is no algorithm"),
        ({"algorithm": BIC}, "is no algorithm"),
        ({"algorithm": f"{CPDAG}Fges", "test": "fisher-z"}, "takes no test"),
        ({"algorithm": f"{CPDAG}Fges", "maxDegre": 2}, "Did you mean 'maxDegree'"),
        ({"algorithm": f"{CPDAG}Fges", "maxDegree": None}, "must be a number"),
        ({"algorithm": f"{CPDAG}Fges", "timeLag": 1}, "Pass lags="),
        ({"algorithm": "m3hc"}, "cannot run with stock"),
    ],
)
def test_a_wrong_class_or_key_is_named(jar, config, message):
    with pytest.raises(InputError, match=message):
        learn_graph(study(), config, tetrad_jar=jar, progress=False)


def test_a_class_that_would_ignore_knowledge_is_refused():
    with pytest.raises(InputError, match="cannot obey background knowledge"):
        learn_graph(study(), {"algorithm": f"{PAG}Ccd"}, knowledge=Knowledge([["age"], ["BMI"]]), progress=False)


def test_a_file_that_is_not_a_whole_tetrad_is_refused(jar, tmp_path):
    (tmp_path / "page.jar").write_text("<html>Not found</html>")
    cases = {
        tmp_path / "absent.jar": "cannot be read: No such file",
        tmp_path: "cannot be read",
        tmp_path / "page.jar": "not a jar file",
        launch.CLASSPATH[0]: "is not Tetrad: it lacks the class",
        without(jar, "org/"): "NoClassDefFoundError|ClassNotFoundException",
        7: "takes the path",
    }
    for path, message in cases.items():
        with pytest.raises(InputError, match=message):
            learn_graph(study(), {"algorithm": "fges"}, tetrad_jar=path, progress=False)
