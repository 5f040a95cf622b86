"""The rows of tracking.db, as rows of knowledge.db. Titles are those of math-forge's importer."""

from tenterhook.base.patterns import Pattern
from tenterhook.forge import domains, findings, jobs
from tenterhook.forge.findings import Row
from tenterhook.system import paths
from tenterhook.system.sqlite import Database

_SLOT = Pattern(r"slot([0-9]{1,9}+)")
_THEOREM = (
    *("submission_id", "theorem_name", "theorem_type", "statement", "proof_complete"),
    *("definition_correct", "extracted_at"),
)
_CANDIDATE = (
    *("id", "name", "domain", "status", "statement", "submissions_count", "proven_count"),
    *("false_lemma_count", "created_at"),
)
# knowledge.db allows only these and `open`.
_PROBLEM_STATUSES = {
    **dict.fromkeys(("proven", "known_proven", "known_formalization"), "proven"),
    **dict.fromkeys(("partial", "mixed"), "partial"),
    **dict.fromkeys(("false", "disproven"), "false"),
    **dict.fromkeys(("in_flight", "active"), "in_flight"),
}


def all_findings(tracking: Database) -> list[Row]:
    """Return a finding for each settled job, proven theorem, failed approach and false lemma."""
    columns = (*jobs.COLUMNS, "notes", "pattern")
    proven = tracking.records(columns, "submissions", f"WHERE {jobs.PROVEN}")
    disproven = tracking.records(columns, "submissions", f"WHERE {jobs.DISPROVEN}")
    lemmas = findings.false_lemmas(tracking, "")
    found = [
        *(_outcome(job, proven=True) for job in proven),
        *(_outcome(job, proven=False) for job in disproven),
        *_theorems(tracking, {lemma["lemma_name"] for lemma in lemmas}),
        *map(failure, reversed(findings.failed_approaches(tracking, ""))),
        *map(refutation, lemmas),
    ]
    known = domains.Domains(tracking)
    return [finding | {"domain_id": known.of_finding(finding)} for finding in found]


def problems(tracking: Database) -> list[Row]:
    """Return a problem for each candidate."""
    return [
        {
            "id": str(row["id"]),
            "name": row["name"] or row["id"],
            "domain_id": domains.standard_name(row["domain"]),
            "status": _PROBLEM_STATUSES.get(str(row["status"]).lower(), "open"),
            "statement": row["statement"],
            "submission_count": row["submissions_count"],
            "proven_count": row["proven_count"],
            "failed_count": row["false_lemma_count"],
            "created_at": row["created_at"],
        }
        for row in tracking.records(_CANDIDATE, "candidate_problems")
        if row["id"]
    ]


def _outcome(job: Row, *, proven: bool) -> Row:
    name = paths.name(str(job["filename"] or f"job {job['id']}"))
    verdict = "Verified with no sorry" if proven else f"The job ended as {job['status']}"
    if proven and job["proven_count"]:
        verdict += f" ({job['proven_count']} proven)"
    return {
        "finding_type": "theorem" if proven else "failure",
        "title": f"{job['problem_id']}: {name}" if job["problem_id"] else name,
        "description": f"{verdict}. {job['notes'] or ''}".strip(),
        "problem_id": job["problem_id"],
        "source_slot": _slot(name),
        "source_submission_uuid": job["uuid"],
        "source_file": job["filename"],
        "tags": job["pattern"],  # How the job was prepared, which says nothing of the proof.
        "confidence": "verified" if proven else "disproven",
        "created_at": job["completed_at"] or job["submitted_at"] or job["created_at"],
    }


def _theorems(tracking: Database, false_names: set[object]) -> list[Row]:
    columns = ("id", "uuid", "filename", "problem_id", "frontier_id")
    sources = {job["id"]: job for job in tracking.records(columns, "submissions")}
    sound = "WHERE theorem_name > '' AND proof_complete IS NOT 0 AND definition_correct IS NOT 0"
    found = []
    for row in tracking.records(_THEOREM, "proven_theorems", sound):
        job, name = sources.get(row["submission_id"], {}), row["theorem_name"]
        description = f"Proven in {job['filename']}." if job.get("filename") else "Proven."
        if name in false_names:
            description += f" But a lemma of this name is false: see `mk failed {name}`."
        found.append(
            {
                "finding_type": "theorem",
                "title": f"{name} ({row['theorem_type'] or 'theorem'})",
                "description": description,
                "problem_id": job.get("problem_id") or job.get("frontier_id"),
                "source_slot": _slot(job.get("filename")),
                "source_submission_uuid": job.get("uuid"),
                "theorem_name": name,
                "theorem_statement": row["statement"],
                "confidence": "low" if name in false_names else "verified",
                "created_at": row["extracted_at"],
            }
        )
    return found


def failure(approach: Row) -> Row:
    """Return the finding for a row of `failed_approaches`."""
    learned = approach["learned_insight"] and f"Learned: {approach['learned_insight']}"
    described = " ".join(str(part) for part in (approach["approach_description"], learned) if part)
    tags = (approach["failure_category"], approach["frontier_id"])
    return {
        "finding_type": "failure",
        "title": f"FAILED: {approach['approach_name'] or 'approach ' + str(approach['id'])}",
        "description": described or approach["why_failed"] or "It did not work.",
        "problem_id": approach["problem_id"] or approach["frontier_id"],
        "source_submission_uuid": approach["submission_uuid"],
        "why_failed": approach["why_failed"],
        "avoid_pattern": approach["avoid_pattern"],
        "confidence": "high",
        "tags": ",".join(str(tag) for tag in tags if tag),
        "created_at": approach["created_at"],
    }


def refutation(lemma: Row) -> Row:
    """Return the finding for a row of `false_lemmas`."""
    approach = lemma.get("correct_approach")
    reason = lemma["why_false"] or "Known to be false."
    return {
        "finding_type": "false_lemma",
        "title": f"FALSE: {lemma['lemma_name']}",
        "description": f"Instead: {approach}" if approach else reason,
        "problem_id": lemma.get("frontier_id"),
        "theorem_statement": lemma.get("false_statement"),
        "counterexample": lemma.get("counterexample"),
        "why_failed": lemma["why_false"],
        "avoid_pattern": lemma.get("avoid_pattern"),
        "confidence": "disproven",
        "created_at": lemma.get("created_at"),
    }


def _slot(filename: object) -> int | None:
    slot = _SLOT.search(str(filename))
    return int(slot[1]) if slot else None
