"""What a call of one of Copilot CLI's tools for writing does to files."""

from tenterhook.base.jsonio import get_integer, get_text
from tenterhook.core import events

_FAILED_MIDWAY = ("Failed to find", "Failed to read", "File already exists")


def fill(call: events.ToolCall, patch: str) -> None:
    """Add a call's changes. A GPT model's input is a bare `patch`."""
    is_done = call.kind == events.AFTER_TOOL
    content, new = call.arguments.get("file_text"), call.arguments.get("new_str")
    if patch:
        call.changes = _of_patch(call, patch)
        call.path = call.changes[0].path if call.changes else ""
    elif not call.path:
        return
    elif call.tool == events.WRITE:
        # The host creates no file that is there already.
        written = content if isinstance(content, str) else None
        original = "" if is_done else None
        call.changes = (events.FileChange(path=call.path, content=written, original=original),)
    elif "insert_line" in call.arguments:
        call.changes = (_of_insertion(call),)
    else:
        old = get_text(call.arguments, "old_str")
        passage = events.Replacement(old=old, new=new if isinstance(new, str) else "")
        call.changes = (events.FileChange(path=call.path, replacements=(passage,)),)


def applied_part(rejected: events.ToolCall, patch: str) -> list[events.Event]:
    """Return what a failed patch has done before the file that its error names. That stays."""
    error = rejected.output.partition("\n")[0]
    if not (patch and any(words in error for words in _FAILED_MIDWAY)):
        return []
    done = rejected.copy()
    done.kind, done.output = events.AFTER_TOOL, ""
    changes = _of_patch(done, patch)
    count = next((at for at, change in enumerate(changes) if change.path in error), 0)
    if not count:
        return []
    done.path, done.changes = changes[0].path, changes[:count]
    return [done]


def _of_patch(call: events.ToolCall, patch: str) -> tuple[events.FileChange, ...]:
    from tenterhook.edits import patch_changes
    from tenterhook.edits.patch_runs import PatchRun

    is_done = call.kind == events.AFTER_TOOL
    original = (lambda _: None) if is_done else patch_changes.on_disk
    run = PatchRun(original, is_done=is_done, is_loose=True)
    run.apply(patch, call.session.cwd)
    if is_done and "*** Delete File:" not in patch:
        # The host adds no file that is there already.
        for change in run.changes():
            change.original = None if change.content is None else ""
    return run.changes()


def _of_insertion(call: events.ToolCall) -> events.FileChange:
    from tenterhook.edits import patch_changes

    text, at = patch_changes.on_disk(call.path), get_integer(call.arguments, "insert_line")
    if text is None:
        return events.FileChange(path=call.path)
    lines, new = text.split("\n"), get_text(call.arguments, "new_str").split("\n")
    if call.kind == events.AFTER_TOOL:
        original = "\n".join(lines[:at] + lines[at + len(new) :])
        return events.FileChange(path=call.path, content=text, original=original)
    content = "\n".join(lines[:at] + new + lines[at:])
    return events.FileChange(path=call.path, content=content, original=text)
