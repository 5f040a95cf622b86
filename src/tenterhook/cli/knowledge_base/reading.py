"""The commands of `mk` that only read. They create nothing."""

from argparse import Namespace
from collections import Counter

from tenterhook.base import text
from tenterhook.base.errors import CommandError
from tenterhook.cli import output
from tenterhook.cli.knowledge_base import display
from tenterhook.cli.knowledge_base.databases import ProjectDatabases
from tenterhook.forge import conversion, findings, identity, techniques
from tenterhook.forge.domains import Domains, standard_name
from tenterhook.forge.findings import Row
from tenterhook.system.sqlite import Database


def search(arguments: Namespace, dbs: ProjectDatabases) -> int:
    """Print the findings that best match a query."""
    query = " ".join(arguments.query)
    domains = _domains(dbs) if arguments.domain else None
    domain = _known_domain(dbs, arguments.domain, domains)

    def matches(*, loose: bool) -> list[Row] | None:
        return dbs.query(
            dbs.knowledge, lambda db: findings.search(db, query, domain, domains, loose=loose)
        )

    found = matches(loose=False)
    if not found and not dbs.unreadable:
        found = matches(loose=True)
        if found and not arguments.json:
            print("No finding has every word. These have some:\n")
    nothing = f'No finding matches "{display.line(query, 200)}".'
    if not found and not dbs.query(dbs.knowledge, lambda db: db.count("findings")):
        fill = "`mk init` imports tracking.db" if dbs.tracking.exists() else "`mk note` adds one"
        nothing += f" There are none yet; {fill}."
    return _report(arguments, dbs, {"findings": found or []}, nothing)


def find(arguments: Namespace, dbs: ProjectDatabases) -> int:
    """Print all that is known about one problem."""
    problem = " ".join(arguments.problem)
    found: dict[str, list[Row]] = {"problems": [], "findings": [], "strategies": []}
    found |= dbs.query(dbs.knowledge, lambda db: findings.about_problem(db, problem)) or {}
    lemmas = dbs.query(dbs.tracking, lambda db: findings.false_lemmas(db, problem)) or []
    stored = _without_duplicates(found["findings"], lemmas)
    found |= {"false_lemmas": lemmas, "findings": _with_failed_approaches(dbs, stored, problem)}
    found["jobs"] = dbs.query(dbs.tracking, lambda db: findings.jobs_for(db, problem)) or []
    return _report(arguments, dbs, found, f'Nothing is known about "{display.line(problem, 200)}".')


def failed(arguments: Namespace, dbs: ProjectDatabases) -> int:
    """Print false lemmas and failed approaches. Those in tracking.db need no `mk init`."""
    keyword = " ".join(arguments.keyword)
    lemmas = dbs.query(dbs.tracking, lambda db: findings.false_lemmas(db, keyword)) or []
    failures = dbs.query(dbs.knowledge, lambda db: findings.failures(db, keyword)) or []
    failures = _with_failed_approaches(dbs, _without_duplicates(failures, lemmas), keyword)
    found = {"false_lemmas": lemmas, "findings": failures}
    which = f'mentions "{display.line(keyword, 200)}"' if keyword else "is recorded"
    return _report(arguments, dbs, found, f"No false lemma or failed approach {which}.")


def strategies(arguments: Namespace, dbs: ProjectDatabases) -> int:
    """Print the techniques that have worked."""
    domains = _domains(dbs)
    domain = _known_domain(dbs, arguments.domain, domains)
    uses = dbs.query(dbs.knowledge, lambda db: techniques.recorded(db, domains)) or []
    uses += dbs.query(dbs.tracking, lambda db: techniques.of_proven_lemmas(db, domains)) or []
    found = techniques.ranked(uses, domain)
    how = "`mk note TEXT --technique NAME --confidence verified`"
    nothing = f"No verified technique is recorded. Add one with {how}."
    return _report(arguments, dbs, {"techniques": found}, nothing)


def partials(arguments: Namespace, dbs: ProjectDatabases) -> int:
    """Print the results with one sorry left."""
    found = dbs.query(dbs.tracking, lambda db: findings.unfinished(db, 1, with_output=False))
    return _report_jobs(arguments, dbs, found, "No result has exactly one sorry left.")


def resubmittable(arguments: Namespace, dbs: ProjectDatabases) -> int:
    """Print the results that have a few sorries and an output file to start from."""
    found = dbs.query(dbs.tracking, lambda db: findings.unfinished(db, 3, with_output=True))
    nothing = "No result has both 1 to 3 sorries and a recorded output file. Try `mk partials`."
    return _report_jobs(arguments, dbs, found, nothing)


def stats(arguments: Namespace, dbs: ProjectDatabases) -> int:
    """Print where the databases are and how much they hold."""
    report = {}
    domains = _domains(dbs)
    for name, where, read in (
        ("knowledge", dbs.knowledge, lambda db: _knowledge_figures(db, domains)),
        ("tracking", dbs.tracking, _tracking_figures),
    ):
        figures = dbs.query(where, read) or {}
        state = "ok" if figures else "unreadable" if where.exists() else "missing"
        report[name] = {"path": where.path, "state": state, **figures}
        if arguments.json:
            continue
        print(output.paint(display.line(where.path), "bold") + ("" if figures else f" ({state})"))
        for label, figure in figures.items():
            if isinstance(figure, dict):
                figure = ", ".join(f"{count} {value}" for value, count in figure.items())
            if figure != "":
                print(f"    {label.replace('_', ' ')}: {display.line(figure)}")
    if arguments.json:
        output.print_json(report)
    return 1 if dbs.unreadable else 0


def _knowledge_figures(knowledge: Database, domains: Domains) -> dict[str, object]:
    placed = (str(domains.of_finding(row) or "none") for row in findings.select(knowledge, ""))
    return {
        "findings": knowledge.count("findings"),
        "by_type": findings.tally(knowledge, "findings", "finding_type"),
        "by_domain": dict(Counter(sorted(placed)).most_common()),
        "problems": knowledge.count("problems"),
        "strategies": knowledge.count("strategies"),
    }


def _tracking_figures(tracking: Database) -> dict[str, object]:
    return {
        "jobs": tracking.count("submissions"),
        "by_status": findings.tally(tracking, "submissions", "status"),
        "false_lemmas": tracking.count("false_lemmas"),
    }


def _domains(dbs: ProjectDatabases) -> Domains:
    return dbs.query(dbs.tracking, Domains) or Domains()


def _known_domain(dbs: ProjectDatabases, domain: str, domains: Domains | None) -> str:
    if not domain or not domains:
        return domain
    stored = dbs.query(dbs.knowledge, findings.domain_names)
    known = sorted(domains.names().union(stored or ()))
    for spelling in (domain, domain.lower(), standard_name(domain)):
        if spelling in known:
            return spelling
    if not stored:
        return domain
    hint = text.suggestion(domain, known) or f" Known: {', '.join(known)}."
    raise CommandError(display.line(f'no domain is named "{domain}".{hint}'))


def _with_failed_approaches(dbs: ProjectDatabases, found: list[Row], keyword: str) -> list[Row]:
    """Add the matching failed approaches of tracking.db that are not among the findings."""
    approaches = dbs.query(dbs.tracking, lambda db: findings.failed_approaches(db, keyword)) or []
    shown, blank = identity.Known(found), dict.fromkeys(findings.FINDING)
    return found + [blank | row for row in map(conversion.failure, approaches) if row not in shown]


def _without_duplicates(found: list[Row], lemmas: list[Row]) -> list[Row]:
    """Leave out the findings that only repeat one of the false lemmas."""
    shown = {(f"FALSE: {lemma['lemma_name']}", lemma["why_false"]) for lemma in lemmas}
    return [row for row in found if (row["title"], row["why_failed"]) not in shown]


def _report_jobs(
    arguments: Namespace, dbs: ProjectDatabases, found: list[Row] | None, nothing: str
) -> int:
    if found is None:
        nothing = f"No jobs are tracked: {display.line(dbs.tracking.path)} does not exist."
    return _report(arguments, dbs, {"jobs": found or []}, nothing)


def _report(
    arguments: Namespace, dbs: ProjectDatabases, found: dict[str, list[Row]], nothing: str
) -> int:
    if arguments.json:
        listed = {name: rows[: arguments.limit] for name, rows in found.items()}
        output.print_json({**listed, "totals": {name: len(rows) for name, rows in found.items()}})
    elif any(found.values()):
        display.sections(found, arguments.limit)
    elif not dbs.unreadable:
        print(nothing)
    return 1 if dbs.unreadable else 0
