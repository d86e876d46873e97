"""Tetrad's wrappers that have no row here, so that a user who names one learns how to run it."""

import re

from tetrad_oct.errors import InputError
from tetrad_oct.search.catalogue.entries import WRAPPERS

_IN_OUR_JAR = {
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
}
_IN_LATER_JARS = {
    "algorithm.oracle.cpdag": "Cam Cdnod Gin IsFges Pcmci TwoStep",
    "algorithm.oracle.pag": "DmFcit DmPc FciCyclicPw Fcit FgesFci IsGfci LvHeuristic",
    "independence": "BasisFunctionLrt Rcit",
    "score": "RankBicScore",
}
_PACKAGES = {"algorithm": "algorithm", "test": "independence", "score": "score"}


def classes(later: bool) -> list[str]:
    """The full names of those in our own jar, or of those that only later releases have."""
    table = _IN_LATER_JARS if later else _IN_OUR_JAR
    return [f"{WRAPPERS}{package}.{name}" for package, names in table.items() for name in names.split()]


def lacking(role: str, name: str) -> InputError | None:
    """The error for the name of an algorithm, test or score that Tetrad has and we do not; None for any other."""
    for later in (False, True):
        for full in classes(later):
            if full.startswith(WRAPPERS + _PACKAGES[role]) and _plain(full.rpartition(".")[2]) == _plain(name):
                where = "Later releases of Tetrad have" if later else "Tetrad has"
                jar = ", and pass the jar of Tetrad 7.6.10 as tetrad_jar= (--tetrad-jar)" * later
                return InputError(
                    f"{where} the {role} {name!r}, but tetrad-oct does not offer it by name. "
                    f"To run it as it ships, name its class, {full}{jar}."
                )
    return None


def _plain(name: str) -> str:
    return re.sub("^ica|(bound)?(scores?|test)?$", "", re.sub("[^a-z0-9]", "", name.lower()))
