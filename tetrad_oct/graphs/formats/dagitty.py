"""The model code of dagitty, in which `@` is a circle mark."""

import re
from collections import deque
from itertools import product

from tetrad_oct.errors import InputError
from tetrad_oct.graphs.formats.attributes import KIND, attributes, describe, feedback_attribute, kind_attribute
from tetrad_oct.graphs.formats.spelling import spell, unspell
from tetrad_oct.graphs.structure import Description, Structure

_OPERATORS = {
    "-->": "->",
    "<--": "<-",
    "---": "--",
    "<->": "<->",
    "o->": "@->",
    "<-o": "<-@",
    "o-o": "@-@",
    "--o": "--@",
    "o--": "@--",
}
_MARKS = {operator: mark for mark, operator in _OPERATORS.items()}
_NAME = r'"(?:\\"|[^"])*"|[\w.]+'
_TOKEN = re.compile("|".join([_NAME, *sorted(_MARKS, key=len, reverse=True), r"[^\s;,]"]))
_SIGNS = ("-", "+")
_HEADER = re.compile(r"\s*(?:strict\s+)?(dag|pdag|mag|pag|digraph|graph)\b\s*(?:[\w.]+|\"[^\"]*\")?\s*(?=\{)", re.I)
_HEADERS = {
    "dag": "dag",
    "admg": "dag",
    "cpdag": "pdag",
    "mag": "mag",
    "pag": "pag",
    "cyclic": "dag",
    "cyclic-pag": "pag",
}
# Under any other header the marks decide the kind, and <-> is a hidden cause that the author drew.
_CLASSES = ("mag", "pag")


def dumps(graph: Structure) -> str:
    """The graph as dagitty's model code."""
    if "graph" in graph.nodes:
        raise InputError("dagitty keeps the name 'graph' for itself. Rename that variable, or write .dot.")
    header = _HEADERS[graph.kind]
    options = {key: value for key, value in attributes(graph).items() if key == "integer_names"}
    if graph.kind not in _CLASSES:
        options |= kind_attribute(graph, drawn=True) if header != "pag" else {KIND: graph.kind}
    ids = {name: '"' + spell(name, r'"\\') + '"' if name != "" else '""' for name in graph.nodes}
    roles = {"latent": set(graph.unmeasured), "selected": set(graph.selected)}
    lines = [f'{key}="{value}"' for key, value in options.items()]
    for name, text in ids.items():
        flags = ",".join(role for role, names in roles.items() if name in names)
        lines.append(f"{text} [{flags}]" if flags else text)
    lines += [f"{ids[a]} {_OPERATORS[mark]} {ids[b]}" for a, mark, b in graph.edges()]
    return "\n".join([f"{header} {{", *lines, "}\n"])


def loads(text: str) -> Description:
    """The graph that dagitty's model code describes."""
    header = _HEADER.match(text)
    if not header and not looks_like_dagitty(text):
        raise InputError("A dagitty model starts with dag, pdag, mag or pag, as in 'dag { X -> Y }'.")
    try:
        # Like dagitty, take statements without a header for a DAG's.
        return _Parser(text[header.end() :] if header else f"{{{text}}}").graph(header[1].lower() if header else "dag")
    except IndexError, RecursionError:
        raise InputError("The dagitty model ends before its closing brace.") from None


def looks_like_dagitty(text: str) -> bool:
    """Whether the text has a dagitty model's header, or is bare statements with dagitty's arrows."""
    if header := _HEADER.match(text):
        # DOT has the other two headers as well, and its arrow shapes would be lost.
        return header[1].lower() not in ("graph", "digraph")
    return "->" in text and "-->" not in text and not re.match(r"\s*\w+\s*\{", text)


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = deque(_TOKEN.findall(text))
        self.edges: list[tuple[str, str, str]] = []
        self.unmeasured: list[str] = []
        self.selected: list[str] = []
        self.options: dict[str, str] = {}

    def graph(self, header: str) -> Description:
        nodes = self._group()
        if self.tokens:
            raise InputError(f"{self.tokens[0]!r} follows the end of the dagitty model.")
        implied = {KIND: header} if header in _CLASSES else feedback_attribute(self.edges)
        return describe(nodes, self.edges, implied | self.options, self.unmeasured, self.selected)._replace(drawn=True)

    def _group(self) -> list[str]:
        """The nodes of one name, or of the statements between a pair of braces."""
        if not self._take("{"):
            return [self._name()]
        nodes: list[str] = []
        while not self._take("}"):
            nodes += self._statement()
        return list(dict.fromkeys(nodes))

    def _statement(self) -> list[str]:
        left = self._group()
        if self._take("="):
            self.options["".join(left)] = self._value()
            return []
        nodes, is_edge = list(left), self.tokens[0] in _MARKS
        while self.tokens[0] in _MARKS:
            mark, right = _MARKS[self.tokens.popleft()], self._group()
            self.edges += product(left, [mark], right)
            nodes += right
            left = right
        flags = self._flags()
        if not is_edge:
            self.unmeasured += nodes if flags & {"latent", "l", "unobserved", "u"} else []
            self.selected += nodes if flags & {"selected", "s"} else []
        return [] if nodes == ["graph"] else nodes

    def _flags(self) -> set[str]:
        """The keys of the attributes in brackets, if any follow. Their values are skipped."""
        flags = set()
        while self._take("["):
            while not self._take("]"):
                flags.add(self._name())
                if self._take("="):
                    self._value()
        return flags

    def _value(self) -> str:
        """A name, or a number such as -0.5 or 1e-3, whose signs are tokens of their own."""
        text = "" if self.tokens[0] in _SIGNS else self._name()
        while self.tokens[0] in _SIGNS:
            text += self.tokens.popleft() + self._name()
        return text

    def _name(self) -> str:
        token = self.tokens.popleft()
        if not re.fullmatch(_NAME, token):
            raise InputError(f"The dagitty model has {token!r} where a name should be.")
        return unspell(token[1:-1].replace('\\"', '"')) if token.startswith('"') else token

    def _take(self, token: str) -> bool:
        found = self.tokens[0] == token
        if found:
            self.tokens.popleft()
        return found
