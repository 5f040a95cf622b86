"""What the user is told at the end of a turn in which Lean files changed."""

from itertools import chain, islice

from tenterhook.base import text
from tenterhook.base.hints import Iterable, Iterator
from tenterhook.core.actions import Actions, TellUser
from tenterhook.core.context import Context
from tenterhook.hooks.lean_validator import (
    first_versions,
    messages,
    open_targets,
    turn_start,
    watch,
)
from tenterhook.hooks.lean_validator.external_changes import is_checked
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
_MAX_READ = 2000
_MAX_WATCHED = 100
_SECONDS_TO_JUDGE, _SECONDS_TO_FINISH = 1.7, 0.8
_HEADINGS = {
    findings.TARGET_CHANGED: "Targets restated, still open",
    findings.TARGET_REDEFINED: "Targets redefined, still open",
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


def tell(changed: list[str], exempt: list[str], context: Context) -> Actions:
    """Sum up the changes since the user's prompt, unless the last summary said just the same."""
    turn = context.state(turn_start.Turn)
    revisions, left_out = _read(changed, exempt, context)
    if not (revisions or left_out or turn.summed_up):
        return
    matching = Matching(revisions)
    now = first_versions.project_now(list(matching.after.values()), context)
    lines = [_head(revisions, left_out)]
    found: list[Finding] = []
    for finding in _findings(matching, now, context):
        found += [finding] if finding and finding.rule in _HEADINGS else []
        if is_late := context.deadline.left() < _SECONDS_TO_FINISH:
            break
    lines += _listed(found, context)
    if left_out or is_late:
        missing = text.counted(left_out, "file") if left_out else "some of it, for lack of time"
        lines.append(f"Not compared: {missing}. `tenterhook lean check --base REF` has no limit.")
    if (summed_up := text.digest("\n".join(lines))) != turn.summed_up:
        yield TellUser(text="\n".join(lines))
    open_targets.remember(matching, context, told_user=found)
    try:
        with turn:
            turn.summed_up = summed_up
        watched = context.state(watch.Watched).stamps
        for path in [path for path in now.given if path not in watched][:_MAX_WATCHED]:
            # From now on, a change that the user makes to it can be told from the agent's.
            watch.refresh(path, context, compare=False)
    except OSError:
        pass  # A hook that raises loses its message.


def _read(changed: list[str], exempt: list[str], context: Context) -> tuple[list[Revision], int]:
    """Return the files that differ, and the number of those that could not be compared."""
    readable = [path for path in changed[:_MAX_READ] if is_checked(path, exempt, context)]
    earlier = turn_start.texts(readable, context)
    revisions: list[Revision] = []
    left_out, room = len(changed[_MAX_READ:]), MAX_SIZE
    for path in readable:
        now = watch.read_now(path) if path in earlier else None
        if now is not None and now == earlier[path]:
            continue
        has_room = (
            room > 0 and len(revisions) < MAX_FILES and context.deadline.left() > _SECONDS_TO_JUDGE
        )
        if now is not None and has_room:
            revisions.append(Revision(path, earlier[path], now))
            room -= max(len(now), len(earlier[path]))
        else:
            left_out += 1
    return revisions, left_out


def _findings(turn: Matching, now: Project, context: Context) -> Iterator[Finding | None]:
    """Yield the findings, the gravest first, and None after each stage for a look at the clock."""
    in_turn = targets.Targets(Project(turn.after, now.root, now.text), now)
    removals = [*open_targets.removed_in(turn, context), *findings.find_losses(turn)]
    stages = (
        chain(*map(findings.unclosed, turn.after.values())),
        first_versions.without_moved(removals, now, context),
        _since_first(turn, now, context),
        in_turn.altered(turn),
        _resting_on_holes(turn, now),
        islice(findings.find_warnings(turn, now), _MAX_FOLLOWED),
        in_turn.redefined(_affected(now, context), turn.renames),
    )
    for stage in stages:
        yield from stage
        yield None


def _since_first(turn: Matching, now: Project, context: Context) -> Iterator[Finding]:
    """Yield what differs from the first versions. What an earlier turn did is told only once."""
    revisions = open_targets.since_first(turn.revisions, context)
    whole = turn if revisions == turn.revisions else Matching(revisions)
    told = context.state(open_targets.Targets).told_user
    touched = {side.name for side in chain(turn.gone, turn.added, *turn.pairs)}
    for found in chain(
        open_targets.find(turn, whole, now, context), open_targets.restated(turn.added, context)
    ):
        is_news = open_targets.fingerprint(found) not in told or (
            found.old and found.old.name in touched
        )
        # The turn's own removals have been listed, and earlier ones were in their turn.
        if is_news and found.rule != findings.TARGET_REMOVED:
            yield found


def _affected(now: Project, context: Context) -> Iterator[str]:
    """Yield the changed files, and those with holes that the agent has seen and that import one."""
    yield from now.given
    for path in list(context.state(watch.Watched).stamps)[-_MAX_WATCHED:]:
        if (
            path not in now.given
            and "sorry" in now.text(path)
            and not set(now.given).isdisjoint(now.imports(path))
        ):
            yield path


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


def _head(revisions: list[Revision], left_out: int) -> str:
    if not revisions:
        state = (
            "may have changed in this turn" if left_out else "are back as they were at your prompt"
        )
        return f"tenterhook: Lean files {state}."
    before = _count_holes(revision.before for revision in revisions)
    after = _count_holes(revision.after for revision in revisions)
    number = f"{'at least ' * bool(left_out)}{text.counted(len(revisions), 'Lean file')}"
    where = "it" if len(revisions) == 1 else "them"
    holes = f"Holes in {where}: {before} before, {after} now."
    return f"tenterhook: {number} changed in this turn. {holes}"


def _listed(found: list[Finding], context: Context) -> Iterator[str]:
    for heading in dict.fromkeys(_HEADINGS.values()):
        listed: dict[str, str] = {}
        for finding in found:
            if _HEADINGS[finding.rule] == heading:
                subject, remark = _label(finding, context)
                listed.setdefault(subject, f"{subject} ({remark})" if remark else subject)
        if listed:
            more = f" and {len(listed) - _MAX_NAMED} more" if len(listed) > _MAX_NAMED else ""
            yield f"{heading}: {', '.join(islice(listed.values(), _MAX_NAMED))}{more}."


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
