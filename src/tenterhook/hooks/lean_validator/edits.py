"""The guard's answer to the tools that write and edit files."""

from tenterhook.core import events
from tenterhook.core.actions import Actions
from tenterhook.core.context import Context
from tenterhook.core.events import FileChange, ToolCall
from tenterhook.edits import changes
from tenterhook.hooks.lean_validator import false_lemma_notices, grants, messages, turn_start, watch
from tenterhook.hooks.lean_validator.review import Review
from tenterhook.lean import findings, wording
from tenterhook.lean.revision import Revision
from tenterhook.lean.source import Source
from tenterhook.system import paths

_HEADER = f"{wording.UNKNOWN} := by\n  "


def before(event: ToolCall, exempt: list[str], blocking: bool, context: Context) -> Actions:
    """Refuse a change that would lose a proof."""
    revisions, alternatives, unreadable = [], [], None
    for path, change in _guarded(event, exempt, context):
        try:
            old, new = changes.planned(change)
        except OSError as error:
            unreadable = error  # The other files of a patch can still be refused.
            continue
        if new is not None:
            revisions.append(Revision(path, old, new))
        alternatives.append((path, old, changes.other_outcomes(change, old)))
    rules = _rules(event, blocking)
    review = Review(revisions, context) if revisions else None
    other_refusals = (
        Review([Revision(path, old, new)], context).refuse(rules, made=False)
        for path, old, outcomes in alternatives
        for new in outcomes
    )
    refusal = review.refuse(rules, made=False) if review else None
    if refusal := refusal or next(filter(None, other_refusals), None):
        yield refusal
    elif review:
        review.remember()
    if unreadable:
        raise unreadable


def after(event: ToolCall, exempt: list[str], blocking: bool, context: Context) -> Actions:
    """Block a loss that got through, and warn of what is doubtful or known to be false."""
    whole: list[Revision] = []
    partial: list[Revision] = []  # Built from the edit's strings, when the old text is unknown.
    sources = []
    for path, change in _guarded(event, exempt, context):
        seen = watch.last_seen(path, context)
        old, new = changes.applied(change, seen)
        if old is not None and new is not None:
            if seen not in (None, old, new):
                Review([Revision(path, str(seen), old)], context).take_in(is_users=True)
            turn_start.note_change(path, old, context)
            whole.append(Revision(path, old, new))
            sources.append(whole[-1].after)
        else:
            written = "\n".join(replacement.new for replacement in change.replacements)
            sources.append(Source(written if new is None else new, path))
            partial += _from_strings(path, change, sources[-1])
        try:
            watch.refresh(path, context, compare=False)
        except OSError:
            pass  # Without a copy the edit can still be judged.
    for revisions, exact in ((whole, True), (partial, False)):
        if revisions:
            review = Review(revisions, context, is_whole=exact)
            if refusal := review.refuse(_rules(event, blocking), made=True):
                yield refusal
            yield from review.warn("", messages.WARN_MODE)
            if exact:
                review.remember()
    yield from false_lemma_notices.notices(sources, context)


def _guarded(event: ToolCall, exempt: list[str], context: Context) -> list[tuple[str, FileChange]]:
    lean = [change for change in event.changes if paths.leads_to(change.path, ".lean")]
    resolved = [(paths.resolve(change.path), change) for change in lean]
    return [pair for pair in resolved if not grants.path_matches(exempt, pair[0], context.project)]


def _rules(event: ToolCall, blocking: bool) -> tuple[str, ...]:
    """Return the rules that block. A Write may restructure an open proof, so that only warns."""
    if not blocking:
        return ()
    if event.tool == events.WRITE:
        return findings.PROOF_REOPENED, findings.MADE_AXIOM, findings.PROOF_EMPTIED
    return findings.LOSSES


def _from_strings(path: str, change: FileChange, result: Source) -> list[Revision]:
    is_clean = result.is_plainly_finished(0, len(result.code))
    return [
        Revision(path, f"{_HEADER}{replacement.old}", f"{_HEADER}{replacement.new}")
        for replacement in change.replacements
        # In a file without holes, whatever was put in has landed in a comment or a literal.
        if replacement.old and not (is_clean and replacement.new in result.text)
    ]
