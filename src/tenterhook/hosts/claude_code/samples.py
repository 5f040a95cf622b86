"""The payloads that Claude Code would send, for `explain`."""

from tenterhook.base.jsonio import JsonObject
from tenterhook.core import events
from tenterhook.hosts.claude_code.payload import KINDS, TOOLS
from tenterhook.hosts.command import samples


def payload_of(event: events.Event) -> JsonObject:
    """Return the payload of a start, a prompt, a stop or a plain tool call."""
    fields = samples.common_fields(event, KINDS)
    if isinstance(event, events.ToolCall):
        fields |= samples.tool_fields(event, TOOLS)
        if event.kind == events.AFTER_TOOL and event.changes:
            fields["tool_response"] = {"originalFile": event.changes[0].original}
    return fields
