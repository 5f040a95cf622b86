"""The payloads that Gemini CLI would send, for `explain` and `doctor`."""

from tenterhook.base.jsonio import JsonObject
from tenterhook.core import events
from tenterhook.hosts.gemini.tools import KINDS

_NAMES = {
    events.SESSION_START: "SessionStart",
    events.PROMPT: "BeforeAgent",
    events.BEFORE_TOOL: "BeforeTool",
    events.AFTER_TOOL: "AfterTool",
    events.STOP: "AfterAgent",
}


def payload_of(event: events.Event) -> JsonObject:
    """Return the payload of a start, a prompt, a stop or a plain tool call."""
    fields: JsonObject = {"session_id": event.session.id, "cwd": event.session.cwd}
    fields["hook_event_name"] = _NAMES[event.kind]
    if isinstance(event, events.Prompt):
        fields["prompt"] = event.text
    elif isinstance(event, events.Stop):
        fields["prompt_response"] = event.reply or "Done."  # With no text it would be a failure.
    elif isinstance(event, events.ToolCall):
        fields["tool_name"] = next(name for name in KINDS if KINDS[name] == event.tool)
        given = {"file_path": event.path} if event.path else {"command": event.command}
        for change in event.changes:
            given |= {} if change.content is None else {"content": change.content}
            for edit in change.replacements:
                given |= {"old_string": edit.old, "new_string": edit.new}
            if event.kind == events.AFTER_TOOL:
                fields["tool_response"] = {"returnDisplay": {"originalContent": change.original}}
        fields["tool_input"] = given
    return fields
