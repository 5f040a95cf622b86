"""The payloads that Copilot CLI would send, for `explain` and `doctor`."""

from tenterhook.base.jsonio import JsonObject
from tenterhook.core import events
from tenterhook.hosts.copilot.payload import KINDS
from tenterhook.hosts.copilot.tools import TOOLS


def payload_of(event: events.Event) -> JsonObject:
    """Return the payload of a start, a prompt, a stop or a plain tool call."""
    fields: JsonObject = {"session_id": event.session.id, "cwd": event.session.cwd}
    fields["hook_event_name"] = next(name for name in KINDS if KINDS[name] == event.kind)
    if isinstance(event, events.Prompt):
        fields["prompt"] = event.text
    elif isinstance(event, events.Stop):
        fields["last_assistant_message"] = event.reply  # It stands in for the transcript.
    elif isinstance(event, events.ToolCall):
        fields["tool_name"] = next(name for name in TOOLS if TOOLS[name] == event.tool)
        given = {"path": event.path} if event.path else {"command": event.command}
        for change in event.changes:
            given |= {} if change.content is None else {"file_text": change.content}
            for edit in change.replacements:
                given |= {"old_str": edit.old, "new_str": edit.new}
        fields["tool_input"] = given
    return fields
