"""Measures the default run and its peers on tables that this project did not make. It needs the `peers` extra.

Each graph is kept under benchmark-work/. To add a column for another version of the package, run this with that
version installed and `--methods default --title NAME`.
"""

import argparse
import json
import warnings

import numpy as np
import pandas as pd
from datasets import WORK
from outside import Case, cases

from tetrad_oct import InputError, SearchError, learn_graph, tune_with_tetrad

FIRM = 0.8
FOLDER = WORK / "outside"


def default(table):
    result = tune_with_tetrad(table, progress=False, n_jobs=1)
    chances = result.edges[["a", "b", "in_graph", "p_edge", "p_forward"]] if "p_edge" in result.edges else None
    return {"edges": result.graph.edges(), "chances": None if chances is None else chances.to_numpy().tolist()}


def numbers(table):
    """The peers take complete rows of numbers that vary."""
    codes = table.apply(lambda each: each if each.dtype.kind in "if" else pd.Series(each.factorize()[0], each.index))
    codes = codes.dropna().astype(float)
    codes = codes.loc[:, codes.std() > 0]
    return (codes - codes.mean()) / codes.std()


def from_arcs(names, arcs):
    """`arcs[i, j]` stands for i --> j, and both ways for an edge without a direction."""
    pairs = [(i, j) for i, j in np.argwhere(arcs) if not arcs[j, i] or i < j]
    return {"edges": [(names[i], "---" if arcs[j, i] else "-->", names[j]) for i, j in pairs]}


def pc(table):
    from causallearn.search.ConstraintBased.PC import pc

    table = numbers(table)
    return from_arcs(list(table), pc(table.to_numpy(), show_progress=False).G.graph == -1)


def ges(table):
    from causallearn.search.ScoreBased.GES import ges

    table = numbers(table)
    return from_arcs(list(table), ges(table.to_numpy())["G"].graph == -1)


def direct_lingam(table):
    from lingam import DirectLiNGAM

    table = numbers(table)
    return from_arcs(list(table), DirectLiNGAM().fit(table.to_numpy()).adjacency_matrix_.T != 0)


def flop(table):
    from flopsearch import flop

    table = numbers(table)
    return from_arcs(list(table), flop(table.to_numpy(), 2.0, restarts=20) != 0)


def paper(table):
    return {"edges": tune_with_tetrad(table, "paper-fast", method="oct", progress=False, n_jobs=1).graph.edges()}


METHODS = {
    "default": default,
    "empty": lambda table: {"edges": []},
    "BOSS": lambda table: {"edges": learn_graph(table, {"algorithm": "boss"}, progress=False).edges()},
    "OCT": paper,
    "PC": pc,
    "GES": ges,
    "DirectLiNGAM": direct_lingam,
    "FLOP": flop,
}


def found(case: Case, title: str, method=None) -> dict | None:
    """What the method gave on the case, from disk if it has been run."""
    path = FOLDER / title / f"{case.family}-{case.name}.json"
    if method and not path.exists():
        table, arcs = case.load()
        try:
            record = method(table) | {"known": sorted(arcs)}
        except (InputError, SearchError, ValueError, np.linalg.LinAlgError) as error:
            print(f"{title} failed on {case.name}: {error}")
            return None
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(record))
    return json.loads(path.read_text()) if path.exists() else None


def counts(record: dict) -> dict:
    known = {tuple(arc) for arc in record["known"]}
    pairs, true_pairs = {frozenset((a, b)) for a, _, b in record["edges"]}, set(map(frozenset, known))
    arrows = [(a, b) for a, mark, b in record["edges"] if mark == "-->"]
    firm = [
        (a, b) if forward >= FIRM else (b, a)
        for a, b, in_graph, _, forward in record.get("chances") or ()
        if in_graph and max(forward, 1 - forward) >= FIRM
    ]
    return {
        "errors": len(pairs ^ true_pairs),
        "true": len(true_pairs),
        "crossing": len(pairs & true_pairs),
        "right": sum(arc in known for arc in arrows),
        "wrong": sum(arc[::-1] in known for arc in arrows),
        "firm right": sum(arc in known for arc in firm),
        "firm wrong": sum(arc[::-1] in known for arc in firm),
    }


def mean_over_families(rows: pd.DataFrame) -> str:
    shares = (rows["errors"] / rows["true"]).groupby(rows["family"])
    return f"{shares.mean().mean():.2f} ± {np.sqrt((shares.sem() ** 2).sum()) / shares.ngroups:.2f}"


def share_right(rows: pd.DataFrame, kind: str = "") -> str:
    """With a standard error that takes tables, not arrows, as the independent draws."""
    right, total = rows[f"{kind}right"], rows[f"{kind}right"] + rows[f"{kind}wrong"]
    share = right.sum() / max(total.sum(), 1)
    error = np.sqrt(((right - share * total) ** 2).sum()) / max(total.sum(), 1)
    return f"{right.sum()} of {total.sum()} ({share:.0%} ± {error:.0%})"


def report(chosen: list[Case]) -> None:
    records = [(case, path.name, found(case, path.name)) for case in chosen for path in sorted(FOLDER.iterdir())]
    rows = pd.DataFrame(
        {"family": case.family, "has_graph": case.has_graph, "title": title, **counts(record)}
        for case, title, record in records
        if record
    )
    graphs, orders = rows[rows["has_graph"]], rows[~rows["has_graph"]]
    errors = graphs.pivot_table("errors", "title", "family").round(1)
    print(errors.assign(share=graphs.groupby("title").apply(mean_over_families)).to_string(), end="\n\n")
    for (family, title), each in orders.groupby(["family", "title"]):
        firm = f"; firm: {share_right(each, 'firm ')}" if each["firm right"].sum() else ""
        print(f"{family}, {title}, {len(each)} tables: {each['crossing'].sum()} edges; {share_right(each)}{firm}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="*", choices=METHODS, default=list(METHODS))
    parser.add_argument("--title", help="of the one method's column")
    parser.add_argument("--part", choices=["design", "report", "all"], default="report")
    parser.add_argument("--without", nargs="*", default=[], help="families to leave out")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    part = [each for each in cases() if options.part in ("all", "design" if each.for_design else "report")]
    part = [each for each in part if each.family not in options.without]
    for name in options.methods:
        for each in part:
            found(each, options.title or name, METHODS[name])
    report(part)
