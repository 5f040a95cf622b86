"""The techniques that have worked, from both databases."""

from tenterhook.forge import findings
from tenterhook.forge.domains import Domains
from tenterhook.forge.findings import Row
from tenterhook.system.sqlite import Database

Use = tuple[object, object, str | None]  # A technique, the problem, and its domain.


def recorded(knowledge: Database, domains: Domains) -> list[Use]:
    """Return the uses in verified findings and proven strategies."""
    verified = findings.select(knowledge, "WHERE confidence = 'verified' AND proof_technique > ''")
    proven = knowledge.records(
        ("approach_name", "problem_id", "domain_id", "outcome"),
        "strategies",
        "WHERE outcome = 'proven'",
    )
    return [
        (row[column], row["problem_id"], domains.of_finding(row))
        for column, rows in (("proof_technique", verified), ("approach_name", proven))
        for row in rows
    ]


def of_proven_lemmas(tracking: Database, domains: Domains) -> list[Use]:
    """Return the uses in the proven lemmas of tracking.db, under the catalogue's names if any."""
    names = {row["id"]: row["name"] for row in tracking.records(("id", "name"), "proof_techniques")}
    linked: dict[object, list[object]] = {}
    for link in tracking.records(("lemma_id", "technique_id"), "lemma_techniques"):
        linked.setdefault(link["lemma_id"], []).append(link["technique_id"])
    columns = ("id", "proof_status", "proof_technique", "frontier_id")
    return [
        (names.get(technique) or technique, lemma["frontier_id"], domains.of(lemma["frontier_id"]))
        for lemma in tracking.records(columns, "literature_lemmas", "WHERE proof_status = 'proven'")
        for technique in linked.get(lemma["id"], [lemma["proof_technique"]])
    ]


def ranked(uses: list[Use], domain: str) -> list[Row]:
    """Return the techniques used in a domain, or in any, the most used first."""
    problems: dict[str, list[str]] = {}
    for technique, problem, used_in in uses:
        if technique and domain in ("", used_in):
            problems.setdefault(str(technique), []).append(str(problem or ""))
    most_used_first = sorted(problems.items(), key=lambda pair: (-len(pair[1]), pair[0]))
    return [
        {"technique": technique, "uses": len(used_on), "problems": sorted(set(used_on) - {""})}
        for technique, used_on in most_used_first
    ]
