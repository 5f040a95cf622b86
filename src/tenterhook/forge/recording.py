"""Adding to the two databases. No row that is already there is ever changed or removed."""

import time

from tenterhook.forge import conversion, creation, findings, identity
from tenterhook.forge.findings import Row
from tenterhook.forge.locations import Databases, Location
from tenterhook.system import runtime, sqlite, sqlite_write

SECONDS = 60


def add_finding(databases: Databases, finding: Row) -> int:
    """Record a finding, and its domain if that is new, and return its id."""
    with _knowledge(databases) as knowledge:
        _ensure_table(knowledge, "findings", creation.KNOWLEDGE_SCHEMA)
        _declare_domains(knowledge, [finding])
        return _insert_all_columns(knowledge, "findings", finding)


def add_false_lemma(tracking: Location, lemma: Row) -> bool:
    """Record a false lemma, unless its name is there already. Tell whether it was new."""
    creation.ensure_tracking(tracking)
    with sqlite_write.Writer(tracking.checked(), SECONDS) as database:
        _ensure_table(database, "false_lemmas", creation.TRACKING_SCHEMA)
        if database.records(
            ("lemma_name",), "false_lemmas", "WHERE lemma_name = ?", (lemma["lemma_name"],)
        ):
            return False
        required = {
            "false_statement": "",
            "counterexample": "",
            "evidence_level": "reasoning_based",
        }
        _insert_all_columns(database, "false_lemmas", lemma, required)
        return True


def add_refutation(databases: Databases, lemma: Row) -> None:
    """Make a false lemma searchable, unless just the same is recorded already."""
    finding = {name: value for name, value in conversion.refutation(lemma).items() if value}
    with _knowledge(databases) as knowledge:
        _ensure_table(knowledge, "findings", creation.KNOWLEDGE_SCHEMA)
        same = "WHERE " + " AND ".join(f"{name} = ?" for name in finding)
        if not knowledge.records(list(finding), "findings", same, list(finding.values())):
            _insert_all_columns(knowledge, "findings", finding)


def import_tracking(databases: Databases) -> tuple[dict[str, int], int]:
    """Add the findings and problems of tracking.db that are not there yet.

    Return how many findings of each type were added, and how many problems.
    """
    candidates, problems = [], []
    if databases.tracking.exists():
        with sqlite.Reader(databases.tracking.checked(), SECONDS) as tracking:
            candidates, problems = conversion.all_findings(tracking), conversion.problems(tracking)
    added = dict.fromkeys(("theorem", "failure", "false_lemma"), 0)
    with _knowledge(databases) as knowledge:
        _ensure_table(knowledge, "findings", creation.KNOWLEDGE_SCHEMA)
        _declare_domains(knowledge, candidates + problems)
        known = identity.Known(knowledge.records(identity.COLUMNS, "findings"))
        for finding in candidates:
            if finding not in known:
                _insert_all_columns(knowledge, "findings", finding)
                known.add(finding)
                added[finding["finding_type"]] += 1
        return added, _add_problems(knowledge, problems)


def _add_problems(knowledge: sqlite_write.Writer, problems: list[Row]) -> int:
    known = {str(row["id"]) for row in knowledge.records(("id",), "problems")}
    new = {problem["id"]: problem for problem in problems if problem["id"] not in known}
    if new and not knowledge.columns("problems"):
        # Only this table: the whole schema would add a second set of triggers to `findings`.
        statements = runtime.read_resource(creation.KNOWLEDGE_SCHEMA).decode().split("\n\n")
        knowledge.rows(next(sql for sql in statements if " EXISTS problems " in sql))
    for problem in new.values():
        _insert_all_columns(knowledge, "problems", problem)
    return len(new)


def _declare_domains(knowledge: sqlite_write.Writer, rows: list[Row]) -> None:
    if knowledge.columns("domains"):
        used = {row["domain_id"] for row in rows if row.get("domain_id")}
        for domain in sorted(used.difference(findings.domain_names(knowledge))):
            knowledge.insert("domains", {"id": domain, "name": domain})


def _knowledge(databases: Databases) -> sqlite_write.Writer:
    creation.ensure_knowledge(databases)
    return sqlite_write.Writer(databases.knowledge.checked(), SECONDS)


def _ensure_table(database: sqlite_write.Writer, table: str, schema: str) -> None:
    if not database.columns(table):
        database.run_script(runtime.read_resource(schema).decode())


def _insert_all_columns(
    database: sqlite_write.Writer, table: str, given: Row, defaults: Row | None = None
) -> int:
    """Insert a row, first adding missing columns so that none of the user's text is lost."""
    given = {name: value for name, value in given.items() if value}
    present = database.columns(table)
    for name in given:
        if name not in present:
            database.rows(f"ALTER TABLE {table} ADD COLUMN {name} TEXT")
    now = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime())
    return database.insert(
        table, {"created_at": now, "updated_at": now, **(defaults or {}), **given}
    )
