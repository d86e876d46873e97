"""The departures from Tetrad that a result can name. They describe behaviour, and never drive it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mend:
    text: str
    repeatable: bool = False
    """Whether plain Tetrad does the same once its parameters and data are set as the recipe says."""
    setting: str | None = None
    """If given, the mend is made only where this setting is not at its default."""
    data_type: str | None = None
    """If given, the mend is made only on data of this type."""


MENDS = {
    "g-square-alpha": Mend(
        "Alpha was passed under the key that Tetrad's G-square reads; it ignores the usual one.", repeatable=True
    ),
    "no-binning": Mend(
        "The conditional Gaussian likelihood ran without binning the continuous columns.", True, data_type="mixed"
    ),
    "standard-units": Mend(
        "Continuous columns were standardised; Tetrad's KCI and CG likelihood depend on their units.", repeatable=True
    ),
    "stable-skeleton": Mend("The adjacency phase froze each node's neighbours for a whole depth; Tetrad's does not."),
    "dg-statistic": Mend("The DG test used the likelihood ratio of Tetrad's DG score; Tetrad's own test doubles it."),
    "tail-rules": Mend("Tetrad ran without its PAG repair and its faulty rules R5 to R10; sound R8 to R10 followed."),
    "structure-prior": Mend(
        "The structure prior meant the expected number of parents, which it does not in Tetrad.",
        setting="structure_prior",
    ),
    "one-thread": Mend(
        "BOSS ran on one thread, so its restarts began from other orders than on Tetrad's four.", setting="num_starts"
    ),
    "guided": Mend(
        "Tetrad's BOSS started from the order that tetrad-oct's search proposed, chose among likely parents, and "
        "called a compiled copy of its score.",
        setting="guided",
    ),
    "tolerance": Mend(
        "The search could join only the pairs that several models found by more than misfit can explain. Without "
        "hidden causes, its score also favoured each pair's likelier direction.",
        setting="tolerance",
    ),
    "hidden-causes": Mend("From guided BOSS's DAG, tetrad-oct's local search over MAGs looked for hidden causes."),
    "dag-to-pag": Mend("The DAG became a PAG by tetrad-oct's conversion; Tetrad's can add false tails."),
    "knowledge": Mend("The graph was made to obey the knowledge, which Tetrad does not ensure."),
    "repair": Mend("The search's graph was not legal, and a nearby legal one replaced it."),
    "lingam": Mend("ICA-LiNGAM ran on scikit-learn's FastICA; Tetrad's fails on uniform noise."),
    "entropy": Mend("DirectLiNGAM's order was tetrad-oct's; Tetrad's entropy is blind to symmetric noise."),
    "noise-directions": Mend(
        "BOSS's open edges were directed within its class by the entropy of the noise; Tetrad's rule reverses them "
        "under a negative coefficient or skew."
    ),
    "mean-score": Mend("FGES ran on the mean of the contexts' scores; Tetrad's IMaGES keeps only the undefined ones."),
    "skew-rule": Mend(
        "FASK directed edges by Tetrad's rule Skew; its default reverses those with a negative coefficient.", True
    ),
    "right-skew": Mend("Columns that skew to the left were negated; Tetrad's FASK finds false feedback among them."),
    "feedback-check": Mend("A feedback pair became one arrow where that leaves noise independent of the cause."),
    "no-propagation": Mend(
        "CCD ran without Tetrad's added rule R1, which puts false arrowheads on cycles.", repeatable=True
    ),
    "ebic-penalty": Mend("EBIC had its published penalty; Tetrad multiplies it by the number of parents."),
    "lag-names": Mend("The columns were renamed for the search, as Tetrad can match a variable with another's lags."),
    "past-edges": Mend("Edges between lagged columns were left out, as their common causes lie before the table."),
    "svar-tails": Mend("The orientation rules R8 to R10 followed Tetrad's search, which stops at R4."),
    "interventions": Mend(
        "Within the search's skeleton, tetrad-oct chose the DAG again, by a score that leaves out the cells that "
        "experiments set."
    ),
    "cci": Mend("The CCI test was tetrad-oct's; Tetrad's rejects most true nulls."),
    "additive-score": Mend("The search ran on tetrad-oct's additive score, which Tetrad lacks."),
    "mmhc": Mend("MMHC was tetrad-oct's, on Tetrad's G-square and BDeu; Tetrad's orients no edge."),
    "m3hc": Mend("M3HC was tetrad-oct's, on Tetrad's Fisher-Z; Tetrad has none."),
}


def described(labels: list[str]) -> dict[str, str]:
    """Each of these mends with its sentence."""
    return {label: MENDS[label].text for label in labels}
