"""Measures how close the default tuner's graphs are to the truth, beside the paper's OCT and other choices.

The method was designed on seeds from 100 up and is reported on seeds from 0 up. Finished evaluations are kept
under benchmark-work/.
"""

import argparse

import numpy as np
import pandas as pd
from datasets import SETTINGS, available
from evaluations import evaluate_all, load


def job(name: str, seed: int) -> tuple:
    untuned = {"algorithm": "boss-pag" if SETTINGS[name].latent else "boss"}
    contests = {
        "default": ("default", ["auto"]),
        "scores": ("default", ["auto", "bic", "dg"]),
        "untuned": (untuned, ["auto"]),
        "paper": (SETTINGS[name].paper_grid, ["oct"]),
    }
    return name, seed, "accuracy", contests


def measure(name: str, seed: int) -> dict | None:
    default, scores, untuned, paper = (load(name, seed, "accuracy", title) for title in job(name, seed)[3])
    if not default:
        return None
    row = {"family": SETTINGS[name].family, "setting": name, "latent": SETTINGS[name].latent}
    for title, contest, method in [
        ("paper's OCT", paper, "oct"),
        ("auto", default, "auto"),
        ("untuned BOSS", untuned, "auto"),
        ("BIC", scores, "bic" if "bic" in scores.picks else "dg"),
    ]:
        row[title] = contest.shd(contest.picks[method]) if method in contest.picks else np.nan
    row["best in grid"] = min(map(default.shd, default.legal))
    for title, contest, method in [("paper's OCT", paper, "oct"), ("auto", default, "auto")]:
        figures = contest.figures(contest.picks[method])
        for metric in ("arrowhead_precision", "sid_lower", "sid_upper"):
            row[f"{metric} {title}"] = figures.get(metric, np.nan)
    return row


def over_families(rows: pd.DataFrame, values: pd.Series) -> tuple[float, float]:
    """The mean of the families' means, and its standard error."""
    families = values.groupby(rows["family"])
    errors = families.sem().dropna()
    return families.mean().mean(), float(np.sqrt((errors**2).sum()) / max(len(errors), 1))


def print_families(rows: pd.DataFrame) -> None:
    methods = ["auto", "paper's OCT", "untuned BOSS", "BIC", "best in grid"]
    print(f"| Family | Data sets | {' | '.join(methods)} | auto less OCT |\n|---|{'---:|' * (len(methods) + 2)}")
    for latent, part in rows.groupby("latent"):
        groups = [*part.groupby("family"), (f"**Mean, {'with' if latent else 'no'} latents**", part)]
        for family, group in groups:
            columns = [*(group[method] for method in methods), group["auto"] - group["paper's OCT"]]
            cells = [
                "{:.1f} ± {:.1f}".format(*over_families(group, column)) if column.notna().all() else "n/a"
                for column in columns
            ]
            print(f"| {family} | {len(group)} | {' | '.join(cells)} |")


def print_ratios(rows: pd.DataFrame) -> None:
    is_real = rows["family"].isin(["published", "resimulated"])
    for title, part in {
        "No latents": rows[~rows["latent"]],
        "Of those, the simulated": rows[~rows["latent"] & ~is_real],
        "Latents": rows[rows["latent"]],
    }.items():
        print(f"\n{title}:")
        for rival in ["paper's OCT", "untuned BOSS", "BIC"]:
            both = part.dropna(subset=rival)
            ours, theirs = (over_families(both, both[method])[0] for method in ("auto", rival))
            print(f"- auto's SHD is {ours / theirs:.3f} of {rival} ({ours:.2f}, {theirs:.2f}; {len(both)} data sets)")
        for metric in ("arrowhead_precision", "sid_lower", "sid_upper"):
            both = part.dropna(subset=[f"{metric} auto", f"{metric} paper's OCT"])
            ours, theirs = (over_families(both, both[f"{metric} {method}"])[0] for method in ("auto", "paper's OCT"))
            if len(both):
                print(f"- {metric}: auto {ours:.2f}, paper's OCT {theirs:.2f}")


def print_losses(rows: pd.DataFrame) -> None:
    print("\nSettings in which the paper's OCT is ahead by over two standard errors:")
    for name, group in rows.groupby("setting"):
        ours, theirs = group["auto"], group["paper's OCT"]
        if (ours - theirs).mean() > 2 * (ours - theirs).sem():
            print(f"- {name}: auto {ours.mean():.1f}, paper's OCT {theirs.mean():.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--networks", type=int, default=5, help="per setting")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--no-run", action="store_true", help="report on the evaluations that are already done")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.networks)
    cases = [(setting.name, seed) for seed in seeds for setting in available(list(SETTINGS.values()))]
    if not options.no_run:
        evaluate_all([job(*case) for case in cases], options.processes)
    measured = pd.DataFrame([row for case in cases if (row := measure(*case))])
    for table in (print_families, print_ratios, print_losses):
        table(measured)
