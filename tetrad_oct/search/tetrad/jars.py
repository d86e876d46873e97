"""A jar of Tetrad as a file: its version, its hash and the classes in it. Nothing here needs a JVM."""

import hashlib
import re
import zipfile
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from tetrad_oct.errors import InputError
from tetrad_oct.search.tetrad.launch import TETRAD_VERSION

_OPTION = "tetrad_jar= (--tetrad-jar)"
_ALGORITHM = "edu.cmu.tetrad.algcomparison.algorithm.Algorithm"
_VERSION_FILES = ("META-INF/maven/io.github.cmu-phil/tetrad-lib/pom.properties", "META-INF/MANIFEST.MF")


@dataclass(frozen=True)
class Jar:
    path: Path
    version: str
    key: str
    """The file's SHA-256, by which saved work knows it."""
    classes: dict[str, str] = field(compare=False, repr=False)
    """Each class of Tetrad's or of the user's own, by its name in lower case."""

    @property
    def flags(self) -> list[str]:
        """The JVM flags that this release needs in place of ours."""
        # Up to 7.6.5, Tetrad computes covariances on half of the processors, and on one it divides by zero.
        return ["-XX:ActiveProcessorCount=2"] * (_numbers(self.version) < [7, 6, 6])

    def spelled(self, name: str) -> str | None:
        """A class as this jar spells it, if it has it. Releases differ in case, as in `LRT` and `Lrt`."""
        return self.classes.get(name.lower())


def is_later(version: str) -> bool:
    """Whether this release came after the one in this package."""
    return _numbers(version) > _numbers(TETRAD_VERSION)


def open_jar(given: Any) -> Jar:
    """Raises `InputError` unless this is the path of a jar that holds Tetrad's wrappers."""
    if not isinstance(given, str | PathLike):
        raise InputError(f"{_OPTION} takes the path of a jar file, not {given!r}.")
    path = Path(given).expanduser().absolute()
    try:
        with zipfile.ZipFile(path) as jar:
            files = jar.namelist()
            stated = b"\n".join(jar.read(name) for name in _VERSION_FILES if name in files).decode(errors="replace")
        key = sha256(path)
    except OSError as error:
        raise InputError(f"{_OPTION} {given} cannot be read: {error.strerror}.") from None
    except zipfile.BadZipFile:
        raise InputError(f"{_OPTION} {given} is not a jar file, so it is not Tetrad.") from None
    names = [name.removesuffix(".class").replace("/", ".") for name in files if name.endswith(".class")]
    if _ALGORITHM not in names:
        raise InputError(f"{_OPTION} {given} is not Tetrad: it lacks the class {_ALGORITHM}.")
    version = re.search(r"^(?:version=|Implementation-Version: )(\S+)", stated, re.MULTILINE)
    return Jar(path, version[1] if version else "of unknown version", key, {name.lower(): name for name in names})


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
