import json
from dataclasses import asdict
from typing import Any

import click

from tetrad_oct.cli.shared import (
    Decorator,
    check_destination,
    columns_flag,
    print_json,
    read_data,
    search_flags,
    together,
)
from tetrad_oct.errors import InputError
from tetrad_oct.search.catalogue.algorithms import ALGORITHMS
from tetrad_oct.search.catalogue.settings import SETTINGS, Setting
from tetrad_oct.search.catalogue.statistics import SCORES, TESTS
from tetrad_oct.search.configs.presets import FGES_DOCUMENT

_OWN_SETTINGS = {name: setting for name, setting in SETTINGS.items() if name not in ("stock", "seed", "latent")}


def _setting_flag(name: str, setting: Setting) -> Decorator:
    flag = name.replace("_", "-")
    if isinstance(setting.default, bool):
        return click.option(f"--{flag}/--no-{flag}", default=None, help=setting.help)
    return click.option(f"--{flag}", type=type(setting.default), help=f"{setting.help}  [default: {setting.default:g}]")


def _tetrads_parameter(text: str) -> tuple[str, Any]:
    key, sign, value = text.partition("=")
    if not key or not sign:
        raise InputError(f"--parameter takes one of Tetrad's keys and its value, as in depth=3, not {text!r}.")
    try:
        return key, json.loads(value.lower())
    except ValueError:
        return key, value


@click.command()
@click.argument("data")
@click.option("-o", "--output", metavar="FILE", help="Write the graph here, in the format that the suffix names.")
@click.option("--algorithm", help=", ".join(name for name, row in ALGORITHMS.items() if not row.takes_graph) + ".")
@click.option("--test", help=", ".join(TESTS) + ".")
@click.option("--score", help=", ".join(SCORES) + ".")
@click.option(
    "--parameter",
    metavar="KEY=VALUE",
    multiple=True,
    help="One of Tetrad's own, where --algorithm, --test or --score is a Java class. Repeat it.",
)
@columns_flag("--targets", "For fges-mb, the variables whose Markov blankets are sought.")
@click.option("--bootstrap", type=int, default=0, help="Search this many resamples, and print the majority graph.")
@click.option("--preset", type=click.Choice(["fges-document"]), help="FGES with penalty 4 and its speed-up.")
@click.option("--latent", is_flag=True, default=None, help="Insist on a PAG; the FCI family needs no flag.")
@together(*(_setting_flag(name, setting) for name, setting in _OWN_SETTINGS.items()))
@click.option("--check-variance/--no-check-variance", default=True, help="Set constant columns aside.")
@click.option("--check-dependence/--no-check-dependence", default=True, help="Set exact identities aside.")
@search_flags
def search(data: str, output: str | None, preset: str | None, quiet: bool, as_json: bool, **flags: Any) -> None:
    """Run one configuration on DATA and print its graph."""
    from tetrad_oct.api import learn_graph
    from tetrad_oct.graphs.formats.files import WRITABLE, suffix_of
    from tetrad_oct.search.configs.config import names_class

    chosen = {name: flags.pop(name) for name in ("algorithm", "test", "score", *_OWN_SETTINGS)}
    config = (FGES_DOCUMENT if preset else {}) | {name: value for name, value in chosen.items() if value is not None}
    if "algorithm" not in config:
        raise InputError("Name an --algorithm, such as boss, or let `tetrad-oct tune` choose one.")
    check_destination(output, data, flags["knowledge"], flags["tetrad_jar"])
    if output:
        suffix_of(output, WRITABLE)
    if flags["parameter"] and not names_class(config):
        raise InputError("--parameter needs a Java class as --algorithm, --test or --score. Otherwise see --help.")
    config |= map(_tetrads_parameter, flags.pop("parameter"))
    frame = read_data(data, flags)
    if targets := flags.pop("targets"):
        config["targets"] = targets
    graph = learn_graph(frame, config, progress=not quiet, **flags)
    if as_json:
        print_json(
            {
                "config": graph.config.to_dict(),
                "nodes": graph.nodes,
                "edges": graph.edges(),
                "kind": graph.kind,
                "problem": graph.problem,
                "mends": graph.mends,
                "notes": [asdict(note) for note in graph.notes],
                "versions": graph.versions,
                "bootstrap": None if graph.bootstrap is None else graph.bootstrap.to_dict("records"),
            }
        )
    else:
        click.echo(graph.to_text(), nl=False)
    if output:
        graph.write(output)
