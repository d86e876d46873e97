"""Tetrad's text format: the sections `Graph Nodes:` and `Graph Edges:`, and others that it ignores."""

import re
from collections.abc import Container

from tetrad_oct.errors import InputError
from tetrad_oct.graphs.formats import dagitty
from tetrad_oct.graphs.formats.attributes import attributes, describe, feedback_attribute
from tetrad_oct.graphs.formats.spelling import spell_for_tetrad, unspell
from tetrad_oct.graphs.structure import Description, Structure

_NODES, _EDGES, _ATTRIBUTES = "Graph Nodes:", "Graph Edges:", "Graph Attributes:"
_HEADING = re.compile(r"(Graph (Nodes|Edges|(Node )?Attributes)|\w+ triples\b.*):")
# "..." stands for a pair that only some of Tetrad's resamples joined.
_ABSENT = "..."
_EDGE = re.compile(r"(?:\d+\.\s+)?(.+?)\s+([-<o]-[->o]|\.\.\.)\s+(.+)")


def dumps(graph: Structure) -> str:
    """The graph as Tetrad's text."""
    brackets = dict.fromkeys(graph.unmeasured, "({})") | dict.fromkeys(graph.selected, "[{}]")
    spelled = {name: spell_for_tetrad(name, name in brackets) for name in graph.nodes}
    nodes = ";".join(brackets.get(name, "{}").format(text) for name, text in spelled.items())
    # A name has room for one pair of brackets, so one with both roles needs the attribute too.
    in_brackets = {"selected"} if set(graph.unmeasured) & set(graph.selected) else {"selected", "unmeasured"}
    lines = [_NODES, nodes, "", _EDGES]
    lines += [f"{n}. {spelled[a]} {mark} {spelled[b]}" for n, (a, mark, b) in enumerate(graph.edges(), 1)]
    if extra := [f"{key}: {value}" for key, value in attributes(graph).items() if key not in in_brackets]:
        lines += ["", _ATTRIBUTES, *extra]
    return "\n".join(lines) + "\n"


def loads(text: str) -> Description:
    """The graph that Tetrad's text describes. Text that is plainly dagitty's is read as that."""
    sections = _sections(text)
    if _NODES not in sections:
        if dagitty.looks_like_dagitty(text):
            return dagitty.loads(text)
        raise InputError(f"Tetrad's text format needs a line {_NODES!r}, followed by the names.")
    # Tetrad also splits at commas, but it prints names that contain them between semicolons.
    tokens = [token.strip() for line in sections[_NODES] for token in line.split(";" if ";" in line else ",")]
    nodes = []
    enclosed: dict[str, list[str]] = {"()": [], "[]": []}
    for token in filter(None, tokens):
        if (brackets := token[0] + token[-1]) in enclosed:
            token = token[1:-1]
            enclosed[brackets].append(unspell(token))
        nodes.append(token)
    known = set(nodes)
    lines = [_edge(line, known) for line in sections.get(_EDGES, [])]
    edges = [(unspell(a), mark, unspell(b)) for a, mark, b in lines if mark != _ABSENT]
    found = dict(line.split(": ", 1) for line in sections.get(_ATTRIBUTES, []) if ": " in line)
    return describe(map(unspell, nodes), edges, feedback_attribute(edges) | found, enclosed["()"], enclosed["[]"])


def _sections(text: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    current: list[str] = []
    for line in map(str.strip, text.removeprefix("\ufeff").splitlines()):
        if _HEADING.fullmatch(line):
            current = sections.setdefault(line, [])
        elif line:
            current.append(line)
    return sections


def _edge(line: str, known: Container[str]) -> tuple[str, str, str]:
    parts = _EDGE.fullmatch(line)
    if not parts:
        raise InputError(f"The line {line[:80]!r} is no edge. An edge is written as '1. X --> Y'.")
    a, mark, rest = parts.groups()
    # Tetrad prints names with their spaces, and may follow them with properties such as "dd nl".
    ends = [word.end() for word in re.finditer(r"\S+", rest)]
    b = next((rest[:end] for end in reversed(ends) if rest[:end] in known), rest[: ends[0]])
    return a, mark, b
