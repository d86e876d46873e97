"""What a jar's wrappers say about themselves. Call `describe` in a worker: it starts a JVM."""

from dataclasses import dataclass
from typing import Any

from tetrad_oct.search.catalogue.by_class import SKELETON, is_pairwise
from tetrad_oct.search.catalogue.entries import WRAPPERS
from tetrad_oct.search.tetrad.jars import Jar

_ROLES = {
    "algorithm": f"{WRAPPERS}algorithm.Algorithm",
    "test": f"{WRAPPERS}independence.IndependenceWrapper",
    "score": f"{WRAPPERS}score.ScoreWrapper",
}


@dataclass(frozen=True)
class Wrapper:
    role: str | None
    """One of "algorithm", "test" and "score"; None for any other class, and for one that we cannot build."""
    takes: tuple[str, ...] = ()
    """Which of a test and a score it is built from."""
    keys: tuple[str, ...] = ()
    """The parameters that it lists as its own."""
    takes_knowledge: bool = False
    allows_latents: bool = False


def describe(jar: Jar | None, name: str) -> Wrapper:
    """A class of the user's jar, or of ours."""
    from tetrad_oct.search.tetrad.jvm import java, java_errors

    with java_errors():
        roles = {role: java(interface, jar).class_ for role, interface in _ROLES.items()}
        found = java(name, jar).class_

        def role_of(class_: Any) -> str | None:
            return next((role for role, interface in roles.items() if interface.isAssignableFrom(class_)), None)

        ways = [tuple(map(role_of, each.getParameterTypes())) for each in found.getConstructors()]
        ways = [way for way in ways if {*way} <= {"test", "score"} and len({*way}) == len(way)]
        ways = [("test",)] if is_pairwise(name) else ways
        if not ways or not role_of(found) or java("java.lang.reflect.Modifier").isAbstract(found.getModifiers()):
            return Wrapper(None)
        takes = tuple(role for role in ("test", "score") if role in max(ways, key=len))
        usual = {"test": "independence.FisherZ", "score": "score.SemBicScore"}
        parts = [java(WRAPPERS + usual[str(role)], jar)() for role in max(ways, key=len)]
        parts = [java(SKELETON, jar)(*parts)] if is_pairwise(name) else parts
        return Wrapper(
            role_of(found),
            takes,
            tuple(map(str, java(name, jar)(*parts).getParameters())),
            any(method.getName() == "setKnowledge" for method in found.getMethods()),
            any("allow_latent_common_causes" in str(each.toString()) for each in found.getAnnotations()),
        )


def parameter_keys(jar: Jar | None) -> list[str]:
    """Every parameter that the jar's manual describes. This also shows whether our adapter can run on the jar."""
    from tetrad_oct.search.tetrad.jvm import java, java_errors

    with java_errors():
        java("tetradoct.StockSample", jar)(["x"], [[0.0]], [0])
        return list(map(str, java("edu.cmu.tetrad.util.ParamDescriptions", jar).getInstance().getNames()))
