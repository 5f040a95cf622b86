"""The payloads that Codex would send, for `explain` and `doctor`."""

from tenterhook.base import text
from tenterhook.base.jsonio import JsonObject
from tenterhook.core import events
from tenterhook.hosts.codex.payload import KINDS
from tenterhook.hosts.command import samples


def payload_of(event: events.Event) -> JsonObject:
    """Return the payload of a start, a prompt, a stop or a plain tool call."""
    fields = samples.common_fields(event, KINDS)
    if isinstance(event, events.ToolCall) and event.changes:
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
