"""What `mk` makes of the other tables of tracking.db, whoever has imported from it before."""

import pytest

from tests.support import forge
from tests.support.forge import KNOWLEDGE, TRACKING, done

PROVEN = {"verified": 1, "sorry_count": 0}
JOBS = [
    done("slot1_fan.lean", uuid="u1", problem_id="fans", frontier_id="covers", **PROVEN)
    | {"pattern": "submitted"},
    done("slot2_gap.lean", uuid="u2", problem_id="gaps", **PROVEN),
    done("slot3_fan.lean", frontier_id="covers"),
]
TABLES = {
    "candidate_problems": [
        {"id": "fan_small", "frontier_id": "covers", "domain": "graph_theory", "status": "active"},
        {"id": "gaps_bounded", "frontier_id": "sweep", "domain": "number_theory"},
        {"id": "knots", "name": "Knot sums", "frontier_id": "sweep", "domain": "Topology"},
    ],
    "frontiers": [{"id": "covers", "name": "Triangle covers"}],
    "erdos_full": [{"number": "77", "tags": '["ramsey theory", "graph theory"]'}],
    "proven_theorems": [
        {"submission_id": 1, "theorem_name": "fan_le", "theorem_type": "lemma", "statement": "≤"},
        {"submission_id": 1, "theorem_name": "fan_ge", "statement": "≥", "proof_complete": 1},
        {"submission_id": 3, "theorem_name": "fan_le", "statement": "≤ again"},
        {"submission_id": 1, "theorem_name": "unfinished", "proof_complete": 0},
        {"submission_id": 1, "theorem_name": "misdefined", "definition_correct": 0},
    ],
    "failed_approaches": [
        {"approach_name": "Greedy", "frontier_id": "covers", "why_failed": "It overshoots."}
        | {"submission_uuid": "u1", "learned_insight": "Count apexes."},
        {"approach_name": "Averaging", "frontier_id": "covers", "problem_id": "wheel"}
        | {"submission_uuid": "u1", "why_failed": "Too weak."},
        {"approach_name": "Greedy", "problem_id": "gaps", "why_failed": "It overshoots."},
    ],
}


@pytest.fixture
def mk(program):
    path = forge.tracking(program.project, JOBS)
    for name, rows in TABLES.items():
        forge.table(path, name, ", ".join({column for row in rows for column in row}), rows)

    def run(*arguments):
        answer = program.run("mk", *arguments, "--json")
        assert (answer.code, answer.stderr) == (0, "")
        return answer.json

    return run


def titles(answer):
    return sorted(row["title"] for row in answer["findings"])


def store(program, *rows):
    """Make a knowledge base that holds just these findings, each given as SQL."""
    program.run("mk", "note", "x")
    statements = (f"INSERT INTO findings {row};" for row in rows)
    return forge.script(program.project / KNOWLEDGE, "DELETE FROM findings;" + "".join(statements))


def test_every_table_is_imported_once(program, mk):
    before = (program.project / TRACKING).read_bytes()
    first, second = mk("init"), mk("init")
    assert (first["added"], first["problems"]) == (
        {"theorem": 5, "failure": 3, "false_lemma": 0},
        3,
    )
    assert (sum(second["added"].values()), second["problems"]) == (0, 0)
    assert (program.project / TRACKING).read_bytes() == before
    assert titles(mk("search", "fan_le")) == ["fan_le (lemma)", "fan_le (theorem)"]
    assert titles(mk("search", "apexes")) == ["FAILED: Greedy"]
    problems = "SELECT id, name, domain_id, status FROM problems"
    assert forge.query(program.project / KNOWLEDGE, problems) == [
        ("fan_small", "fan_small", "combinatorics", "in_flight"),
        ("gaps_bounded", "gaps_bounded", "nt", "open"),
        ("knots", "Knot sums", "topology", "open"),
    ]


@pytest.mark.parametrize(
    ("keyword", "count"), [("", 3), ("overshoots", 2), ("covers", 2), ("triangle", 2), ("no", 0)]
)
def test_failed_approaches_are_found_once_with_or_without_init(mk, keyword, count):
    before = titles(mk("failed", keyword))
    mk("init")
    assert len(before) == count and titles(mk("failed", keyword)) == before


@pytest.mark.parametrize(
    ("problem", "domain"),
    [
        ("Fan-Small", "combinatorics"),
        ("covers", "combinatorics"),
        ("fans", "combinatorics"),
        ("wheel", "combinatorics"),
        ("gaps", "number_theory"),
        ("gaps_bounded_v2", "nt"),
        ("knots", "topology"),
        ("erdos_77", "graph_theory"),
        ("gaps_other", ""),
        ("sweep", ""),
        ("erdos7", ""),
    ],
)
def test_a_finding_has_the_domain_of_its_problem(mk, problem, domain):
    mk("note", "needle", "--problem", problem)
    if domain:
        assert titles(mk("search", "needle", "--domain", domain)) == ["needle"]
    else:
        assert mk("stats")["knowledge"]["by_domain"] == {"none": 1}
    assert not titles(mk("search", "needle", "--domain", "algebra"))


def test_a_domain_that_the_user_gave_stands(mk):
    mk("note", "needle", "--problem", "knots", "--domain", "algebra")
    assert mk("stats")["knowledge"]["by_domain"] == {"algebra": 1}


def test_after_the_first_releases_import(program, mk):
    path = store(
        program,
        "(finding_type, title, description, problem_id, source_submission_uuid, source_file,"
        " proof_technique, confidence) VALUES ('theorem', 'fans: slot1_fan.lean', 'Verified',"
        " 'fans', 'u1', 'slot1_fan.lean', 'submitted', 'verified')",
    )
    before = forge.query(path, "SELECT * FROM findings")
    assert mk("strategies")["techniques"] == []
    [found] = mk("search", "verified", "--domain", "combinatorics")["findings"]
    assert (found["domain_id"], found["proof_technique"]) == ("combinatorics", None)
    assert mk("init")["added"] == {"theorem": 4, "failure": 3, "false_lemma": 0}
    assert forge.query(path, "SELECT * FROM findings")[:1] == before


def test_after_math_forges_own_import(program, mk):
    theorem = (
        "(finding_type, domain_id, tags, description, title, theorem_name, theorem_statement,"
        " problem_id, source_slot, source_submission_uuid) VALUES ('theorem', 'nt', 'migrated', '',"
    )
    failure = "(finding_type, description, title, problem_id, why_failed) VALUES ('failure', '',"
    path = store(
        program,
        f"{theorem} 'fan_le (lemma)', 'fan_le', '≤', 'fans', 1, 'u1')",
        f"{theorem} 'fan_le (theorem)', 'fan_le', '≤ again', '', 3, NULL)",
        f"{failure} 'FAILED: Greedy', 'covers', 'It overshoots.')",
        "(finding_type, description, title, theorem_name, source_slot, source_file,"
        " proof_technique, confidence) VALUES ('theorem', '', 'fan_ge (theorem)', 'fan_ge', 1,"
        " 'out/slot1_result.lean', 'induction', 'verified')",
    )
    forge.script(path, "INSERT INTO problems (id, name) VALUES ('knots', 'Mine')")
    imported = mk("init")
    assert imported["added"] == {"theorem": 1, "failure": 2, "false_lemma": 0}
    assert imported["problems"] == 2 and mk("find", "knots")["problems"][0]["name"] == "Mine"
    assert "fan_le (lemma)" in titles(mk("search", "fan_le", "--domain", "combinatorics"))
    assert [row["technique"] for row in mk("strategies")["techniques"]] == ["induction"]


def test_techniques_come_from_proofs_and_not_from_jobs(program, mk):
    path = program.project / TRACKING
    lemmas = [("a", "proven", "by cases"), ("b", "proven", "omega"), ("c", "axiom", "magic")]
    columns = ("id", "proof_status", "proof_technique", "frontier_id")
    rows = [dict(zip(columns, (*lemma, "covers"), strict=True)) for lemma in lemmas]
    forge.table(path, "literature_lemmas", ", ".join(columns), rows)
    forge.table(path, "proof_techniques", "id, name", [{"id": "cases", "name": "Case split"}])
    link = {"lemma_id": "a", "technique_id": "cases"}
    forge.table(path, "lemma_techniques", "lemma_id, technique_id", [link])
    mk("init")
    mk("note", "Parity", "--technique", "omega", "--confidence", "verified", "--problem", "gaps")

    def ranking(*domain):
        return [(row["technique"], row["uses"]) for row in mk("strategies", *domain)["techniques"]]

    assert ranking() == [("omega", 2), ("Case split", 1)]
    assert ranking("nt") == [("omega", 1)]
    assert titles(mk("search", "submitted")) == ["fans: slot1_fan.lean"]


def test_a_theorem_that_is_also_a_false_lemma_says_so(mk):
    mk("refute", "fan_ge", "--why", "Not for K4.")
    mk("init")
    [found] = [row for row in mk("search", "fan_ge")["findings"] if row["theorem_name"]]
    assert found["confidence"] == "low" and "`mk failed fan_ge`" in found["description"]


def test_a_knowledge_base_with_few_columns_gets_each_row_once(program, mk):
    path = forge.table(program.project / KNOWLEDGE, "findings", "title")
    mk("init")
    mk("init")
    assert forge.query(path, "SELECT count(*) FROM findings") == [(8,)]
    assert forge.query(path, "SELECT count(*) FROM problems") == [(3,)]


@pytest.mark.parametrize("value", [None, 7, b"\xff"])
def test_tables_with_one_odd_column(program, value):
    columns = ("id", "id", "number", "theorem_name", "approach_name")
    for name, column in zip(TABLES, columns, strict=True):
        forge.table(program.project / TRACKING, name, column, [{column: value}])
    for command in ("init", "failed", "find 7", "strategies", "search 7 --domain nt", "stats"):
        answer = program.run("mk", *command.split())
        assert (answer.code, answer.stderr) == (0, "")
    assert "Imported 0 new" in program.run("mk", "init").stdout
