"""The command that estimates an effect."""

from typing import Any

import click
from click.core import ParameterSource

from tetrad_oct.cli.shared import print_json, read_data, search_flags

_ONLY_FOR_SEARCHES = ("stock", "tetrad_jar", "n_jobs", "timeout", "heap", "quiet", "verbose")


@click.command()
@click.argument("data")
@click.argument("run_dir_or_graph")
@click.option("--treatment", metavar="COLUMN", required=True, help="The cause: numbers or categories.")
@click.option("--outcome", metavar="COLUMN", required=True, help="What it may change: numbers or two categories.")
@search_flags
def effect(data: str, run_dir_or_graph: str, treatment: str, outcome: str, as_json: bool, **flags: Any) -> None:
    """Estimate the effect of one column of DATA on another.

    The graph comes from a run folder or a graph's file. Given a run folder, the options are by default the run's.
    """
    from tetrad_oct.api.effect import estimate_effect, opened, reading_of, run_options
    from tetrad_oct.result import Result

    source, context = opened(run_dir_or_graph), click.get_current_context()
    for name in ("missing", "lags"):
        if context.get_parameter_source(name) is ParameterSource.DEFAULT:
            flags[name] = None
    if isinstance(source, Result):
        # The file must be read as the run read it, which the types of its columns bear on.
        earlier: dict[str, Any] = reading_of(source, data) | {"context": run_options(source).get("context")}
        retyped = ",".join(flags["continuous"] + flags["ordinal"] + flags["ignore"]).split(",")
        named = [name for text in earlier.pop("discrete", ()) for name in text.split(",") if name not in retyped]
        flags |= {name: value for name, value in earlier.items() if flags[name] in (None, ())}
        flags["discrete"] = (*flags["discrete"], *named)
    found = estimate_effect(read_data(data, flags), source, treatment, outcome, **flags)
    if as_json:
        print_json(found.to_dict())
    else:
        click.echo(str(found))


effect.params = [flag for flag in effect.params if flag.name not in _ONLY_FOR_SEARCHES]
