"""This process's JVM, started on first use. Only workers start one, as it can never stop or fork."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import jpype
import numpy as np

from tetrad_oct.errors import SearchError
from tetrad_oct.search.tetrad import launch
from tetrad_oct.search.tetrad.jars import Jar, sha256


def java(class_name: str, jar: Jar | None = None) -> Any:
    """A Java class by its full name. Given a user's jar, Tetrad's classes and our own are bound to that one."""
    if not jpype.isJVMStarted():
        jpype.startJVM(
            *launch.FLAGS,
            *os.environ.get(launch.FLAGS_VARIABLE, "").split(),
            f"-XX:ErrorFile={tempfile.gettempdir()}/tetrad-oct-crash-%p.log",
            "--enable-native-access=ALL-UNNAMED",
            jvmpath=str(launch.jvm_library()),
            classpath=launch.CLASSPATH,
            interrupt=False,
        )
    return jpype.JClass(class_name) if jar is None else jpype.JClass(_loader(jar).loadClass(class_name))


@cache
def _loader(jar: Jar) -> Any:
    """A class loader that cannot see our own Tetrad, so that one JVM serves both."""
    if not jar.path.is_file() or sha256(jar.path) != jar.key:
        # Not a SearchError, which a run folder would keep as the answer for this jar.
        raise OSError(f"{jar.path} is missing on this worker, or is not the file that the run began with")
    files = [java("java.io.File")(path).toURI().toURL() for path in (launch.CLASSPATH[0], str(jar.path))]
    return java("java.net.URLClassLoader")(files, java("java.lang.ClassLoader").getPlatformClassLoader())


def java_ints(numbers: Any) -> Any:
    return jpype.JInt[:](np.asarray(numbers, dtype=np.int32).ravel())


def get_field(owner: Any, name: str) -> Any:
    """A private field of a Java object, or a static one of a class."""
    return _field(owner, name).get(None if isinstance(owner, jpype.JClass) else owner)


def _field(owner: Any, name: str) -> Any:
    field = (owner.class_ if isinstance(owner, jpype.JClass) else owner.getClass()).getDeclaredField(name)
    field.setAccessible(True)
    return field


@contextmanager
def java_errors() -> Iterator[None]:
    """Turns a Java exception into a SearchError that names its root cause."""
    try:
        yield
    except jpype.JException as error:
        cause = error
        while cause.getCause() is not None:
            cause = cause.getCause()
        message = f"{cause.getClass().getSimpleName()}: {cause.getMessage()}"
        failure = SearchError(f"Tetrad stopped with {message}")
        failure.add_note(str(error.stacktrace()))
        raise failure from None
