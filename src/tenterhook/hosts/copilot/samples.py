"""The payloads that Copilot CLI would send, for `explain` and `doctor`."""

from tenterhook.base.jsonio import JsonObject
from tenterhook.core import events
from tenterhook.hosts.command import samples
from tenterhook.hosts.copilot.payload import KINDS
from tenterhook.hosts.copilot.tools import TOOLS


def payload_of(event: events.Event) -> JsonObject:
    """Return the payload of a start, a prompt, a stop or a plain tool call."""
    fields = samples.common_fields(event, KINDS)  # A stop's reply stands in for the transcript.
    if isinstance(event, events.ToolCall):
        fields |= samples.tool_fields(event, TOOLS, ("path", "file_text", "old_str", "new_str"))
    return fields
