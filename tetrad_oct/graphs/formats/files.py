"""Reading and writing graph files, in the format that the suffix names."""

from collections.abc import Callable, Collection
from importlib import import_module
from os import PathLike
from pathlib import Path
from types import ModuleType

from tetrad_oct.errors import InputError
from tetrad_oct.files.saving import save
from tetrad_oct.graphs.structure import Description, Structure

_MODULES = {
    ".txt": "tetrad_text",
    ".json": "json_graph",
    ".graphml": "graphml",
    ".dot": "dot",
    ".gv": "dot",
    ".dagitty": "dagitty",
    ".csv": "edge_table",
}
PICTURES = (".svg", ".png", ".pdf")
WRITABLE = (*_MODULES, *PICTURES)


def read[T](path: str | PathLike[str], build: Callable[[Description], T]) -> T:
    """What `build` makes of the graph in a file. Any error, its own included, names the file."""
    module = _module(suffix_of(path, _MODULES))
    try:
        return build(module.loads(Path(path).expanduser().read_bytes().decode("utf-8-sig")))
    except OSError as error:
        problem = f"{error.strerror}."
    except UnicodeDecodeError:
        problem = "It is not UTF-8 text. Save it in that encoding."
    except InputError as error:
        problem = str(error)
    raise InputError(f"Cannot read a graph from {path}. {problem}")


def write(graph: Structure, path: str | PathLike[str]) -> None:
    """Write a graph in any format but a picture."""
    save(_module(suffix_of(path, _MODULES)).dumps(graph).encode(), path)


def suffix_of(path: str | PathLike[str], allowed: Collection[str]) -> str:
    """The path's suffix, which must be among the `allowed` ones."""
    suffix = Path(path).suffix.lower()
    if suffix not in allowed:
        raise InputError(f"The name {str(path)!r} gives no graph format. End it with one of {' '.join(allowed)}.")
    return suffix


def _module(suffix: str) -> ModuleType:
    # On demand, so that a text file does not wait for networkx or Graphviz.
    return import_module(f"{__package__}.{_MODULES[suffix]}")
