"""Plain words for the parts of a configuration. ` [key]` cites one of the references."""

from collections.abc import Callable, Iterable

from tetrad_oct.report.words.phrases import series
from tetrad_oct.report.words.references import uncited
from tetrad_oct.search.catalogue.settings import SETTINGS
from tetrad_oct.search.configs.config import Config

_HIDDEN = ", allowing for hidden causes"
ALGORITHMS = {
    "pc": ("PC [pc]", "removes edges by tests of independence"),
    "cpc": ("conservative PC [cpc]", "is PC that directs edges only where its tests agree"),
    "pc-stable": ("PC-stable [stable]", "is PC with edges that do not depend on the order of the columns"),
    "cpc-stable": ("conservative PC-stable [stable]", "is PC-stable that directs edges only where its tests agree"),
    "pc-max": ("PC-Max [pc-max]", "is PC that directs edges by the test with the largest p-value"),
    "fges": ("FGES [fges]", "adds and then removes edges while a score improves"),
    "fges-mb": ("FGES-MB [fges]", "is FGES around chosen variables only"),
    "images": ("IMaGES [images]", "finds one graph for several data sets by their mean score"),
    "boss": ("BOSS [boss]", "seeks the order of the variables whose graph scores best"),
    "grasp": ("GRaSP [grasp]", "rearranges the order of the variables while a score improves"),
    "sp": ("the sparsest permutation algorithm [sp]", "tries every order of the variables"),
    "lingam": ("LiNGAM [lingam]", "directs linear relations by the shape of their noise"),
    "direct-lingam": ("DirectLiNGAM [direct-lingam]", "orders the variables one by one, by the shape of their noise"),
    "boss-lingam": ("BOSS [boss] with non-Gaussian orientation [pc-lingam]", "directs open edges by their noise"),
    "fask": ("FASK [fask]", "directs edges by the skewness of the variables"),
    "dagma": ("DAGMA [dagma]", "fits all linear relations at once, with a penalty on cycles"),
    "mmhc": ("MMHC [mmhc]", "finds possible edges by tests, and chooses among them by a score"),
    "ccd": ("CCD [ccd]", "removes edges by tests of independence, allowing for feedback"),
    "fci": ("FCI [pc]", f"removes edges by tests of independence{_HIDDEN}"),
    "cfci": ("FCI [pc] with conservative orientation [cpc]", f"directs edges only where its tests agree{_HIDDEN}"),
    "fci-max": ("FCI-Max [fci-max]", f"directs edges by the test with the largest p-value{_HIDDEN}"),
    "rfci": ("RFCI [rfci]", f"runs fewer tests than FCI{_HIDDEN}"),
    "gfci": ("GFCI [gfci]", f"corrects FGES's graph by tests{_HIDDEN}"),
    "bfci": ("BOSS-FCI [boss-fci]", f"corrects BOSS's graph by tests{_HIDDEN}"),
    "grasp-fci": ("GRaSP-FCI [boss-fci]", f"corrects GRaSP's graph by tests{_HIDDEN}"),
    "lv-lite": ("LV-Lite [boss-fci]", f"corrects BOSS's graph by scores and a few tests{_HIDDEN}"),
    "svar-fci": ("SVAR-FCI [svar]", f"is FCI for time series{_HIDDEN}"),
    "svar-gfci": ("SVAR-GFCI [svar]", f"is GFCI for time series{_HIDDEN}"),
    "m3hc": ("M3HC [m3hc]", f"finds possible edges by tests, and chooses among them by a score{_HIDDEN}"),
    "boss-pag": (
        "BOSS [boss] read as a partial ancestral graph",
        "keeps only those directions of BOSS's graph that would hold with hidden causes too",
    ),
    "boss-mag": (
        "BOSS [boss] followed by tetrad-oct's local search for hidden causes",
        "puts a hidden cause in the place of an arrow wherever that scores better",
    ),
    "full": ("the complete graph", "joins every pair, as a baseline"),
    "empty": ("the empty graph", "joins no pair, as a baseline"),
    "given": ("a graph specified in advance", "competes with the searches"),
}
"""Each algorithm's name in a paper, and what it does."""
STATISTICS = {
    "fisher-z": "Fisher's z test of partial correlation",
    "cci": "the conditional correlation test of nonlinear dependence",
    "kci": "the kernel test of conditional independence",
    "chi-square": "the chi-square test",
    "g-square": "the G-square test",
    "cg-lrt": "the conditional Gaussian likelihood-ratio test [cg]",
    "dg-lrt": "the degenerate Gaussian likelihood-ratio test [dg]",
    "sem-bic": "the Bayesian information criterion [bic] for linear Gaussian models",
    "ebic": "the extended Bayesian information criterion [ebic]",
    "poisson-prior": "Tetrad's linear score with a Poisson prior on the number of direct causes",
    "bdeu": "the Bayesian Dirichlet (BDeu) score for categories",
    "discrete-bic": "the Bayesian information criterion [bic] for categories",
    "cg-bic": "the conditional Gaussian score for mixed data [cg]",
    "dg-bic": "the degenerate Gaussian score for mixed data [dg]",
    "basis-function-bic": "Tetrad's basis-function score for nonlinear relations",
    "additive-bic": "tetrad-oct's score for additive nonlinear models",
}
_SWITCHES = {
    "ranks": "Continuous variables entered the search as the normal scores of their ranks.",
    "guided": "Tetrad's BOSS started from an order of the variables proposed by tetrad-oct's own search.",
    "tolerance": "It could join only those pairs whose dependence several different models agreed on.",
}
_PLAINER = {
    "ranks": "Each number is replaced by the normal score of its rank, which tames skew and outliers.",
    "guided": "tetrad-oct's own search proposes an order of the variables, and Tetrad's BOSS finishes from it.",
    "tolerance": "A cautious search, which joins only the pairs that several models agree on.",
    "penalty_discount": "The weight of the score's charge for complexity; higher gives fewer edges.",
    "repair": "A graph that breaks the rules of its kind is replaced by a nearby one that keeps them.",
}
"""For the settings whose help is written for those who know Tetrad."""


def algorithm_name(algorithm: str, cite: Callable[[str], str]) -> str:
    """An algorithm as a paper names it. One that we do not know, such as a Java class, keeps its own name."""
    return cite(ALGORITHMS[algorithm][0]) if algorithm in ALGORITHMS else algorithm


def described(config: Config, cite: Callable[[str], str] = uncited) -> str:
    """A configuration in words, such as `FGES, using the ... score, with penalty discount 2`."""
    entries = config.to_dict()
    named = [entries.pop(role) for role in ("test", "score") if role in entries]
    statistics = series(cite(STATISTICS[name]) if name in STATISTICS else name for name in named)
    settings = series(
        f"{key.replace('_', ' ')} {format(value, 'g') if isinstance(value, float) else _spelled(value)}"
        for key, value in entries.items()
        if key not in ("algorithm", "graph", "name", "kind", "latent", "stock", "seed", "repair", "ranks", "guided")
    )
    parts = (
        algorithm_name(config.algorithm, uncited),
        statistics and f"using {statistics}",
        settings and f"with {settings}",
    )
    return ", ".join(filter(None, parts))


def _spelled(value: object) -> str:
    if isinstance(value, list):
        return series(value)
    return value if isinstance(value, str) else str(value).lower()


def switches(config: Config) -> list[str]:
    """A sentence for each setting of a configuration that needs more than its value."""
    return [sentence for key, sentence in _SWITCHES.items() if config.to_dict().get(key)]


def glossary(labels: Iterable[str]) -> dict[str, str]:
    """The meaning of each word in these labels of configurations."""
    words = {word.partition("=")[0] for label in labels for word in label.split()}
    meanings = {key: f"{uncited(name)} {action}." for key, (name, action) in ALGORITHMS.items()}
    meanings |= {key: f"{uncited(name)}." for key, name in STATISTICS.items()}
    meanings |= {key: _PLAINER.get(key, setting.help) for key, setting in SETTINGS.items()}
    return {word: _capitalised(meaning) for word, meaning in meanings.items() if word in words}


def _capitalised(text: str) -> str:
    return text if text.startswith("tetrad-oct") else text[0].upper() + text[1:]
