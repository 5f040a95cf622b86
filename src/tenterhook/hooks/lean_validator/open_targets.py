"""Holding the agent to the theorems that it found open, and to those that it stated itself."""

from tenterhook.base import text
from tenterhook.base.hints import Iterator, Sequence
from tenterhook.core.context import Context
from tenterhook.core.fields import TextList, TextTable
from tenterhook.core.state import State, StateError
from tenterhook.hooks.lean_validator import first_versions
from tenterhook.lean import findings, holes, sections, targets
from tenterhook.lean.declaration import Declaration, declarations_in
from tenterhook.lean.findings import Finding
from tenterhook.lean.project import Project
from tenterhook.lean.respelling import Respelling
from tenterhook.lean.revision import Matching, Revision
from tenterhook.lean.source import THEOREMS, Source

_MAX_STUBS = 1000
_MAX_TOLD = 2000
_MAX_RECHECKED = 8
_FEW = 100  # The declarations of a change that are parsed on the chance of finding a target.


class Targets(State):
    """What the session has done to open theorems."""

    topic = "lean-targets"
    # By file and present name, the first statement of each theorem that was restated or closed.
    stubs = TextTable({})
    own = TextList([])  # The keys of those that the agent stated itself.
    closed_in = TextList([])  # The files in which a target was closed.
    told_model = TextList([])  # Fingerprints of the findings that it has had.
    told_user = TextList([])


def since_first(revisions: list[Revision], context: Context) -> list[Revision]:
    """Return the same files' revisions from their first versions."""
    firsts = [
        first_versions.find_or_record(step.after.path, step.before.text, context)
        for step in revisions
    ]
    return [
        step if first == step.before.text else Revision(step.after.path, first, step.after.text)
        for step, first in zip(revisions, firsts, strict=True)
    ]


def find(step: Matching, whole: Matching, now: Project, context: Context) -> Iterator[Finding]:
    """Yield what is wrong with targets, given the last change and all since the first versions."""
    at_first = first_versions.project_at_first(list(whole.after), now, context)
    yield from targets.removed(whole)
    yield from targets.Targets(at_first, now).altered(whole)
    # What remains are the theorems that the agent stated, and those that someone else reopened.
    judged = {new.place for old, new in whole.pairs if targets.is_target(old)}
    stubs = context.state(Targets).stubs
    judge = targets.Targets(Project(step.after, now.root, now.text), now).judge
    for old, new in step.pairs:
        if old.kind not in THEOREMS or new.place in judged or not (old.is_open or stubs):
            continue
        first = stubs.get(_key(old), "")
        if found := _against_stub(first, new, step.renames):
            yield found
        elif old.is_open and new.finished and (found := judge(old, new, step.renames)):
            is_back_to_first = first and found.rule == findings.STATEMENT_CHANGED
            yield from [] if is_back_to_first else [found]


def restated(added: list[Declaration], context: Context) -> Iterator[Finding]:
    """Yield those of some new theorems that are proved in another form than they were stated."""
    if stubs := context.state(Targets).stubs:
        yield from filter(None, (_against_stub(stubs.get(_key(new), ""), new, {}) for new in added))


def _against_stub(stub: str, new: Declaration, renames: dict[str, str]) -> Finding | None:
    if not stub or not new.finished or not (first := next(declarations_in(Source(stub)), None)):
        return None
    if Respelling(first.source, new.source, renames).keeps_target(first, new):
        return None
    rule = findings.STATEMENT_CHANGED
    return Finding(rule=rule, source=new.source, offset=new.start, old=first, new=new)


def review(step: Matching, now: Project, context: Context) -> tuple[list[Finding], set[object]]:
    """Return the new warnings about targets, and the places of the theorems that are targets."""
    state = context.state(Targets)
    revisions = step.revisions
    firsts = [
        first_versions.find_or_record(change.after.path, change.before.text, context)
        for change in revisions
    ]
    texts = firsts + [
        change.before.text for change in revisions if change.before.text not in firsts
    ]
    is_in_play = (
        state.stubs
        or any(map(holes.might_have_hole, texts))
        or any(
            old.is_empty for old in (*step.gone[:_FEW], *(pair[0] for pair in step.pairs[:_FEW]))
        )
    )
    is_in_play = is_in_play or any(map(targets.is_target, step.added[:_FEW]))
    if is_in_play:
        _note_written(revisions, firsts, context)
    if not is_in_play or _only_edits_a_proof(step):
        return [], set()
    revisions = since_first(revisions + _to_recheck(step, state, now), context)
    whole = step if revisions == step.revisions else Matching(revisions)
    found = [
        found for found in find(step, whole, now, context) if found.rule != findings.TARGET_CHANGED
    ]
    places: set[object] = {
        new.place
        for old, new in (*whole.pairs, *step.pairs)
        if not new.has_same_header(old) and (targets.is_target(old) or _key(old) in state.stubs)
    }
    fresh = [finding for finding in found if fingerprint(finding) not in state.told_model]
    remember(step, context, told_model=fresh)
    return fresh, places


def _note_written(revisions: list[Revision], firsts: list[str], context: Context) -> None:
    try:
        for revision, first in zip(revisions, firsts, strict=True):
            first_versions.note_written(revision.after.path, revision.after.text, first, context)
    except StateError:
        pass  # If git brings this version back, it counts as someone else's.


def _only_edits_a_proof(step: Matching) -> bool:
    """Prefilter: tell whether a change lies within one proof, and does not close it."""
    if len(step.pairs) != 1 or len(step.revisions) != 1 or step.gone or step.added:
        return False
    [(old, new)] = step.pairs
    before, after = old.source.text, new.source.text
    return (
        old.kind in THEOREMS
        and not (old.is_open and new.finished)
        and before[: old.body_start] == after[: new.body_start]
        and before[old.code_range[1] :] == after[new.code_range[1] :]
    )


def _to_recheck(step: Matching, state: Targets, now: Project) -> list[Revision]:
    """Return the other files whose closed targets may have another meaning after a change."""
    changed = {revision.after.path for revision in step.revisions}
    others = (path for path in state.closed_in if path not in changed)
    affected = (path for path in others if not changed.isdisjoint(now.imports(path)))
    return [Revision(path, now.text(path), now.text(path)) for path in affected]


def remember(
    step: Matching,
    context: Context,
    *,
    told_model: Sequence[Finding] = (),
    told_user: Sequence[Finding] = (),
) -> None:
    """Record what a change did to targets, and what has been said of it, if that can be done."""
    state = context.state(Targets)
    moved_on = [
        (old, new)
        for old, new in step.pairs[:_MAX_STUBS]
        if old.kind in THEOREMS
        and (targets.is_target(old) or _key(old) in state.stubs)
        and (new.finished or (_key(old), old.statement) != (_key(new), new.statement))
    ]
    own = [_key(new) for new in step.added[:_MAX_STUBS] if targets.is_target(new)]
    own += [_key(new) for old, new in moved_on if _key(old) in state.own]
    if not (moved_on or own or told_model or told_user):
        return
    try:
        with state:
            stubs = {
                _key(new): state.stubs.get(_key(old)) or _as_stub(old) for old, new in moved_on
            }
            state.stubs = dict(list((state.stubs | stubs).items())[-_MAX_STUBS:])
            state.own = _latest(state.own, own, _MAX_STUBS)
            closed_in = [new.source.path for _, new in moved_on if new.finished]
            state.closed_in = _latest(state.closed_in, closed_in, _MAX_RECHECKED)
            state.told_model = _latest(
                state.told_model, list(map(fingerprint, told_model)), _MAX_TOLD
            )
            state.told_user = _latest(state.told_user, list(map(fingerprint, told_user)), _MAX_TOLD)
    except StateError:
        pass


def _latest(known: list[str], added: list[str], most: int) -> list[str]:
    return list(dict.fromkeys(known + added))[-most:]


def forget(changes: Matching, context: Context) -> None:
    """Drop the first statements of theorems that the user has restated or removed."""
    state = context.state(Targets)
    restated = [old for old, new in changes.pairs if state.stubs and old.statement != new.statement]
    try:
        if keys := state.stubs.keys() & map(_key, restated + changes.gone):
            with state:
                state.stubs = {key: stub for key, stub in state.stubs.items() if key not in keys}
    except StateError:
        pass


def removed_in(turn: Matching, context: Context) -> Iterator[Finding]:
    """Yield the targets that a turn removed, except the agent's own from an earlier turn."""
    own = context.state(Targets).own
    return (found for found in targets.removed(turn) if found.old and _key(found.old) not in own)


def fingerprint(finding: Finding) -> str:
    """Return what is the same for a warning that says nothing new."""
    name = finding.old.name if finding.old else ""
    statement = finding.new.statement if finding.new else ""
    return text.digest(f"{finding.rule} {name} {statement} {finding.detail}")


def _key(theorem: Declaration) -> str:
    return f"{theorem.source.path}\n{theorem.name}"


def _as_stub(theorem: Declaration) -> str:
    """Return a text that states a theorem apart from its file."""
    source = theorem.source
    directives = sections.in_force(source, theorem.start)
    lines = [
        source.text[found.start : found.end] for found in directives if found.keyword != "open"
    ]
    statement = source.text[slice(*theorem.statement_range)]
    return "\n".join([*lines, f"{theorem.kind} {theorem.name}{statement}\n:= sorry"])
