"""How `mk` prints rows. Their text is untrusted, so control characters are removed."""

from tenterhook.base import text
from tenterhook.base.hints import Callable
from tenterhook.cli import output
from tenterhook.forge.findings import Row

_LONGEST_TEXT = 1000
_BADGES = {
    "theorem": ("PROVEN", "green"),
    "technique": ("TECHNIQUE", "cyan"),
    "failure": ("FAILED", "red"),
    "false_lemma": ("FALSE", "red"),
    "computation": ("COMPUTED", "cyan"),
    "mathlib_api": ("MATHLIB", "cyan"),
    "insight": ("INSIGHT", "yellow"),
}
FINDING_TYPES = tuple(_BADGES)


def line(value: object, limit: int = _LONGEST_TEXT) -> str:
    """Return a stored value as one printable line."""
    return "" if value is None else text.one_line(str(value), limit)


def sections(found: dict[str, list[Row]], limit: int) -> None:
    """Print the first rows of each list that has any, under a heading if there are several."""
    filled = {name: rows for name, rows in found.items() if rows}
    for position, (name, rows) in enumerate(filled.items()):
        if len(filled) > 1:
            heading = f"{name.replace('_', ' ').capitalize()} ({len(rows)})"
            print("\n" * bool(position) + output.paint(heading, "bold"))
        _PRINTERS[name](rows[:limit])
        if len(rows) > limit:
            more = f"{len(rows) - limit} more; add --limit {len(rows)} to see all."
            print(output.paint(more, "dim"))


def _entry(badge: str, style: str, title: object, details: dict[str, object]) -> None:
    print(output.paint(f"[{badge}]", style), line(title))
    seen = {"", line(title)}
    for label, value in details.items():
        if (shown := line(value)) not in seen:
            seen.add(shown)
            print(f"    {label}: {shown}" if label else f"    {shown}")


def _findings(rows: list[Row]) -> None:
    for row in rows:
        details = {
            "why": row["why_failed"],
            "": row["description"],
            "theorem": row["theorem_name"],
            "statement": row["theorem_statement"],
            "technique": row["proof_technique"],
            "counterexample": row["counterexample"],
            "avoid": row["avoid_pattern"],
            "problem": row["problem_id"],
            "domain": row["domain_id"],
        }
        title = line(row["title"]).removeprefix("FALSE: ").removeprefix("FAILED: ")
        _entry(*_BADGES.get(row["finding_type"], _BADGES["insight"]), title, details)


def _false_lemmas(rows: list[Row]) -> None:
    for row in rows:
        details = {
            "why": row["why_false"],
            "statement": row["false_statement"],
            "counterexample": row["counterexample"],
            "avoid": row["avoid_pattern"],
            "instead": row["correct_approach"],
            "evidence": row["evidence_level"],
        }
        _entry(*_BADGES["false_lemma"], row["lemma_name"], details)


def _problems(rows: list[Row]) -> None:
    for row in rows:
        details = {
            "": row["name"],
            "statement": row["statement"],
            "best result": row["best_result"],
        }
        _entry(line(row["status"] or "open", 20).upper(), "yellow", row["id"], details)


def _strategies(rows: list[Row]) -> None:
    for row in rows:
        details = {"learned": row["learned"], "attempts": row["attempts"]}
        _entry(line(row["outcome"] or "untried", 20).upper(), "cyan", row["approach_name"], details)


def _jobs(rows: list[Row]) -> None:
    columns = {"file": "filename", "sorries": "sorry_count", "proven": "proven_count"}
    columns |= {"status": "status", "problem": "problem_id"}
    if any(row["output_file"] for row in rows):
        columns["output"] = "output_file"
    cells = [[line(row[name], 200) for name in columns.values()] for row in rows]
    output.print_table(list(columns), cells, right=(1, 2))


def _techniques(rows: list[Row]) -> None:
    cells = [
        [str(row["uses"]), line(row["technique"], 100), line(", ".join(row["problems"]), 60)]
        for row in rows
    ]
    output.print_table(["uses", "technique", "problems"], cells, right=(0,))


_PRINTERS: dict[str, Callable[[list[Row]], None]] = {
    "findings": _findings,
    "false_lemmas": _false_lemmas,
    "problems": _problems,
    "strategies": _strategies,
    "jobs": _jobs,
    "techniques": _techniques,
}
