"""Checks on your own file that tetrad-oct's graphs are Tetrad's."""

import math
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from reference import Answer, agree, our_graphs, request, tetrads_graphs

from tetrad_oct import InputError, SearchError, read_table
from tetrad_oct.data.options import DataOptions
from tetrad_oct.data.preparation import prepare
from tetrad_oct.data.table import Table
from tetrad_oct.search.catalogue.algorithms import ALGORITHMS
from tetrad_oct.search.catalogue.entries import Entry
from tetrad_oct.search.catalogue.statistics import SCORES, TESTS
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.configs.grids import expand

DELIMITERS = {"\t": "TAB", ";": "SEMICOLON", ",": "COMMA"}
SLOW_TESTS = ("cci", "kci")


def in_tetrad(table: Mapping[str, Entry]) -> list[str]:
    return [name for name, entry in table.items() if entry.wrapper]


def has_equal(config: Config, data_type: str) -> bool:
    """Whether parameters can make Tetrad give the search's graph. Its RFCI cannot go without its tail rules."""
    by_parameters = {"g-square-alpha", "no-binning", "no-propagation", "tail-rules"}
    return config.algorithm != "rfci" and set(config.mends(data_type)) <= by_parameters


def configurations(table: Table, informed: bool, chosen: dict[str, tuple[str, ...]]) -> list[Config]:
    """Each algorithm with each test and score that suits the data, unless `chosen` names some."""
    data_type = table.data_type
    grid = {
        role: list(chosen[role])
        or [name for name in in_tetrad(rows) if data_type in rows[name].data_types and name not in SLOW_TESTS]
        for role, rows in (("algorithm", ALGORITHMS), ("test", TESTS), ("score", SCORES))
    }
    configs = []
    for name in grid["algorithm"]:
        row = ALGORITHMS[name]
        if (
            row.needs_lags
            or len(table.names) > (row.most_columns or math.inf)
            or (informed and not row.takes_knowledge)
        ):
            continue
        roles = {role: grid[role] for role in ("test", "score") if getattr(row, role)}
        targets = {"targets": table.names[0]} if row.takes_targets else {}
        configs += expand({"algorithm": name, **roles, **targets}, data_type)
    return configs


def verdict(ours: Answer, theirs: Answer) -> str:
    if isinstance(ours, str) and isinstance(theirs, str):
        return "failed in both"
    return "equal" if agree(ours, theirs) else "different"


def compare(
    data: Path, knowledge: Path | None, max_categories: int, timeout: float, chosen: dict[str, tuple[str, ...]]
) -> dict[Config, str]:
    frame = read_table(data)
    if frame.isna().any(axis=None):
        raise InputError("The file has missing values, which Tetrad misreads and we impute. Compare complete rows.")
    # The types that Tetrad's reader gives.
    discrete = [name for name in frame if frame[name].nunique() <= max_categories]
    continuous = [name for name in frame if name not in discrete]
    table, constraints = prepare(
        frame, DataOptions(discrete=discrete, continuous=continuous, knowledge=knowledge, as_given=True)
    )
    usual = configurations(table, bool(constraints), chosen)
    configs = [config.replace(stock=True) for config in usual]
    if not constraints.required:
        configs += [config for config in usual if has_equal(config, table.data_type)]
    header, rows = data.read_bytes().split(b"\n", 1)
    delimiter = next((name for sign, name in DELIMITERS.items() if sign.encode() in header), "WHITESPACE")
    with TemporaryDirectory() as folder:
        # Tetrad's reader would keep a header's quotation marks in the names, and its graphs depend on names.
        unquoted = Path(folder, "data.txt")
        unquoted.write_bytes(header.replace(b'"', b"") + b"\n" + rows)
        requests, names = list(map(request, configs)), list(map(str, table.names))
        theirs = tetrads_graphs(unquoted, requests, delimiter, max_categories, knowledge, timeout, names=names)
    return dict(zip(configs, map(verdict, our_graphs(table, constraints, configs), theirs, strict=True), strict=True))


@click.command()
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--knowledge", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Tetrad's format.")
@click.option("--max-categories", default=5, show_default=True, help="A column with more values is continuous.")
@click.option("--timeout", default=3600.0, show_default=True, help="Seconds for all of plain Tetrad's searches.")
@click.option("--algorithm", multiple=True, type=click.Choice(in_tetrad(ALGORITHMS)), help="Only these; repeat it.")
@click.option("--test", multiple=True, type=click.Choice(list(TESTS)), help="Only these. CCI and KCI run if named.")
@click.option("--score", multiple=True, type=click.Choice(in_tetrad(SCORES)), help="Only these.")
def main(data: Path, knowledge: Path | None, max_categories: int, timeout: float, **chosen: tuple[str, ...]) -> None:
    """Search DATA, a text table with a header, here and in plain Tetrad, and count the equal graphs.

    Every stock configuration is compared, and every default one whose mends Tetrad's parameters can
    repeat; for the FCI family, before our tail rules. The exit status is 1 if any graph differs.
    """
    try:
        verdicts = compare(data, knowledge, max_categories, timeout, chosen)
    except (InputError, SearchError) as error:
        raise click.UsageError(str(error)) from None
    for config, outcome in verdicts.items():
        if outcome != "equal":
            click.echo(f"{outcome}: {config.label}")
    for kind, stock in (("stock", True), ("default", False)):
        counts = Counter(outcome for config, outcome in verdicts.items() if config["stock"] == stock)
        click.echo(f"{counts['equal']} of {counts['equal'] + counts['different']} {kind} graphs equal Tetrad's")
    sys.exit("different" in verdicts.values())


if __name__ == "__main__":
    main()
