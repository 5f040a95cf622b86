"""What `write_file` and `replace` will do to a file, or have done."""

from tenterhook.base.jsonio import JsonObject, get_text
from tenterhook.core import events
from tenterhook.core.events import FileChange, Replacement
from tenterhook.hosts.gemini import file_paths
from tenterhook.system import files, paths


def read(call: events.ToolCall, shown: JsonObject) -> None:
    """Fill in a call's changes. `shown` is the diff that the user gets of a finished one."""
    given = call.arguments
    call.path = file_paths.join("/", get_text(shown, "filePath")) or call.path
    if not call.path:
        return
    before, after = (_text(shown, key) for key in ("originalContent", "newContent"))
    if before is None and shown.get("isNewFile") is True:
        before = ""
    if call.tool == events.WRITE:
        content = get_text(given, "content") if after is None else after
        call.changes = (FileChange(path=call.path, content=content, original=before),)
        return
    edit = Replacement(
        old=_text(given, "old_string") or "",
        new=_text(given, "new_string") or "",
        everywhere=bool(given.get("allow_multiple")),
    )
    if call.kind == events.BEFORE_TOOL:
        call.changes = tuple(_planned(path, edit) for path in _targets(call, edit))
        call.path = call.changes[0].path
        return
    # The host may have matched loosely, had a model repair the edit, or let the user change it.
    if before and after is not None and before.replace(edit.old or before, edit.new) != after:
        edit = _difference(before, after)
    call.changes = (FileChange(path=call.path, replacements=(edit,), original=before),)


def _text(fields: JsonObject, key: str) -> str | None:
    value = fields.get(key)
    return value.replace("\r\n", "\n") if isinstance(value, str) else None


def _targets(call: events.ToolCall, edit: Replacement) -> list[str]:
    is_relative = not get_text(call.arguments, "file_path").startswith("/")
    if not (is_relative and edit.old) or files.status(call.path):
        return [call.path]
    root = call.session.cwd
    return file_paths.ending_in(paths.relative(call.path, root), root) or [call.path]


def _planned(path: str, edit: Replacement) -> FileChange:
    try:
        content = files.read_text(path).replace("\r\n", "\n") if edit.old else ""
    except OSError:
        content = ""  # The hooks that need the file report that.
    if content and edit.old not in content:
        from tenterhook.hosts.gemini import matching

        if (result := matching.outcome(content, edit)) not in (None, content):
            edit = _difference(content, result or "")
    return FileChange(path=path, replacements=(edit,))


def _difference(before: str, after: str) -> Replacement:
    """Return the lines from the first change to the last, with enough more to be unique."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    margin = 0
    while True:
        start, rest = max(head - margin, 0), max(tail - margin, 0)
        passage = "".join(old[start : len(old) - rest])
        if passage == before or (passage and before.find(passage) == before.rfind(passage)):
            return Replacement(old=passage, new="".join(new[start : len(new) - rest]))
        margin = margin * 2 or 1


def _shared(old: list[str], new: list[str]) -> int:
    differing = (at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(old), len(new)))
