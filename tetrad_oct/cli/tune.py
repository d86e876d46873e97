import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from tetrad_oct.cli.shared import columns_flag, print_json, read_data, search_flags
from tetrad_oct.errors import InputError, suggestion
from tetrad_oct.search.configs.presets import PRESETS


@click.command()
@click.argument("data")
@click.option("-o", "--run-dir", metavar="FOLDER", help="Keep the graph, table, report and finished work here.")
@click.option(
    "--method",
    default="auto",
    help="auto, oct, oct-max, stars, bic, aic, cg or dg; several, with commas, are compared.  [default: auto]",
)
@click.option("--configs", default="default", help=f"{', '.join(PRESETS)}, or a JSON file.  [default: default]")
@click.option("--candidate", metavar="FILE", multiple=True, help="A graph of your own to rank with the rest.")
@click.option("--latent", is_flag=True, help="Allow hidden confounders; the graph is a PAG.")
@click.option("--cv", type=int, default=10, help="The number of folds.  [default: 10]")
@click.option("--time-ordered", is_flag=True, help="Test each fold only on rows later than those it trains on.")
@columns_flag("--targets", "Judge graphs by predicting only these.")
@click.option("--shortcuts/--no-shortcuts", default=None, help="Drop hopeless configurations early.")
@click.option("--bootstrap", type=int, default=0, help="Resamples for the confidence of each edge.")
@click.option("--time-budget", type=float, metavar="SECONDS", help="The limit for the whole run.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@search_flags
def tune(
    data: str,
    method: str,
    configs: str,
    candidate: tuple[str, ...],
    cv: int,
    time_ordered: bool,
    scheduler: str | None,
    quiet: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Choose a configuration for DATA and print its graph."""
    from tetrad_oct.api import tune_with_tetrad
    from tetrad_oct.running.storage.folder import check_holds_no_input

    grid = _read_grid(configs)
    if candidate:
        own = [{"algorithm": "given", "graph": path, "name": path} for path in candidate]
        grid = [*(grid if isinstance(grid, list) else [grid]), *own]
    if flags["run_dir"]:
        check_holds_no_input(Path(flags["run_dir"]).expanduser(), [data, configs])
    frame = read_data(data, flags)
    with _connected(scheduler) as client:
        splitter = _time_splitter(cv) if time_ordered else cv
        methods = [name.strip() for name in method.split(",")]
        result = tune_with_tetrad(frame, grid, method=methods, cv=splitter, client=client, progress=not quiet, **flags)
    if as_json:
        print_json(result.to_dict())
    else:
        click.echo(str(result))
    if flags["run_dir"] and not quiet:
        click.echo(f"\nThe report is {Path(flags['run_dir']) / 'report.html'}", err=True)


def _read_grid(configs: str) -> Any:
    if configs in PRESETS:
        return configs
    try:
        return json.loads(Path(configs).expanduser().read_bytes())
    except OSError:
        raise InputError(f"--configs {configs} is no file and no grid. {suggestion(configs, PRESETS)}") from None
    except ValueError as error:
        raise InputError(f"{configs} is not valid JSON: {error}.") from None


def _time_splitter(folds: int) -> Any:
    from sklearn.model_selection import TimeSeriesSplit

    if folds < 2:
        raise InputError(f"--cv must be at least 2, not {folds}.")
    return TimeSeriesSplit(folds)


@contextmanager
def _connected(address: str | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install distributed") from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client
