"""Tetrad's wrappers that have no row here, so that a user who names one learns how to run it."""

import re

from tetrad_oct.errors import InputError
from tetrad_oct.search.catalogue.entries import WRAPPERS

_OURS, _NEWEST, _UNRELEASED = "", "the jar of Tetrad 7.6.10", "py-tetrad's jar"
_BY_JAR = {
    _OURS: {
        "algorithm.oracle.cpdag": "Cstar Fas PcMb Pcd RestrictedBoss",
        "algorithm.oracle.pag": "BossDumb PagSampleRfci RfciBsc SpFci",
        "algorithm.continuous.dag": "FaskOrig IcaLingD",
        "algorithm.multi": "FasLofs FaskVote FciIod ImagesBoss",
        "algorithm.pairwise": "Eb FaskPw R1 R2 R3 Rskew RskewE Skew SkewE Tanh",
        "algorithm.cluster": "Bpc Fofc Ftfc",
        "algorithm.mixed": "Mgm",
        "algorithm.other": "FactorAnalysis Glasso",
        "independence": "BasisFunctionBicTest BdeuTest DiscreteBicTest Mvplrt ProbabilisticTest SemBicTest",
        "score": "GicScores MagDgBicScore MVPBicScore ZhangShenBoundScore",
    },
    _NEWEST: {
        "algorithm.oracle.cpdag": "Cam Cdnod CdnodPag Gin IsFges Pcmci TwoStep",
        "algorithm.oracle.pag": "DmFcit DmPc FciCyclicPw Fcit FgesFci IsGfci LvHeuristic PagSamplingRfci",
        "algorithm.other": "MimbuildBollen MimbuildPca",
        "independence": "BasisFunctionLrt DgBicTest PoissonBicTest Rcit",
        "score": "RankBicScore",
    },
    _UNRELEASED: {"independence": "FfCi", "score": "FfMl TRffBicScore"},
}
_CANNOT_RUN = {
    "Cstar": "its main result is a table of effects, not a graph",
    "FasLofs": "it is built from more than a test and a score",
    **dict.fromkeys(
        ["Bpc", "Fofc", "Ftfc", "FactorAnalysis", "Gin", "DmFcit", "DmPc", "MimbuildBollen", "MimbuildPca"],
        "its graph has hidden variables as nodes of their own",
    ),
}
_PACKAGES = {"algorithm": "algorithm", "test": "independence", "score": "score"}
_SPELLED_OUT = {"mixedvariablepolynomial": "mvp", "mimbuild": "mimbuildpca"}


def classes(later: bool) -> list[str]:
    """The full names of those in our own jar, or of those that only later releases have."""
    return [name for jar in _BY_JAR if (jar != _OURS) == later for name in _classes_in(jar)]


def lacking(role: str, name: str) -> InputError | None:
    """The error for the name of an algorithm, test or score that Tetrad has and we do not; None for any other."""
    wanted = _SPELLED_OUT.get(_plain(name), _plain(name))
    for jar in _BY_JAR:
        for full in _classes_in(jar):
            short = full.rpartition(".")[2]
            if not full.startswith(WRAPPERS + _PACKAGES[role]) or _plain(short) != wanted:
                continue
            fact = f"{'Later releases of Tetrad have' if jar else 'Tetrad has'} the {role} {name!r}, but tetrad-oct"
            if short in _CANNOT_RUN:
                return InputError(f"{fact} cannot run it: {_CANNOT_RUN[short]}.")
            option = jar and f", and pass {jar} as tetrad_jar= (--tetrad-jar)"
            return InputError(
                f"{fact} does not offer it by name. To run it as it ships, name its class, {full}{option}."
            )
    return None


def _classes_in(jar: str) -> list[str]:
    return [f"{WRAPPERS}{package}.{name}" for package, names in _BY_JAR[jar].items() for name in names.split()]


def _plain(name: str) -> str:
    return re.sub("^ica|(?<=.)(bound|bic)?(scores?|test)?$", "", re.sub("[^a-z0-9]", "", name.lower()))
