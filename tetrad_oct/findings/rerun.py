"""The texts that tell a user how to get a run's graph again, here or in Tetrad."""

from collections.abc import Mapping, Sequence
from typing import Any

from tetrad_oct.findings.findings import Findings
from tetrad_oct.findings.settings import RunSettings
from tetrad_oct.graphs.marks import Name
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.knowledge.knowledge import Knowledge
from tetrad_oct.notes import Note
from tetrad_oct.wording import quoted


def rerun_code(findings: Findings) -> str:
    """Python that learns the winning graph again as `graph`, from the run's DataFrame or path in `data`."""
    settings = findings.settings
    options = dict(_options_of_format_1(findings) if settings["data_options"] is None else settings["data_options"])
    arguments = [repr(findings.best_config.to_dict())]
    if knowledge := options.pop("knowledge", None):
        arguments.append(f"knowledge=Knowledge({', '.join(_keywords(knowledge))})")
    if "tetrad_jar" in settings:
        options["tetrad_jar"] = settings["tetrad_jar"]
    names = ["Knowledge"] * bool(knowledge) + ["learn_graph"]
    lines = [f"from tetrad_oct import {', '.join(names)}", "", f"# Tetrad {findings.versions['tetrad']}"]
    if settings["reading"]:
        reading = ", ".join([repr(settings["source"] or "your file"), *_keywords(settings["reading"])])
        lines.append(f"# data = tetrad_oct.read_table({reading})")
    return "\n".join([*lines, f"graph = learn_graph({', '.join(['data', *arguments, *_keywords(options)])})"])


def preparation(nodes: Sequence[Name], settings: Mapping[str, Any], notes: Sequence[Note]) -> str:
    """What Tetrad must be given besides the configuration: the columns, their types, and the knowledge."""
    lines = []
    if aside := [column for note in notes if note.set_aside for column in note.columns]:
        lines.append(f"Data: leave out {quoted(aside, len(aside))}")
    if discrete := settings["discrete"]:
        lines.append(f"Data: the discrete columns are {quoted(discrete, len(discrete))}")
    lines += [f"Data: {note.message}" for note in notes if note.kind not in _CHANGE_NOTHING and not note.set_aside]
    if any(settings["constraints"].values()):
        lines.append(f"Knowledge, as a file:\n{applied_knowledge(nodes, settings).to_text()}")
    return "\n".join(lines)


_CHANGE_NOTHING = ("summary", "size", "types", "recoding", "knowledge", "time", "bootstrap", "method", "orientation")


def applied_knowledge(nodes: Sequence[Name], settings: RunSettings | Mapping[str, Any]) -> Knowledge:
    """The knowledge that the searches obeyed, the order of lags included, in the names of the graph's nodes."""
    given = Constraints(**settings["constraints"])

    def named(groups: Sequence[Sequence[int]]) -> list[list[Name]]:
        return [[nodes[position] for position in group] for group in groups]

    return Knowledge(named(given.tiers), given.forbidden_within, named(given.forbidden), named(given.required))


def _keywords(options: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in options.items()]


def _options_of_format_1(findings: Findings) -> dict[str, Any]:
    """Format 1 kept what the data options led to, from which equal ones follow."""
    settings, nodes = findings.settings, findings.graph.nodes
    ignored = [column for note in findings.notes if note.kind == "ignored" for column in note.columns]
    knowledge = vars(applied_knowledge(nodes, settings))
    options = {
        "knowledge": {name: value for name, value in knowledge.items() if value},
        "ignore": ignored,
        "groups": settings["groups"],
        "lags": settings["lags"],
        "missing": settings["missing"] != "auto" and settings["missing"],
    }
    if not settings["lags"]:
        options["discrete"] = settings["discrete"]
        options["continuous"] = [name for name in nodes if name not in settings["discrete"]]
    return {name: value for name, value in options.items() if value}
