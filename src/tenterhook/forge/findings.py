"""Queries on the two databases. User input is always passed as a parameter, never as SQL."""

from tenterhook.base.hints import Any, Sequence
from tenterhook.forge import jobs
from tenterhook.forge.domains import Domains
from tenterhook.system.sqlite import Database

Row = dict[str, Any]

FINDING = (
    *("id", "finding_type", "title", "description", "domain_id", "problem_id", "source_file"),
    *("theorem_name", "theorem_statement", "proof_technique", "counterexample", "why_failed"),
    *("avoid_pattern", "confidence", "tags", "created_at", "source_submission_uuid"),
)
FALSE_LEMMA = (
    *("lemma_name", "false_statement", "why_false", "counterexample", "correct_approach"),
    *("avoid_pattern", "evidence_level", "frontier_id", "created_at"),
)
_APPROACH = (
    *("id", "approach_name", "approach_description", "why_failed", "avoid_pattern"),
    *("learned_insight", "problem_id", "frontier_id", "failure_category", "submission_uuid"),
    "created_at",
)
_PROBLEM = ("id", "name", "domain_id", "status", "statement", "best_result")
_STRATEGY = (
    "problem_id",
    "problem_name",
    "domain_id",
    "approach_name",
    "outcome",
    "attempts",
    "learned",
)
_SEARCHED = (
    *("title", "description", "problem_id", "theorem_name", "theorem_statement"),
    *("proof_technique", "tags", "why_failed"),
)
# One problem goes by erdos364, erdos_364 and "Erdos 364", so separators in these do not count.
_NAMES = ("id", "name", "problem_id", "problem_name", "frontier_id", "filename", "title")
_MAX_WORDS = 64
# BM25 weights for the columns above: a word in a title or a name counts for more.
_RANK = "bm25(findings_fts, 4, 1, 0, 4, 1, 2, 2, 1)"


def _contains(columns: Sequence[str]) -> str:
    """Return the condition that one of the columns holds the first parameter, in any case."""
    tests = [f"instr(lower({name}), lower(?1))" for name in columns]
    wanted = f"nullif({_normalized('?1')}, '')"
    tests += [f"instr({_normalized(name)}, {wanted})" for name in columns if name in _NAMES]
    return f"ifnull({' OR '.join(tests)}, 0)"


def _normalized(value: str) -> str:
    return f"replace(replace(replace(lower({value}), '_', ''), '-', ''), ' ', '')"


def select(knowledge: Database, rest: str, values: Sequence[object] = ()) -> list[Row]:
    """Return the findings that the clauses in `rest` choose."""
    rows = knowledge.records(FINDING, "findings", rest, values)
    for row in rows:
        is_from_job = row["source_file"] or row["source_submission_uuid"]
        # A finding about a whole job has read no proof. Release 0.1.0 put the job's label here.
        if (
            is_from_job
            and row["finding_type"] in ("theorem", "failure")
            and not row["theorem_name"]
        ):
            row["proof_technique"] = None
    return rows


def search(
    knowledge: Database,
    query: str,
    domain: str,
    domains: Domains | None = None,
    *,
    loose: bool = True,
) -> list[Row]:
    """Return the findings with every word, else with the text, else if `loose` with any word."""
    if not query.strip():
        return []
    words = query.split()[:_MAX_WORDS]

    def in_domain(rest: str, value: str) -> list[Row]:
        rows = select(knowledge, rest, (value,))
        if domains:
            rows = [row | {"domain_id": domains.of_finding(row)} for row in rows]
        return [row for row in rows if domain in ("", row["domain_id"])]

    def ranked(operator: str) -> list[Row]:
        if not knowledge.rows("SELECT 1 FROM sqlite_master WHERE name = 'findings_fts'"):
            return []
        hits = (
            f"SELECT rowid AS hit, {_RANK} AS score FROM findings_fts WHERE findings_fts MATCH ?1"
        )
        rest = f"JOIN ({hits}) ON hit = id ORDER BY score, id DESC"
        return in_domain(rest, operator.join(map(_phrase, words)))

    # The index holds no symbols, parts of words or problem ids.
    literal = f"WHERE {_contains(_SEARCHED)} ORDER BY id DESC"
    return ranked(" ") or in_domain(literal, query.strip()) or (ranked(" OR ") if loose else [])


def _phrase(word: str) -> str:
    return '"' + word.replace('"', '""') + ('"*' if word.endswith("*") else '"')


def domain_names(knowledge: Database) -> list[str]:
    """Return every domain that is declared or in use."""
    rows = knowledge.records(("id",), "domains")
    rows += knowledge.records(("domain_id",), "findings", "GROUP BY 1")
    return sorted({str(value) for row in rows for value in row.values() if value})


def failures(knowledge: Database, keyword: str) -> list[Row]:
    """Return the findings about what is false or did not work, newest first."""
    mentions = _contains(("title", "description", "why_failed", "problem_id"))
    rest = f"WHERE finding_type IN ('failure', 'false_lemma') AND {mentions} ORDER BY id DESC"
    return select(knowledge, rest, (keyword,))


def failed_approaches(tracking: Database, keyword: str) -> list[Row]:
    """Return the failed approaches that mention a keyword, or whose frontier does; newest first."""
    mentions = _contains(_APPROACH[1:-2])
    if frontiers := tracking.source("frontiers", ("id", "name")):
        mentions += f" OR frontier_id IN (SELECT id FROM {frontiers} WHERE {_contains(['name'])})"
    rest = f"WHERE {mentions} ORDER BY id DESC"
    return tracking.records(_APPROACH, "failed_approaches", rest, (keyword,))


def false_lemmas(tracking: Database, keyword: str) -> list[Row]:
    """Return the false lemmas that mention a keyword, an exact match of the name first."""
    mentions = _contains(("lemma_name", "false_statement", "why_false", "frontier_id"))
    order = f"lemma_name = ?1 DESC, {_contains(['lemma_name'])} DESC, lemma_name"
    rest = f"WHERE {mentions} ORDER BY {order}"
    return tracking.records(FALSE_LEMMA, "false_lemmas", rest, (keyword,))


def about_problem(knowledge: Database, problem: str) -> dict[str, list[Row]]:
    """Return the problems, findings and strategies that mention a problem, exact matches first."""

    def mentioning(key: str, other: str) -> tuple[str, tuple[str]]:
        return f"WHERE {_contains((key, other))} ORDER BY {key} IS ?1 DESC", (problem,)

    return {
        "problems": knowledge.records(_PROBLEM, "problems", *mentioning("id", "name")),
        "findings": select(knowledge, *mentioning("problem_id", "title")),
        "strategies": knowledge.records(
            _STRATEGY, "strategies", *mentioning("problem_id", "problem_name")
        ),
    }


def jobs_for(tracking: Database, problem: str) -> list[Row]:
    """Return the jobs that mention a problem, exact matches and then the newest first."""
    order = f"problem_id IS ?1 DESC, {jobs.NEWEST_FIRST}"
    rest = f"WHERE {_contains(('problem_id', 'filename'))} ORDER BY {order}"
    return tracking.records(jobs.COLUMNS, "submissions", rest, (problem,))


def unfinished(tracking: Database, most_sorries: int, *, with_output: bool) -> list[Row]:
    """Return the results that have a few sorries left, the nearest to done first."""
    condition = f"sorry_count BETWEEN 1 AND {most_sorries} AND NOT {jobs.DISPROVEN}"
    if with_output:
        condition += " AND output_file > ''"
    rest = f"WHERE {condition} ORDER BY sorry_count, proven_count DESC, {jobs.NEWEST_FIRST}"
    return tracking.records(jobs.COLUMNS, "submissions", rest)


def tally(database: Database, table: str, column: str) -> dict[str, int]:
    """Return how many rows have each value of a column, the commonest first."""
    if not (source := database.source(table, (column,))):
        return {}
    value = f"coalesce(CAST({column} AS TEXT), 'none')"
    return dict(
        database.rows(f"SELECT {value}, count(*) FROM {source} GROUP BY 1 ORDER BY 2 DESC, 1")
    )
