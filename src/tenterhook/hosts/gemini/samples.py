"""The payloads that Gemini CLI would send, for `explain` and `doctor`."""

from tenterhook.base.jsonio import JsonObject
from tenterhook.core import events
from tenterhook.hosts.command import samples
from tenterhook.hosts.gemini.tools import KINDS

_EVENTS: dict[str, events.EventKind] = {
    "SessionStart": events.SESSION_START,
    "BeforeAgent": events.PROMPT,
    "BeforeTool": events.BEFORE_TOOL,
    "AfterTool": events.AFTER_TOOL,
    "AfterAgent": events.STOP,
}


def payload_of(event: events.Event) -> JsonObject:
    """Return the payload of a start, a prompt, a stop or a plain tool call."""
    fields = samples.common_fields(event, _EVENTS)
    if isinstance(event, events.Stop):
        # With no text it would be a failure.
        fields["prompt_response"] = fields.pop("last_assistant_message") or "Done."
    elif isinstance(event, events.ToolCall):
        fields |= samples.tool_fields(event, KINDS)
        if event.kind == events.AFTER_TOOL and event.changes:
            shown = {"originalContent": event.changes[0].original}
            fields["tool_response"] = {"returnDisplay": shown}
    return fields
