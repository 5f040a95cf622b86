"""What the guard tells the model."""

from tenterhook.base import text
from tenterhook.core.context import Context
from tenterhook.hooks.lean_validator import grants
from tenterhook.lean import findings, wording
from tenterhook.lean.findings import Finding
from tenterhook.system import paths

BLOCKED = "[math-forge] BLOCKED:"
WARNING = "[math-forge] WARNING:"
MAX_LISTED = 8

IF_UNINTENDED = (
    "If that was not intended, undo it. If it was, tell the user, and do not report the affected"
    " results as proved without saying so."
)
WARN_MODE = "Restore the proof, or tell the user why it had to go."
BY_SHELL = (
    "Restore what was lost, unless the user asked for this change. A proof may not be replaced by"
    " `sorry` through the shell either."
)
OWN_BY_SHELL = (
    "What was lost is your own attempt from this session. Restore it if it compiled and is still"
    " wanted; if not, leave it."
)
BY_GIT = (
    "If the command only switched to another version, go on. If it threw work away, restore that,"
    " unless the user asked for it."
)
BY_OTHERS = (
    "If something that you started did this, restore it. If it is the user's own change, leave it."
)


def shown_path(path: str, context: Context) -> str:
    """Return a resolved path as the user would write it."""
    return text.one_line(paths.relative(path, paths.resolve(context.project)), 300)


def listing(found: list[Finding], context: Context, *, lines: bool = True) -> str:
    """Return a line for each of the first findings: where, what, and by which rule."""
    entries = []
    for finding in found[:MAX_LISTED]:
        place = shown_path(finding.source.path, context)
        if lines:
            formerly = "formerly " if finding.rule in findings.REMOVALS else ""
            place += f", {formerly}line {finding.source.position(finding.offset)[0]}"
        entries.append(f"{place}: {wording.describe(finding)} (rule {finding.rule}).")
    if len(found) > MAX_LISTED:
        entries.append(f"And {len(found) - MAX_LISTED} more.")
    return "\n".join(entries)


def refusal(
    protected: list[Finding], own: list[Finding], context: Context, *, made: bool, lines: bool
) -> str:
    """Return the reason for a block. `made` says that the change is on disk already."""
    parts = [f"{BLOCKED} {listing(protected + own, context, lines=lines)}"]
    if protected:
        first = "The change is on disk: restore the proof now" if made else "Keep the proof"
        command = context.host.command_name(grants.COMMAND)
        wanted = dict.fromkeys(_grant_for(loss, context) for loss in protected[:MAX_LISTED])
        parts.append(
            f"{first}, and repair it if it fails; state new goals as separate lemmas. If it cannot"
            " be repaired (after a library upgrade, say), stop and ask the user, who can type"
            f" `{command} {' '.join(wanted)}`. You cannot grant that yourself, and repeating the"
            " edit or using the shell will not help."
        )
    if own:
        titles = ", ".join(wording.title(loss.old) for loss in own[:MAX_LISTED] if loss.old)
        way_back = (
            "leave it as it is, or repeat the same edit"
            if made
            else "repeat the same edit" + (", without the other changes," if protected else "")
        )
        parts.append(
            f"The proof of {titles} is your own attempt from this session, so this is refused only"
            f" once. If it compiles, {'restore' if made else 'keep'} it. If it does not and you"
            f" have to go back to `sorry`, {way_back} and it will be let through."
        )
    return "\n".join(parts)


def _grant_for(loss: Finding, context: Context) -> str:
    declaration = loss.old or loss.new
    name = text.one_line(declaration.name, 200) if declaration else ""
    if not name:
        return shown_path(loss.source.path, context).replace(" ", "?")
    return name
