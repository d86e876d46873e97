"""The versions of what a run depends on."""

import platform

import numpy as np

from tetrad_oct import __version__
from tetrad_oct.search.tetrad.jars import Jar
from tetrad_oct.search.tetrad.launch import JAVA_VERSION, TETRAD_VERSION


def versions(jar: Jar | None = None) -> dict[str, str]:
    """With a user's jar, Tetrad's version is that jar's, and "tetrad_jar" is its SHA-256."""
    return {
        "tetrad-oct": __version__,
        "tetrad": jar.version if jar else TETRAD_VERSION,
        **({"tetrad_jar": jar.key} if jar else {}),
        "java": JAVA_VERSION,
        "python": platform.python_version(),
        "numpy": np.__version__,
    }
