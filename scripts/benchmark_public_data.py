"""Tunes each public file with one command and default settings, and prints what it gave."""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path

from datasets import PUBLIC_DATA, UCI
from timing import timed_process

from tetrad_oct import Knowledge, read_table

FILES = [
    *(f"uci/{name}" for name in UCI.values()),
    "sachs/sachs.2005.continuous.txt",
    "sachs/sachs.2005.discrete.txt",
    "networks/asia.10000.txt",
    "networks/child.10000.txt",
    "knowledge/abalone.mixed.maximum.3.txt",
    "knowledge/auto-mpg.data.mixed.max.3.categories.txt",
    "knowledge/hungary-chickenpox.continuous.txt",
    "epi/nhefs.csv",
    "epi/nhefs.dta",
]
ALSO_WITH_LATENTS = ["uci/winequality-red.csv", "uci/student-mat.csv", "sachs/sachs.2005.continuous.txt"]


def nhefs_tiers(path: Path) -> Knowledge:
    """What was measured in 1971 comes before what was measured in 1982 or later."""
    names = list(read_table(path).columns)
    later = [name for name in names if re.search(r"82|dth$|^(qsmk|death|sbp|dbp)$", name)]
    return Knowledge(tiers=[[name for name in names if name not in later], later])


def report(name: str, flags: list[str]) -> None:
    cost = timed_process([sys.executable, "-m", "tetrad_oct", "tune", str(PUBLIC_DATA / name), "-q", "--json", *flags])
    found = json.loads(cost.output)
    settings, statuses = found["settings"], found["tables"]["table"]["status"]
    lost = sum(status in ("failed", "timeout") for status in statuses)
    check = found["markov_check"]
    cells = [
        Path(name).name + (" `--latent`" if "--latent" in flags else ", two tiers" if flags else ""),
        f"{settings['rows']:,} x {settings['columns']}, {settings['data_type']}",
        f"{cost.seconds:.0f} s",
        f"`{found['tables']['table']['config'][0]}`",
        len(found["edges"]),
        f"{statuses.count('illegal')}, {lost} of {len(statuses)}",
        "not run" if check is None else "passes" if check["passed"] else "fails",
    ]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the files whose names match")
    pattern = parser.parse_args().pattern
    print(
        "| File | Searched | Time | Winner | Edges | Illegal, failed | Model check |\n|---|---|---:|---|---:|---|---|"
    )
    with tempfile.TemporaryDirectory() as scratch:
        for name in (name for name in FILES if re.search(pattern, name)):
            if "nhefs" in name:
                nhefs_tiers(PUBLIC_DATA / name).write(tiers := Path(scratch) / "tiers.txt")
            report(name, [f"--knowledge={tiers}"] if "nhefs" in name else [])
            if name in ALSO_WITH_LATENTS:
                report(name, ["--latent"])
