"""The payloads that Codex would send, for `explain` and `doctor`."""

from tenterhook.base import text
from tenterhook.base.jsonio import JsonObject
from tenterhook.core import events
from tenterhook.hosts.codex.payload import KINDS


def payload_of(event: events.Event) -> JsonObject:
    """Return the payload of a start, a prompt, a stop or a plain tool call."""
    fields: JsonObject = {"session_id": event.session.id, "cwd": event.session.cwd}
    fields["hook_event_name"] = next(name for name in KINDS if KINDS[name] == event.kind)
    if isinstance(event, events.Prompt):
        fields["prompt"] = event.text
    elif isinstance(event, events.Stop):
        fields["last_assistant_message"] = event.reply
    elif isinstance(event, events.ToolCall) and event.changes:
        patch = "\n".join(["*** Begin Patch", *_section(event.changes[0]), "*** End Patch"])
        fields |= {"tool_name": "apply_patch", "tool_input": {"command": patch}}
    elif isinstance(event, events.ToolCall):
        line = event.command or f"cat {text.shell_quote(event.path)}"
        fields |= {"tool_name": "Bash", "tool_input": {"command": line}}
    return fields


def _section(change: events.FileChange) -> list[str]:
    if change.content is not None:
        return [f"*** Add File: {change.path}", *_signed("+", change.content)]
    # A patch has whole lines, and those before them tell equal ones apart.
    original, (edit, *_) = change.original or "", change.replacements
    before, _, after = original.partition(edit.old)
    above, newline, start = before.rpartition("\n")
    end = "" if edit.old.endswith("\n") else after.partition("\n")[0]
    old, new = _signed("-", start + edit.old + end), _signed("+", start + edit.new + end)
    return [f"*** Update File: {change.path}", "@@", *_signed(" ", above + newline), *old, *new]


def _signed(sign: str, passage: str) -> list[str]:
    return [sign + line for line in passage.removesuffix("\n").split("\n")] if passage else []
