"""A result in a screenful of plain text."""

import re

from tetrad_oct.findings.findings import Findings
from tetrad_oct.graphs.formats.spelling import CONTROL
from tetrad_oct.report import ranking
from tetrad_oct.report.links import Link, Links
from tetrad_oct.report.words.overview import Answer, overview

_EDGES, _RANKS, _FAILURES, _REASON_LENGTH = 15, 5, 5, 200


def summary(result: Findings) -> str:
    """The four answers, and then the tuning."""
    sections = [
        *map(_answer, overview(result, Links(result)).values()),
        [f"Best configuration: {result.best_config.label}", result.explanation],
        _ranking(result),
        _failures(result),
    ]
    # A column name must not be able to move the cursor or recolour the terminal.
    return "\n\n".join(
        "\n".join(re.sub(f"[{CONTROL}]", " ", line).rstrip() for line in lines) for lines in sections if lines
    )


def _answer(answer: Answer) -> list[str]:
    shown = answer.links[:_EDGES]
    edges = [f"{link.a} {_mark(link)} {link.b}" for link in shown]
    width = max(map(len, edges), default=0)
    lines = [f"{answer.question}: {answer.lead}", *(f"  {point}" for point in answer.points)]
    for edge, link in zip(edges, shown, strict=True):
        lines.append(f"    {edge:<{width}}  {', '.join(filter(None, [*link.figures, link.remark]))}")
    if len(answer.links) > _EDGES:
        lines.append(f"    ... and {len(answer.links) - _EDGES:,} more")
    return lines + ["    (? marks a doubtful arrow)"] * any(link.is_hollow and not link.firm_mark for link in shown)


def _mark(link: Link) -> str:
    """The firm direction, or else the graph's mark, with a question mark if it has a doubtful arrowhead."""
    return link.firm_mark or (f"{link.mark[0]}?{link.mark[2]}" if link.is_hollow else link.mark)


def _ranking(result: Findings) -> list[str]:
    top = result.table[result.table["status"].eq("ok")].head(_RANKS)
    columns = [[f"Top {len(top)} of {len(result.table):,}", *top["config"]]]
    columns.append(["Status", *map(ranking.standing, top.to_dict("records"))])
    measures = ranking.measures(result)
    # The deciding measure and the edges are all that a terminal has room for.
    columns += [[m.title, *map(m.show, top[m.key])] for m in measures if m is measures[0] or m.key == "edges"]
    widths = [max(map(len, column)) for column in columns]
    return [
        "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:], strict=True)])
        for label, *cells in zip(*columns, strict=True)
    ]


def _failures(result: Findings) -> list[str]:
    failures, lines = ranking.failures(result.table), []
    for failure in failures[:_FAILURES]:
        reason = failure.reason[:_REASON_LENGTH] + ("..." if len(failure.reason) > _REASON_LENGTH else "")
        lines.append(f"{failure.heading}: {reason}" if reason else failure.heading)
    if rest := sum(len(failure.configs) for failure in failures[_FAILURES:]):
        lines.append(f"{rest:,} more fell out for other reasons, which the report lists")
    return lines
