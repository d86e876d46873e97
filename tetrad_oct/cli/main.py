"""The command group, and the one place where errors become messages and exit statuses."""

import io
import sys
import warnings
from typing import Any

import click

from tetrad_oct import __version__
from tetrad_oct.cli.doctor import doctor
from tetrad_oct.cli.effect import effect
from tetrad_oct.cli.results import compare, report
from tetrad_oct.cli.search import search
from tetrad_oct.cli.simulate import simulate
from tetrad_oct.cli.tune import tune
from tetrad_oct.errors import InputError, SearchError


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: click.echo(f"Warning: {message}", err=True)
                return super().invoke(context)
        except (InputError, SearchError) as error:
            click.echo(f"Error: {error}", err=True)
            context.exit(2 if isinstance(error, InputError) else 1)
        except KeyboardInterrupt:
            click.echo("Stopped. If the run has a folder, the same command resumes it.", err=True)
            context.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="tetrad-oct")
def main() -> None:
    """Find the causal graph of a table with Tetrad, choosing the algorithm and its settings for you."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that lacks a letter of some column's name must not cost the user the result.
        sys.stdout.reconfigure(errors="backslashreplace")


for command in (tune, effect, search, simulate, compare, report, doctor):
    main.add_command(command)
