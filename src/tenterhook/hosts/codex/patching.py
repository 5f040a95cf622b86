"""What a call's patches do: those of the patch tool, and those that a shell command applies.

Codex reports some of the latter again as a call of the tool, and which ones varies by version.
It does not say what a file held before a patch, so that is kept from one event to the next.
"""

from tenterhook.base import jsonio, text
from tenterhook.base.jsonio import JsonObject
from tenterhook.core import events
from tenterhook.core.context import Context
from tenterhook.edits import patch_changes
from tenterhook.edits.patch_runs import PatchRun
from tenterhook.hosts.command.adapter import Call
from tenterhook.system import files, json_input, paths

_MOST_READ = 4 << 20  # Of all the files of a call, so that the guards keep their time.
_APPLIED = "Success. Updated the following files"


def complete(call: Call, event: events.ToolCall, context: Context) -> None:
    """Add the changes to a call's events, and a rejection if Codex will not find a passage."""
    is_done, in_shell = event.kind == events.AFTER_TOOL, event.tool == events.SHELL
    if not (patches := _patches(event, context)):
        return
    kept = _take(event, context) if is_done else {}
    disk, is_local = _Disk(), call.payload.get("tool_target_is_remote") is not True
    # `explain` also shows the event after a sample patch, which has no id and was never applied.
    has_run = is_done and bool(event.call_id or not context.dry_run)

    def original(path: str) -> str | None:
        found = disk.text(path) if is_local and not has_run else kept.get(path)
        return found if isinstance(found, str) else None

    run = PatchRun(original, is_done=is_done)
    for patch, folder in patches:
        run.apply(patch, folder)
    changes = run.changes()
    if is_done and in_shell and _APPLIED not in event.output:
        # The patch has failed, or its report was diverted or cut off. Only the files can tell.
        changed = [path for path, old in kept.items() if old not in (None, disk.text(path))]
        changes = tuple(change for change in changes if change.path in changed)
    if not changes:
        return
    edit = event.copy() if in_shell else event
    edit.tool, edit.path, edit.changes = events.EDIT, changes[0].path, changes
    if in_shell:
        edit.command, edit.implied = "", True
        # The rest of the line may have changed the files too. The edit comes first and covers it.
        for change in changes if has_run else ():
            change.content = None if change.original is None else disk.text(change.path)
        call.happened.insert(0 if is_done else 1, edit)
    elif run.mismatch and not is_done:
        rejected = edit.copy()
        rejected.kind, rejected.mismatch = events.EDIT_REJECTED, "not found"
        rejected.path, rejected.changes = run.mismatch.path, (run.mismatch,)
        call.happened.append(rejected)


def keep_originals(calls: list[events.ToolCall], context: Context) -> None:
    """Save the texts of the files that a payload's calls are about to change."""
    if calls[-1].mismatch or not (path := _kept_at(calls[0], context)):
        return
    originals = {change.path: change.original for call in calls for change in call.changes}
    try:
        files.write_atomically(path, jsonio.dumps(originals))
    except OSError:
        pass  # The hooks then work from the patch alone.


def _take(event: events.ToolCall, context: Context) -> JsonObject:
    path = _kept_at(event, context)
    kept = json_input.read_object(path) if path else None
    if kept is not None and not context.dry_run:
        files.remove(path)
    return kept or {}


def _kept_at(event: events.ToolCall, context: Context) -> str:
    folder = event.session.id and event.call_id and context.folder()
    return folder and f"{folder}/patch.{text.digest(event.call_id)}.json"


def _patches(event: events.ToolCall, context: Context) -> list[tuple[str, str]]:
    """Return each patch of a call, with the folder that its paths start from."""
    if event.tool == events.EDIT:
        return [(jsonio.get_text(event.arguments, "command"), event.session.cwd)]
    from tenterhook.session import tool_effects
    from tenterhook.shell import file_uses

    return [
        (file_uses.given_patch(program), program.folder)
        for program in tool_effects.read_line(event, context)[0]
        if program.name in file_uses.PATCHERS
    ]


class _Disk:
    def __init__(self) -> None:
        self._left = _MOST_READ

    def text(self, path: str) -> str | None:
        """Return a file's text, unless too much has been read. A proof is always worth it."""
        size = status.st_size if (status := files.status(path)) else 0
        if size > self._left and not paths.leads_to(path, ".lean"):
            return None
        self._left = max(0, self._left - size)
        return patch_changes.on_disk(path)
