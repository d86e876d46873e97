"""Our graphs against those of the stand-alone runner. Its classes and keys are spelled out here, not looked up."""

import csv
from itertools import cycle, islice

import compare_with_tetrad
import numpy as np
import pytest
import reference
from click.testing import CliRunner
from searching import NAMES, WRAPPERS, feedback, graphs, series, study

from tetrad_oct import Graph, learn_graph
from tetrad_oct.graphs.marks import CIRCLE, TAIL
from tetrad_oct.models.scaling import standardised
from tetrad_oct.search.catalogue import algorithms, statistics
from tetrad_oct.search.configs.config import Config

PC, CPC = "oracle.cpdag.Pc", "oracle.cpdag.Cpc"
BY_TEST = {
    "pc": f"{PC} stableFAS=false",
    "cpc": f"{CPC} stableFAS=false",
    "pc-stable": f"{PC} stableFAS=true",
    "cpc-stable": f"{CPC} stableFAS=true",
    "pc-max": f"{PC} stableFAS=false useMaxPHeuristic=true",
    "fci": "oracle.pag.Fci",
    "fci-max": "oracle.pag.FciMax",
    "rfci": "oracle.pag.Rfci",
    "cfci": "oracle.pag.Cfci",
}
BY_SCORE = {
    "fges": "oracle.cpdag.Fges",
    "boss": "oracle.cpdag.Boss",
    "grasp": f"oracle.cpdag.Grasp {WRAPPERS}independence.DegenerateGaussianLRT allowInternalRandomness=false",
    "boss-pag": "oracle.pag.BossPag",
    "sp": "oracle.cpdag.Sp",
    "fges-mb": "oracle.cpdag.FgesMb targets=BMI,IL6",
    "images": "multi.Images",
}
BY_BOTH = {
    "gfci": "oracle.pag.Gfci",
    "bfci": "oracle.pag.Bfci",
    "grasp-fci": "oracle.pag.GraspFci",
    "lv-lite": "oracle.pag.LvLite",
}
OTHERS = {
    "lingam": "continuous.dag.IcaLingam",
    "direct-lingam": "continuous.dag.DirectLingam",
    "boss-lingam": "oracle.cpdag.BossLingam",
    "fask": "continuous.dag.Fask",
    "dagma": "continuous.dag.Dagma",
    "ccd": "oracle.pag.Ccd",
    "svar-fci": "oracle.pag.SvarFci",
    "svar-gfci": "oracle.pag.SvarGfci",
}
ALGORITHMS = BY_TEST | BY_SCORE | BY_BOTH | OTHERS
CLASSES = {
    "fisher-z": "independence.FisherZ",
    "cci": "independence.CciTest",
    "kci": "independence.Kci",
    "chi-square": "independence.ChiSquare",
    "g-square": "independence.GSquare",
    "cg-lrt": "independence.ConditionalGaussianLRT",
    "dg-lrt": "independence.DegenerateGaussianLRT",
    "sem-bic": "score.SemBicScore",
    "ebic": "score.EbicScore",
    "poisson-prior": "score.PoissonPriorScore",
    "bdeu": "score.BdeuScore",
    "discrete-bic": "score.DiscreteBicScore",
    "cg-bic": "score.ConditionalGaussianBicScore",
    "dg-bic": "score.DegenerateGaussianBicScore",
    "basis-function-bic": "score.BasisFunctionBicScore",
}
ANY_TESTS, ANY_SCORES = ["cg-lrt", "dg-lrt"], ["cg-bic", "dg-bic", "basis-function-bic"]
STATISTICS = {
    "continuous": (["fisher-z", *ANY_TESTS], ["sem-bic", "ebic", "poisson-prior", *ANY_SCORES]),
    "discrete": (["chi-square", "g-square", *ANY_TESTS], ["bdeu", "discrete-bic", *ANY_SCORES]),
    "mixed": (ANY_TESTS, ANY_SCORES),
}
NO_EQUAL = {"pc-stable", "cpc-stable", "boss-pag", "lingam", "dg-lrt", "cci"}
NO_EQUAL |= {"direct-lingam", "boss-lingam", "fask", "images", "ebic"}
MENDING = "discretize=false completeRuleSetUsed=false guaranteePag=false stableFAS=false applyR1=false"


def configurations(tests, scores):
    """Every algorithm with every test and every score, at alphas and penalties that vary, as in a grid."""
    pairs = list(islice(zip(cycle(tests), cycle(scores)), max(len(tests), len(scores))))
    configs = [{"algorithm": name, "test": test} for name in BY_TEST for test in tests]
    configs += [{"algorithm": name, "score": score} for name in BY_SCORE for score in scores]
    configs += [{"algorithm": name, "test": test, "score": score} for name in BY_BOTH for test, score in pairs]
    for config, alpha, penalty in zip(configs, cycle([0.01, 0.05, 0.1, 0.2, 0.001]), cycle([1, 2, 1.5, 1, 3, 2, 1])):
        if "test" in config:
            config["alpha"] = alpha
        if config["algorithm"] == "fges-mb":
            config["targets"] = ("BMI", "IL6")
        if config.get("score", "bdeu") not in ("bdeu", "ebic", "poisson-prior"):
            config["penalty_discount"] = penalty
    return configs


def request(config):
    words = [f"{WRAPPERS}algorithm.{ALGORITHMS[config['algorithm']]}", "seed=0"]
    words += [WRAPPERS + CLASSES[config[role]] for role in ("test", "score") if role in config]
    words += [f"alpha={config.get('alpha', 0.01)}", f"penaltyDiscount={config.get('penalty_discount', 2)}"]
    if not config.get("stock"):
        words += [MENDING, f"test={config.get('alpha', 0.01)}"]
    return " ".join(words)


def needs_standard_units(config, mixed):
    is_cg = not {"cg-lrt", "cg-bic"}.isdisjoint(config.values())
    feels_units = config.get("test") == "kci" or (is_cg and (mixed or "grasp" in config["algorithm"]))
    return feels_units and "stock" not in config


def differences(folder, frame, configs, knowledge=None):
    """The stock and default configurations whose graphs are not Tetrad's."""
    defaults = [config for config in configs if NO_EQUAL.isdisjoint(config.values())]
    numbers = frame.select_dtypes(float)
    if not numbers.empty:
        # GRaSP settles ties by rounding error, and the shared CG likelihood sums in another order.
        defaults = [c for c in defaults if not ("grasp" in c["algorithm"] and c["score"] == "cg-bic")]
    configs = [config | {"stock": True} for config in configs] + defaults
    mixed = 0 < numbers.shape[1] < frame.shape[1]
    forms = [needs_standard_units(config, mixed) and not numbers.empty for config in configs]
    standard = frame.assign(**{name: standardised(numbers[name].to_numpy()) for name in numbers})
    theirs, names = {}, list(frame.columns)
    for form in set(forms):
        (standard if form else frame).to_csv(folder / "data.txt", sep="\t", index=False)
        requests = [request(config) for config, its_form in zip(configs, forms, strict=True) if its_form == form]
        theirs[form] = reference.tetrads_graphs(folder / "data.txt", requests, knowledge=knowledge, names=names)
    ours, found = graphs(frame, configs, knowledge), []
    for config, form, our in zip(configs, forms, ours, strict=True):
        their = theirs[form].pop(0)
        if config["algorithm"] == "rfci" and "stock" not in config:
            # Tetrad's RFCI has no switch for its tail rules, so only the other marks can be compared.
            our, their = (np.where(marks == TAIL, CIRCLE, marks) for marks in (our, their))
        if not reference.agree(our, their):
            found.append(config)
    assert len({str(marks) for marks in ours}) > 1
    print(f"{len(configs)} graphs compared")
    return found


def test_this_file_covers_the_catalogue():
    assert set(ALGORITHMS) == {name for name, entry in algorithms.ALGORITHMS.items() if entry.wrapper}
    assert set(CLASSES) == {name for name, entry in (statistics.TESTS | statistics.SCORES).items() if entry.wrapper}


@pytest.mark.parametrize("tiers", [False, True], ids=["no knowledge", "tiers"])
@pytest.mark.parametrize("data_type", STATISTICS)
def test_every_algorithm_test_and_score(tmp_path, data_type, tiers):
    knowledge = None
    if tiers:
        knowledge = tmp_path / "knowledge.txt"
        knowledge.write_text(f"/knowledge\naddtemporal\n1* {' '.join(NAMES[:2])}\n2 {' '.join(NAMES[2:4])}\n")
    configs = configurations(*STATISTICS[data_type]) + [{"algorithm": "lingam"}] * (
        data_type == "continuous" and not tiers
    )
    assert differences(tmp_path, study(data_type, size=6 - tiers, rows=120, seed=1 + tiers), configs, knowledge) == []


def test_the_searches_for_linear_data_and_for_cycles(tmp_path):
    configs = [{"algorithm": name, "score": "sem-bic"} for name in ("direct-lingam", "boss-lingam", "fask")]
    configs += [{"algorithm": "dagma"}, {"algorithm": "ccd", "test": "fisher-z"}]
    assert differences(tmp_path, feedback().round(4), configs) == []


def test_images_over_several_files(tmp_path):
    frames = {name: study(seed=4, rows=400).iloc[start::2] for start, name in enumerate("ab")}
    for name, frame in frames.items():
        frame.to_csv(tmp_path / name, sep="\t", index=False)
    config = {"algorithm": "images", "score": "sem-bic", "stock": True}
    (theirs,) = reference.tetrads_graphs([tmp_path / name for name in frames], [request(config)])
    ours = learn_graph(frames, config, progress=False)
    assert ours.edges() == Graph(NAMES[:6], theirs).edges() != []


@pytest.mark.filterwarnings("ignore::tetrad_oct.GraphWarning")
@pytest.mark.parametrize("lags", [1, 2])
def test_the_searches_for_series_equal_those_on_tetrads_own_lags(tmp_path, lags):
    frame = series(rows=300).round(4)
    frame.to_csv(tmp_path / "data.txt", sep="\t", index=False)
    both = {"test": "fisher-z", "stock": True}
    configs = [{"algorithm": "svar-fci", "depth": 2, **both}, {"algorithm": "svar-gfci", "score": "sem-bic", **both}]
    ours = [learn_graph(frame, config, lags=lags, progress=False) for config in configs]
    requests = [f"{request(config)} timeLag={lags} depth=2" for config in configs]
    theirs = reference.tetrads_graphs(tmp_path / "data.txt", requests, names=ours[0].nodes)
    assert [reference.agree(our.marks, their) for our, their in zip(ours, theirs, strict=True)] == [True, True]
    assert all(graph.edges() for graph in ours)


def test_the_kernel_tests(tmp_path):
    configs = [{"algorithm": name, "test": test, "alpha": 0.05} for name in BY_TEST for test in ("cci", "kci")]
    configs += [{"algorithm": name, "test": test, "score": "sem-bic"} for name in BY_BOTH for test in ("cci", "kci")]
    assert differences(tmp_path, study(size=4, rows=30, seed=3, density=0.6), configs) == []


def test_a_recipe_repeats_the_graph_in_plain_tetrad(tmp_path):
    frame = study("discrete", size=7)
    frame.to_csv(tmp_path / "data.txt", sep="\t", index=False)
    configs = [
        {"algorithm": "pc-max", "test": "g-square", "alpha": 0.2, "depth": 1, "prevent_cycles": False},
        {"algorithm": "cpc", "test": "cg-lrt", "alpha": 0.1},
        {"algorithm": "fges", "score": "bdeu", "sample_prior": 200, "depth": 1, "faithfulness_assumed": True},
        {"algorithm": "fges", "score": "cg-bic", "penalty_discount": 0.5, "structure_prior": 0.1},
        {"algorithm": "boss", "score": "discrete-bic", "penalty_discount": 0.3},
        {"algorithm": "grasp", "score": "dg-bic", "penalty_discount": 0.5, "num_starts": 3, "seed": 5},
        {"algorithm": "fci", "test": "chi-square", "possible_dsep": False, "stock": True},
    ]
    checked = [Config.from_dict(config) for config in configs]
    assert not any("No equal" in config.tetrad_recipe() for config in checked)
    theirs = reference.tetrads_graphs(tmp_path / "data.txt", list(map(reference.request, checked)))
    assert list(map(reference.agree, graphs(frame, configs), theirs, strict=True)) == [True] * len(configs)


def test_the_script_compares_a_users_file(tmp_path):
    frame = study().rename(columns={"BMI": "body mass"})
    frame.to_csv(tmp_path / "data.csv", sep=";", index=False, quoting=csv.QUOTE_NONNUMERIC)
    chosen = ["--algorithm", "cpc", "--algorithm", "grasp", "--test", "fisher-z", "--score", "sem-bic"]
    run = CliRunner().invoke(compare_with_tetrad.main, [str(tmp_path / "data.csv"), *chosen])
    assert run.output == "2 of 2 stock graphs equal Tetrad's\n2 of 2 default graphs equal Tetrad's\n"
    assert run.exit_code == 0


def test_grasp_settles_ties_as_tetrad_does_on_a_real_file(public_data):
    data = public_data / "sachs" / "sachs.2005.continuous.txt"
    configs = [{"algorithm": "grasp", "score": score} for score in ("sem-bic", "dg-bic")]
    theirs = reference.tetrads_graphs(data, [reference.request(Config.from_dict(config)) for config in configs])
    assert list(map(reference.agree, graphs(data, configs), theirs, strict=True)) == [True, True]
