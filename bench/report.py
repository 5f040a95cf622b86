"""Results as Markdown tables and as the README's chart."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any
from xml.sax.saxutils import escape

from bench import cases
from build.common import ROOT

if TYPE_CHECKING:
    from collections.abc import Iterable

    Results = dict[str, Any]

PAGE, CHART = ROOT / "docs/performance.md", ROOT / "docs/speed.svg"


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    """Return a Markdown table whose columns line up."""
    cells = [header, *rows]
    widths = [max(4, *(len(row[column]) for row in cells)) for column in range(len(header))]
    cells.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    return "\n".join(
        "| " + " | ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) + " |"
        for row in cells
    )


def _timings(rows: Results) -> str:
    figures = ("p50_ms", "p95_ms", "p99_ms", "peak_mb")
    return table(
        ["Process", "p50 ms", "p95 ms", "p99 ms", "Peak MB", "× baseline", "Target"],
        (
            [name, *(f"{row[key]:.1f}" for key in figures), f"{row['ratio']:.2f}", row["target"]]
            for name, row in rows.items()
        ),
    )


def _figures(rows: dict[str, float]) -> str:
    shown = (
        [name, f"{value:,.0f}" if value >= 1000 or value == int(value) else f"{value:.2f}"]
        for name, value in rows.items()
    )
    return table(["Measure", "Value"], shown)


def sections(results: Results) -> dict[str, str]:
    """Return the text of each part that was measured, by the name of its marker in the docs."""
    parts = {"machine": results["machine"]}
    for name, rows in results.items():
        if name in ("events", "large", "hosts"):
            parts[name] = _timings(rows)
        elif isinstance(rows, dict):
            parts[name] = _figures(rows)
    return parts


def update_docs(results: Results) -> None:
    """Put the results between their markers in docs/performance.md, and draw the chart."""
    page = PAGE.read_text()
    for name, text in sections(results).items():
        head, _, tail = re.split(
            f"(?s)(?<=<!-- {name} -->\n)(.*?)(?=<!-- end -->)", page, maxsplit=1
        )
        page = f"{head}{text}\n{tail}"
    PAGE.write_text(page)
    if "events" in results:
        CHART.write_text(chart(results))


def chart(results: Results) -> str:
    """Return an SVG bar chart of the same job done four ways."""
    labels = {
        cases.REMINDER: "tenterhook, all hooks on",
        cases.BASELINE: "Python, doing nothing",
        cases.NODE: "Node script",
        cases.BASH: "bash and jq script",
    }
    bars = sorted((results["events"][name]["p50_ms"], label) for name, label in labels.items())
    shapes = []
    for row, (milliseconds, label) in enumerate(bars):
        top, width = 48 + row * 32, 380 * milliseconds / bars[-1][0]
        colour = "#1a7f64" if label.startswith("tenterhook") else "#9aa4b1"
        shapes += [
            f'<text x="190" y="{top + 16}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="200" y="{top}" width="{width:.1f}" height="22" rx="3" fill="{colour}"/>',
            f'<text x="{208 + width:.1f}" y="{top + 16}">{milliseconds:.1f} ms</text>',
        ]
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" width="660" height="186" role="img"'
            ' font-family="system-ui, sans-serif" font-size="14" fill="#1f2328">',
            '<rect width="660" height="186" rx="6" fill="#fff"/>',
            '<text x="16" y="28" font-weight="600">'
            "The Markdown reminder: one whole process, median</text>",
            *shapes,
            "</svg>\n",
        ]
    )
