"""Which domain a finding belongs to, going by what tracking.db says of its problem.

It is worked out when findings are read too, because a stored finding is never changed.
"""

from tenterhook.base.hints import Any, Iterable
from tenterhook.base.patterns import Pattern
from tenterhook.system.sqlite import Database

_STANDARD = ("nt", "algebra", "combinatorics", "analysis")
# tracking.db's names for the domains of knowledge.db.
_RENAMED = {"number_theory": "nt", "graph_theory": "combinatorics"}
_WORD = Pattern(r"[^\W_]++")
_QUOTED = Pattern(r'"([^"]*+)"')
_MAX_WORDS = 16


def standard_name(domain: object) -> str:
    """Return knowledge.db's name for a domain."""
    name = "_".join(_words(domain))
    return _RENAMED.get(name, name)


class Domains:
    """The domains of a project's problems and jobs. Where its records disagree, there is none."""

    def __init__(self, tracking: Database | None = None) -> None:
        self._problems: dict[str, str] = {}
        self._families: dict[str, str] = {}
        self._jobs: dict[object, str] = {}
        if tracking is None:
            return
        candidates = tracking.records(("id", "frontier_id", "domain"), "candidate_problems")
        stated = [(row, standard_name(row["domain"])) for row in candidates]
        # A frontier is a group of problems.
        frontiers = _agreed((_key(row["frontier_id"]), domain) for row, domain in stated)
        own = _agreed((_key(row["id"]), domain) for row, domain in stated)
        self._problems = _catalogued(tracking) | frontiers | own
        self._families = _agreed(
            (start, domain) for row, domain in stated for start in _starts(row["id"])
        )
        jobs = tracking.records(("uuid", "filename", "problem_id", "frontier_id"), "submissions")
        grouped = jobs + tracking.records(("problem_id", "frontier_id"), "failed_approaches")
        members = _agreed((_key(row["problem_id"]), self.of(row["frontier_id"])) for row in grouped)
        self._problems = members | self._problems
        placed = [(job, self.of(job["problem_id"], job["frontier_id"])) for job in jobs]
        self._jobs = _agreed(
            (job[column], domain) for job, domain in placed for column in ("uuid", "filename")
        )

    def names(self) -> set[str]:
        """Return every domain that some problem has."""
        return set(self._problems.values())

    def of(self, *problems: object) -> str:
        """Return the domain of the first problem or frontier that has one, or nothing."""
        for problem in problems:
            # `a_b` has the domain of `a`, or that of `a_b_c`. That of `a_c` says nothing.
            found = [*map(self._problems.get, _starts(problem)), self._families.get(_key(problem))]
            if domain := next(filter(None, found), ""):
                return domain
        return ""

    def of_finding(self, finding: dict[str, Any]) -> str | None:
        """Return a finding's own domain, or else that of its problem or job."""
        derived = (
            self.of(finding.get("problem_id"))
            or self._jobs.get(finding.get("source_submission_uuid"))
            or self._jobs.get(finding.get("source_file"))
        )
        stored = finding.get("domain_id")
        # math-forge's importer gives all findings of a type one domain, whatever they are about.
        is_guess = "migrated" in str(finding.get("tags")).split(",")
        return derived or stored if is_guess else stored or derived


def _catalogued(tracking: Database) -> dict[str, str]:
    """Return the domains of the Erdős problems, each from the first of its tags that names one."""
    found = {}
    for row in tracking.records(("number", "tags"), "erdos_full", "WHERE number > ''"):
        tags = map(standard_name, _QUOTED.findall(str(row["tags"])))
        if domain := next((tag for tag in tags if tag in _STANDARD), ""):
            found[_key(f"erdos{row['number']}")] = domain
    return found


def _agreed(pairs: Iterable[tuple[Any, str]]) -> dict[Any, str]:
    seen: dict[Any, set[str]] = {}
    for key, domain in pairs:
        if key and domain:
            seen.setdefault(key, set()).add(domain)
    return {key: domains.pop() for key, domains in seen.items() if len(domains) == 1}


def _words(name: object) -> list[str]:
    return _WORD.findall(str(name or "").lower())[:_MAX_WORDS]


def _key(name: object) -> str:
    return "".join(_words(name))


def _starts(name: object) -> list[str]:
    """Return a name's key, then the keys of its first words, the longest first."""
    words = _words(name)
    return ["".join(words[:count]) for count in range(len(words), 0, -1)]
