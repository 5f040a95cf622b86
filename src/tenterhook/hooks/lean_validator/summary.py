"""What the user is told at the end of a turn in which Lean files changed."""

from itertools import chain, islice

from tenterhook.base import text
from tenterhook.base.hints import Iterable, Iterator
from tenterhook.core.actions import Actions, TellUser
from tenterhook.core.context import Context
from tenterhook.core.fields import TextList
from tenterhook.core.state import State
from tenterhook.hooks.lean_validator import (
    first_versions,
    grants,
    messages,
    open_targets,
    turn_start,
    watch,
)
from tenterhook.lean import findings, targets
from tenterhook.lean.declaration import declarations_in
from tenterhook.lean.findings import Finding
from tenterhook.lean.helpers import Helpers
from tenterhook.lean.project import Project
from tenterhook.lean.revision import Matching, Revision
from tenterhook.lean.source import THEOREMS, Source

MAX_FILES = 200
MAX_SIZE = 4 << 20

_MAX_NAMED = 4
_MAX_FOLLOWED = 200
_MAX_TOLD = 2000
_HEADINGS = {
    findings.TARGET_CHANGED: "Targets restated, still open",
    findings.STATEMENT_CHANGED: "Proved with a changed statement",
    findings.MEANING_CHANGED: "Proved with a changed meaning",
    findings.TARGET_REMOVED: "Targets removed",
    **dict.fromkeys((*findings.LOSSES, findings.DELETED), "Proofs lost"),
    findings.NEW_AXIOM: "Axioms added",
    findings.OPEN_HELPER: "Called proved, but resting on a hole",
    findings.OPEN_MACRO: "Called proved, but resting on a hole",
    **dict.fromkeys((findings.EXIT, findings.CHECK_OFF), "Checks switched off"),
    findings.UNCLOSED: "Never closed, so holes after it are not counted",
}


class Summaries(State):
    """What the user has been told."""

    topic = "lean-summaries"
    told = TextList([])  # Fingerprints of the findings about targets.


def tell(changed: list[str], exempt: list[str], context: Context) -> Actions:
    """Sum up the changes since the user's prompt, unless they are those of the last summary."""
    turn, state = context.state(turn_start.Turn), context.state(Summaries)
    wanted = [path for path in changed if not grants.path_matches(exempt, path, context.project)]
    revisions, left_out = _read(wanted, context)
    texts = (part for step in revisions for part in (step.after.path, step.after.text))
    latest = text.digest("\0".join([str(left_out), *texts]))
    if not (revisions or left_out) or latest == turn.summed_up:
        return
    found = _findings(Matching(revisions), state.told, context)
    yield TellUser(text="\n".join(_lines(revisions, left_out, found, context)))
    # A hook that raises loses its message.
    try:
        with turn:
            turn.summed_up = latest
        _remember(revisions, found, context)
    except OSError:
        pass


def _remember(revisions: list[Revision], found: list[Finding], context: Context) -> None:
    watched = context.state(watch.Watched).stamps
    for revision in revisions:
        # From now on, a change that the user makes to it can be told from the agent's.
        if revision.after.path not in watched:
            watch.refresh(revision.after.path, context, compare=False)
    with context.state(Summaries) as state:
        state.told = list(dict.fromkeys(state.told + list(map(open_targets.fingerprint, found))))[
            -_MAX_TOLD:
        ]


def _read(changed: list[str], context: Context) -> tuple[list[Revision], int]:
    """Return the files that differ, and the number of those that could not be compared."""
    readable = [
        path for path in changed[:MAX_FILES] if context.host.may_read(path, context.project)
    ]
    earlier = turn_start.texts(readable, context)
    revisions, left_out, room = [], len(changed[MAX_FILES:]), MAX_SIZE
    for path in readable:
        now = watch.read_now(path) if room > 0 and path in earlier else None
        if now is None:
            left_out += 1
        elif now != earlier[path]:
            revisions.append(Revision(path, earlier[path], now))
            room -= max(len(now), len(earlier[path]))
    return revisions, left_out


def _findings(turn: Matching, told: list[str], context: Context) -> list[Finding]:
    now = first_versions.project_now(list(turn.after.values()), context)
    revisions = open_targets.since_first(turn.revisions, context)
    whole = turn if revisions == turn.revisions else Matching(revisions)
    in_turn = targets.Targets(Project(turn.after, now.root, now.text), now).altered(turn)
    # The first version may be that of an earlier turn, whose findings are not repeated.
    touched = {side.name for side in chain(turn.gone, turn.added, *turn.pairs)}
    since_first = (
        found
        for found in chain(
            open_targets.find(turn, whole, now, context), open_targets.restated(turn.added, context)
        )
        if open_targets.fingerprint(found) not in told or (found.old and found.old.name in touched)
    )
    found = [
        *since_first,
        *targets.removed(turn),
        *in_turn,
        *findings.find_losses(turn),
        *_resting_on_holes(turn, now),
        *islice(findings.find_warnings(turn, now), _MAX_FOLLOWED),
        *chain(*map(findings.unclosed, turn.after.values())),
    ]
    found = first_versions.without_moved(found, now, context)
    return [finding for finding in found if finding.rule in _HEADINGS]


def _resting_on_holes(turn: Matching, now: Project) -> Iterator[Finding]:
    """Yield the theorems that were closed or added in the turn, and lead to an open one."""
    helpers = Helpers(now)
    reaching = {source for source in turn.after.values() if helpers.may_reach_hole(source)}
    closed = (new for old, new in turn.pairs if new.source in reaching and not old.finished)
    written = (new for new in chain(closed, turn.added[::-1]) if new.source in reaching)
    proved = (new for new in written if new.kind in THEOREMS and new.finished)
    for theorem in islice(proved, _MAX_FOLLOWED):
        if helper := next(helpers.open_behind(theorem), None):
            rule, source = findings.OPEN_HELPER, theorem.source
            yield Finding(
                rule=rule, source=source, offset=theorem.start, new=theorem, detail=helper.name
            )


def _lines(
    revisions: list[Revision], left_out: int, found: list[Finding], context: Context
) -> Iterator[str]:
    head = (
        f"tenterhook: {text.counted(len(revisions) + left_out, 'Lean file')} changed in this turn."
    )
    if revisions:
        before = _count_holes(revision.before for revision in revisions)
        after = _count_holes(revision.after for revision in revisions)
        where = "it" if len(revisions) + left_out == 1 else "them"
        head += f" Holes in {where}: {before} before, {after} now."
    yield head
    for heading in dict.fromkeys(_HEADINGS.values()):
        listed: dict[str, str] = {}
        for finding in found:
            if _HEADINGS[finding.rule] == heading:
                subject, remark = _label(finding, context)
                listed.setdefault(subject, f"{subject} ({remark})" if remark else subject)
        if listed:
            more = f" and {len(listed) - _MAX_NAMED} more" if len(listed) > _MAX_NAMED else ""
            yield f"{heading}: {', '.join(islice(listed.values(), _MAX_NAMED))}{more}."
    if left_out:
        unread = text.counted(left_out, "file")
        yield f"Not compared: {unread}. Run `tenterhook lean check --base HEAD`."


def _count_holes(sources: Iterable[Source]) -> str:
    total, is_hidden = 0, False
    for source in sources:
        total += sum(len(found.holes) or found.is_empty for found in declarations_in(source))
        is_hidden |= source.unclosed >= 0
    return str(total) if not is_hidden else f"at least {total}" if total else "an unknown number"


def _label(finding: Finding, context: Context) -> tuple[str, str]:
    """Return what a finding is about, and a few words more."""
    declaration = finding.new or finding.old
    detail = text.one_line(finding.detail, 100)
    if declaration and declaration.name:
        subject = f"`{text.one_line(declaration.name, 100)}`"
    else:
        line = finding.source.position(finding.offset)[0]
        subject = f"{messages.shown_path(finding.source.path, context)}:{line}"
    if finding.rule in (findings.OPEN_HELPER, findings.OPEN_MACRO):
        return subject, f"through `{detail}`"
    return subject, "" if finding.rule in findings.LOSSES else detail
