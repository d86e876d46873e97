"""The paragraph that tells a paper's readers how the graph was made. ` [key]` cites one of the references."""

from tetrad_oct.findings.findings import Findings
from tetrad_oct.graphs.drawing.claims import FIRM
from tetrad_oct.report import ranking
from tetrad_oct.report.links import PROBABILITY, Links
from tetrad_oct.report.words import preparation, vocabulary
from tetrad_oct.report.words.marks import assumptions
from tetrad_oct.report.words.phrases import series, subject
from tetrad_oct.report.words.references import Citations
from tetrad_oct.wording import counted

_OCT = (
    "We used out-of-sample causal tuning [oct] with {splits}: on each training set, every configuration learned a "
    "graph and {targets} was predicted from its Markov boundary by {predictor}; the predictions were scored by their "
    "mutual information with the held-out values. "
)
METHODS = {
    "auto": "We used a variant of out-of-sample causal tuning [oct]. Each configuration learned a graph from all "
    "rows, which was scored by the log likelihood of held-out rows in {splits}, less a charge for each {charged}; "
    "{targets} was predicted from its {inputs} by {predictor}. {rule}",
    "oct": _OCT + "Among the configurations that a permutation test could not tell from the best "
    "(p > 0.05), we chose the one with the smallest Markov boundaries.",
    "oct-max": _OCT + "We chose the configuration with the highest mean mutual information.",
    "stars": "We chose among them by the stability of their edges over subsamples, following StARS [stars].",
    "bic": "We chose the one whose graph had the best Bayesian information criterion [bic] on all rows.",
    "aic": "We chose the one whose graph had the best Akaike information criterion on all rows.",
    "cg": "We chose the one whose graph had the best conditional Gaussian score [cg] on all rows.",
    "dg": "We chose the one whose graph had the best degenerate Gaussian score [dg] on all rows.",
}
_KINDS = {
    "dag": "directed acyclic graph",
    "cpdag": "completed partially directed acyclic graph",
    "pag": "partial ancestral graph",
    "cyclic-pag": "cyclic partial ancestral graph",
}
_DEPARTURES = {
    "no-binning": "leaving continuous variables unbinned",
    "standard-units": "standardising continuous variables",
    "stable-skeleton": "making the search for edges independent of the order of the columns",
    "dg-statistic": "correcting the likelihood-ratio statistic",
    "tail-rules": "using its own orientation rules R8 to R10 in place of Tetrad's R5 to R10",
    "structure-prior": "taking the structure prior as the expected number of parents",
    "one-thread": "running BOSS on one thread",
    "dag-to-pag": "using its own conversion to a partial ancestral graph",
    "knowledge": "enforcing the background knowledge",
    "repair": "replacing a graph that broke the rules of its class with a nearby one that kept them",
    "entropy": "approximating entropy as published, with the log cosh function",
    "noise-directions": "directing the open edges by pairwise likelihood ratios, within the equivalence class",
    "mean-score": "correcting the mean of the data sets' scores",
    "skew-rule": "directing edges by the third-cumulant rule",
    "right-skew": "negating left-skewed variables",
    "feedback-check": "keeping a feedback pair only where third moments rejected both single directions",
    "no-propagation": "omitting an orientation rule that does not hold with cycles",
    "ebic-penalty": "using the published penalty of the extended criterion",
    "past-edges": "leaving out the edges between lagged variables",
    "svar-tails": "adding the orientation rules R8 to R10",
    "interventions": "choosing the edges and directions within the search's skeleton by an interventional score",
    "lingam": "using scikit-learn's FastICA",
    **{name: f"using its own implementation of {name.upper()}" for name in ("cci", "mmhc", "m3hc")},
    **dict.fromkeys(("guided", "tolerance", "additive-score", "hidden-causes", "g-square-alpha", "lag-names"), ""),
}
"""Each mend as a paper puts it. The description of the configuration covers those that are empty."""


def methods_paragraph(result: Findings, links: Links) -> tuple[str, list[str]]:
    """The paragraph, and the works that it cites."""
    cite = Citations()
    allowing = "allowing for hidden common causes and " * result.graph.latent
    sentences = [
        f"We learned a causal graph from {preparation.data_size(result)}, "
        f"{allowing}assuming {series(assumptions(result.graph))}.",
        *preparation.steps(result),
        *preparation.knowledge_sentences(preparation.knowledge(result)),
        *_tuning(result, cite),
        *_winner(result, links, cite),
        *_evidence(result, links),
        *_check(result),
        _software(result, cite),
    ]
    return " ".join(sentences), cite.references


def _is_format_1(result: Findings) -> bool:
    """Whether the first release made the result. Its default rule and its check were different."""
    return result.settings["data_options"] is None


def _tuning(result: Findings, cite: Citations) -> list[str]:
    tried = result.table[result.table["status"] != "skipped"]
    algorithms = series(vocabulary.algorithm_name(name, cite) for name in sorted(set(tried["algorithm"])))
    sentences = [f"We ran {algorithms}."]
    if len(tried) > 1:
        sentences = [
            f"We compared {len(tried):,} configurations of {algorithms}.",
            cite(METHODS[result.method]).format(**_details(result, cite)),
        ]
    endings = {
        ("failed", "timeout"): ("failed or ran out of time",) * 2,
        ("illegal",): ("gave a graph that broke the rules of its class",) * 2,
        ("dropped",): ("was dropped early for trailing the best", "were dropped early for trailing the best"),
        ("skipped",): ("was left untried for lack of time", "were left untried for lack of time"),
    }
    counts = {verbs: ranking.count(result, *statuses) for statuses, verbs in endings.items()}
    if ended := series(subject(count, "configuration", *verbs) for verbs, count in counts.items() if count):
        sentences.append(f"In all, {ended}.")
    return sentences


def _details(result: Findings, cite: Citations) -> dict[str, str]:
    settings, is_old = result.settings, _is_format_1(result)
    predictor, targets, folds = settings["predictor"], settings["targets"], settings["folds"]
    if predictor == "built-in":
        is_forest = result.method.startswith("oct")
        predictor = cite("a random forest [forest]") if is_forest else "the best of several regression models"
    is_mag = result.graph.latent and not is_old and not targets
    inputs = "parents and any variables confounded with it, in one graph of the class," if is_mag else "parents"
    return {
        "splits": f"{folds} splits made by {settings['splitter']}"
        if settings["splitter"]
        else f"{folds}-fold cross-validation",
        "targets": f"{'each of ' * (len(targets) > 1)}{series(targets, 10)}" if targets else "each variable",
        "inputs": "Markov boundary" if targets else inputs,
        "predictor": " ".join(predictor.split()),
        "charged": ("predictor" if targets else "edge") + " and each asserted cause" * (result.graph.latent > is_old),
        "rule": "We chose the graph with the highest score."
        if is_old
        else "We preferred the simplest of the leading graphs within one standard error of the best score.",
    }


def _winner(result: Findings, links: Links, cite: Citations) -> list[str]:
    config, sentences = result.best_config, []
    if ranking.is_cautious(result):
        sentences.append(
            "As none of the regression models described the data well, so that false edges could improve prediction, "
            "that graph gave way to one from a more cautious search."
        )
    sentences += [f"The final graph came from {vocabulary.described(config, cite)}.", *vocabulary.switches(config)]
    if result.settings["stock"]:
        sentences.append("Tetrad's algorithms ran unmodified.")
    if departures := series(filter(None, map(_DEPARTURES.get, result.mends))):
        sentences.append(f"In this search, tetrad-oct departed from Tetrad by {departures}.")
    sentences += [text for label, text in result.mends.items() if label not in _DEPARTURES]
    edges = len(result.graph.edges())
    present = f", of which {len(links.edges):,} reached the present time step" * (len(links.edges) < edges)
    kind = _KINDS.get(result.graph.kind, "graph")
    return [*sentences, f"The result was a {kind} with {counted(edges, 'edge')}{present}."]


def _evidence(result: Findings, links: Links) -> list[str]:
    if not links.edges:
        return []
    sentences = []
    if links.measure == PROBABILITY:
        sentences.append(
            "The probability of each edge and direction came from tetrad-oct's calibrated logistic function of "
            "held-out likelihoods and of the agreement of several models over half-samples."
        )
    if resamples := result.settings["resamples"]:
        sentences.append(
            f"We repeated the final search on {counted(resamples, 'bootstrap resample')}, with its settings held fixed."
        )
    if links.measure:
        sentences.append(
            f"Taking a {links.measure} of at least {FIRM} as firm, we found {counted(len(links.firm), 'firm edge')}, "
            f"{len(links.directed) or 'none'} with a firm direction."
        )
    if any(link.size for link in links.edges):
        sentences.append(
            "An edge's strength is the standard deviation of the cause's term in an additive model of the "
            "standardised effect, given its other direct causes."
        )
    return sentences


def _check(result: Findings) -> list[str]:
    if not (check := result.markov_check) or not check.tests:
        return []
    verdict = f"The graph {'passed' if check.passed else 'failed'} tetrad-oct's check of the independencies it implies"
    if _is_format_1(result):
        return [f"{verdict}, which applied Simes's rule to {counted(check.tests, 'test')} among at most 15 variables."]
    return [
        f"{verdict}: of {counted(check.tests, 'pair')} of variables that it separates, {check.rejected or 'none'} "
        "showed a substantial dependence on held-out rows."
    ]


def _software(result: Findings, cite: Citations) -> str:
    versions = result.versions
    jar = f", from a jar file with the SHA-256 hash {versions['tetrad_jar']}," if "tetrad_jar" in versions else ""
    return (
        f"The analysis used tetrad-oct {versions['tetrad-oct']} and Tetrad {versions['tetrad']}{cite(' [tetrad]')}"
        f"{jar} on Python {versions['python']} and Java {versions['java']}, "
        f"with the random seed {result.settings['random_state']}."
    )
