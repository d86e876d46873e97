"""Numba's cache of compiled code. Importing Numba takes a second, so only workers do."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

# Compiled functions are handed their working arrays, so reference counting would be pure overhead.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


def compiled[F: Callable[..., Any]](function: F) -> F:
    """The function compiled on its first call."""
    from numba import njit

    return _cached(function, lambda cache: njit(cache=cache, **OPTIONS)(function))


def inlined[F: Callable[..., Any]](function: F) -> F:
    """A small function that compiled ones hold a copy of, as a call would cost more than its work."""
    from numba import njit

    return njit(inline="always", **OPTIONS)(function)


def compiled_for_c(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compiles a function at once, to be called through its `address`."""
    from numba import cfunc

    return lambda function: _cached(function, lambda cache: cfunc(signature, cache=cache)(function))


def _cached(function: Callable[..., Any], build: Callable[[bool], Any]) -> Any:
    # Numba notices a change to the function's own file only. Its cache goes by this name, which covers the callees too.
    sources = sorted(Path(function.__code__.co_filename).parent.glob("*.py"))
    function.__qualname__ += (
        f"_{zlib.crc32(b''.join(text for path in sources if b'@compiled' in (text := path.read_bytes()))):x}"
    )
    try:
        return build(True)
    except RuntimeError:  # Neither the package's folder nor the user's cache is writable.
        return build(False)


def is_first_use() -> bool:
    """True once for each installation."""
    installed = Path(__file__).stat()
    marker = platformdirs.user_cache_path("tetrad-oct") / f"compiled-{installed.st_ino}-{installed.st_mtime_ns}"
    with suppress(OSError):
        if marker.exists():
            return False
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
    return True
