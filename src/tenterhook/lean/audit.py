"""Reports on whole trees: the holes that they have, and the proofs that they have lost."""

from itertools import chain

from tenterhook.base.hints import Callable
from tenterhook.base.record import Record
from tenterhook.lean import copies, findings, targets, wording
from tenterhook.lean.declaration import Declaration, declarations_in
from tenterhook.lean.project import Project
from tenterhook.lean.references import find_references
from tenterhook.lean.revision import Matching, Revision
from tenterhook.lean.source import Source

HOLE = "hole"
FALSE_LEMMA = "false-lemma"
LOST = "lost"
WARNING = "warning"
AXIOM = "axiom"
EMPTY = "empty"


class Entry(Record):
    """One line of a report."""

    file: str
    line: int
    column: int
    kind: str
    rule: str  # For a hole its word, and for a false lemma its name.
    declaration: str
    message: str


def _entry(
    source: Source, offset: int, kind: str, rule: str, owner: Declaration | None, message: str
) -> Entry:
    line, column = source.position(offset)
    return Entry(
        file=source.path,
        line=line,
        column=column,
        kind=kind,
        rule=rule,
        declaration=owner.name or owner.kind if owner else "",
        message=message,
    )


def survey(source: Source, lemmas: set[str]) -> list[Entry]:
    """Return a file's holes, its axioms and its references to false lemmas, in order."""
    declarations = list(declarations_in(source))
    entries = [
        _entry(source, offset, HOLE, word, owner, f"{wording.title(owner)} has `{word}`")
        for owner in declarations
        for offset, word in owner.holes
    ]
    for unproved in declarations:
        if unproved.kind == "axiom":
            message = f"{wording.title(unproved)} is assumed without proof"
            entries.append(_entry(source, unproved.start, AXIOM, AXIOM, unproved, message))
        elif unproved.is_empty:
            message = f"{wording.title(unproved)} has no proof or value"
            entries.append(_entry(source, unproved.start, HOLE, EMPTY, unproved, message))
    entries += [_from_finding(found) for found in findings.unclosed(source)]
    later = declarations[::-1]
    for reference in find_references(source, lemmas):
        while later and later[-1].end <= reference.offset:
            later.pop()
        owner = later[-1] if later and later[-1].start <= reference.offset else None
        verb = "has the name of" if reference.declares else "uses"
        subject = wording.title(owner) if owner else "a command"
        message = f"{subject} {verb} the false lemma `{reference.lemma}`"
        entries.append(
            _entry(source, reference.offset, FALSE_LEMMA, reference.lemma, owner, message)
        )
    return sorted(entries, key=lambda entry: (entry.line, entry.column))


def compare(
    revisions: list[Revision], unchanged: dict[str, str], root: str, wanted: Callable[[str], bool]
) -> list[Entry]:
    """Return the losses and warnings in the changed files of a tree, for the wanted paths only."""
    matching = Matching(revisions)
    before = Project(matching.after, root, unchanged.get)
    after = Project(matching.after.values(), root, unchanged.get)
    judge = targets.Targets(before, after)
    altered = list(judge.altered(matching))
    with_holes = (path for path, text in unchanged.items() if wanted(path) and "sorry" in text)
    importing = (
        path for path in with_holes if not set(after.given).isdisjoint(after.imports(path))
    )
    # A project can fail on a changed target, proved or not, and leave its other theorems free.
    proved = [finding.copy() for finding in altered if finding.rule == findings.STATEMENT_CHANGED]
    for finding in proved:
        finding.rule = findings.TARGET_CHANGED
    found = [
        *findings.find_losses(matching),
        *targets.removed(matching),
        *altered,
        *proved,
        *judge.redefined(chain(after.given, importing), matching.renames),
        *findings.find_warnings(matching, after),
        *(finding for source in matching.after.values() for finding in findings.unclosed(source)),
    ]
    found = [
        finding
        for finding in found
        if wanted(finding.source.path) or (finding.old and wanted(finding.old.source.path))
    ]
    found = copies.without_moved(found, after, {}, unchanged)
    found.sort(key=lambda finding: (finding.source.path, finding.offset))
    return list(dict.fromkeys(map(_from_finding, found)))


def _from_finding(finding: findings.Finding) -> Entry:
    kind = LOST if finding.rule in (*findings.LOSSES, findings.DELETED) else WARNING
    owner, message = finding.new or finding.old, wording.describe(finding)
    return _entry(finding.source, finding.offset, kind, finding.rule, owner, message)
