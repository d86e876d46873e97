"""What a search and a tuning run return, and how a result is kept in a run folder."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tetrad_oct.errors import InputError
from tetrad_oct.files.saving import save
from tetrad_oct.findings.findings import Findings
from tetrad_oct.findings.record import from_record, to_record
from tetrad_oct.findings.rerun import rerun_code
from tetrad_oct.fingerprints import fingerprint
from tetrad_oct.graphs.formats.spreadsheet import to_csv
from tetrad_oct.graphs.graph import Graph
from tetrad_oct.notes import Note
from tetrad_oct.running.storage.folder import RECORD, RunFolder, read_record
from tetrad_oct.search.configs.config import Config

if TYPE_CHECKING:
    import pandas as pd

    from tetrad_oct.graphs.drawing import Picture


class LearnedGraph(Graph):
    """The graph of one search, with how it came about.

    Attributes:
        config: The configuration, with its test and score filled in.
        problem: Why the graph is not a legal one of its kind; None if it is.
        mends: The departures from Tetrad behind it, each with a sentence.
        notes: What was inferred about the data, and done to it.
        versions: What it ran on. After `tetrad_jar=`, "tetrad_jar" is that file's SHA-256.
        bootstrap: After `bootstrap=`, a DataFrame with a row for each pair that any resample joined: the share of
            resamples that did (`presence`), and the share with each mark. Otherwise None.
    """

    config: Config
    problem: str | None
    mends: dict[str, str]
    notes: tuple[Note, ...]
    versions: dict[str, str]
    bootstrap: pd.DataFrame | None


class Result(Findings):
    """What `tune_with_tetrad` found. Printed, or shown in a notebook, it leads with what is firm.

    Attributes:
        graph: The winning `Graph`, learned from all rows.
        edges: A DataFrame with a row per edge, and the evidence for each.
        best_config: The `Config` that gave the graph.
        method: The tuning method that chose it.
        explanation: Why it won, in a sentence.
        table: A DataFrame with a row per configuration, the winner first.
        tied: The labels of the configurations that could not be told from the winner, itself included.
        choices: The label of the configuration that each requested method picked.
        variables: A DataFrame with a row per variable, and how well its Markov boundary predicts it.
        markov_check: Whether the data bear out the independencies that the graph implies; None if that was not tested.
        notes: What was inferred about the data, and done to it.
        set_aside: The columns that took no part.
        mends: The departures from Tetrad behind the graph, each with a sentence.
        settings, versions, seconds: What the run was asked, what it ran on, and how long it took.

    Example:
        >>> from tetrad_oct import simulate, tune_with_tetrad
        >>> data = simulate.linear_gaussian(variables=4, edges=3, rows=200).data
        >>> result = tune_with_tetrad(data, [{"algorithm": ["pc", "fges"]}], progress=False)
        >>> len(result.table)
        2
    """

    def plot(self, path: str | PathLike[str] | None = None) -> Picture:
        """Draws the graph with its evidence, and saves it if `path` (.svg, .png or .pdf) is given.

        Doubtful edges are dashed, doubtful arrowheads are hollow, and signs are written on the edges.

        Returns:
            A `Picture`, which Jupyter shows.

        Raises:
            InputError: The graph is too large to draw, or the file cannot be written.

        Example:
            >>> from tetrad_oct import simulate, tune_with_tetrad
            >>> data = simulate.linear_gaussian(variables=4, edges=3, rows=200).data
            >>> tune_with_tetrad(data, progress=False).plot("graph.png").nodes
            ['X1', 'X2', 'X3', 'X4']
        """
        from tetrad_oct.report import figure

        picture = figure.picture(self)
        if path is not None:
            picture.save(path)
        return picture

    def to_html(self, path: str | PathLike[str] | None = None) -> str:
        """Makes the report, and writes it to `path` if that is given.

        Returns:
            One web page, which needs no network and no other file.

        Raises:
            InputError: The file cannot be written.

        Example:
            >>> from tetrad_oct import simulate, tune_with_tetrad
            >>> data = simulate.linear_gaussian(variables=4, edges=3, rows=200).data
            >>> "What is firm" in tune_with_tetrad(data, progress=False).to_html("report.html")
            True
        """
        from tetrad_oct.report import figure, html

        page = html.render(self, figure.picture_if_possible(self))
        if path is not None:
            save(page.encode(), path)
        return page

    def to_dict(self) -> dict[str, Any]:
        """Everything in the result, in values that JSON can hold."""
        return to_record(self)

    def to_code(self) -> str:
        """Python that learns this graph again from `data`, with the run's knowledge and data options."""
        return rerun_code(self)

    def __repr__(self) -> str:
        from tetrad_oct.report.text import summary

        return summary(self)

    def _repr_html_(self) -> str:
        from tetrad_oct.report.html import fragment

        return fragment(self)


def publish(result: Result, folder: RunFolder) -> Path | None:
    """Writes the result in its folder. Returns the place to which a different, earlier one was moved, if any."""
    from tetrad_oct.report import figure, html

    record, picture = result.to_dict(), figure.picture_if_possible(result)
    # Two runs that differ only in how long they took are the same answer.
    untimed = record["tables"] | {"table": record["tables"]["table"] | {"seconds": None}}
    answer = fingerprint(record | {"seconds": None, "tables": untimed})
    files = {"graph.txt": result.graph.to_text(), "table.csv": to_csv(result.table)}
    files |= {"report.html": html.render(result, picture)} | ({"graph.svg": picture.svg} if picture else {})
    return folder.publish({"answer": answer, **record}, files)


def load_result(run_dir: str | PathLike[str]) -> Result:
    """Opens the result that a run left in its folder. This needs neither the data nor Java.

    Returns:
        The `Result` that the run returned.

    Raises:
        InputError: The folder holds no finished run, or its record is damaged or from a newer tetrad-oct.

    Example:
        >>> from tetrad_oct import simulate, tune_with_tetrad
        >>> data = simulate.linear_gaussian(variables=4, edges=3, rows=200).data
        >>> result = tune_with_tetrad(data, [{"algorithm": "fges"}], run_dir="run", progress=False)
        >>> load_result("run").graph == result.graph
        True
    """
    folder = Path(run_dir).expanduser()
    record = read_record(folder)
    try:
        return Result(**from_record(record))
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{folder / RECORD} is damaged: {cause}. The call that made it rebuilds it.") from None
