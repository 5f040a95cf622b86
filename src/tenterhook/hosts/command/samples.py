"""The parts of a sample payload that hosts with command hooks share."""

from tenterhook.base.jsonio import JsonObject
from tenterhook.core import events


def common_fields(event: events.Event, kinds: dict[str, events.EventKind]) -> JsonObject:
    """Return all of a start, a prompt or a stop, and what a tool call has beside its tool."""
    fields: JsonObject = {"session_id": event.session.id, "cwd": event.session.cwd}
    fields["hook_event_name"] = next(name for name in kinds if kinds[name] == event.kind)
    if isinstance(event, events.Prompt):
        fields["prompt"] = event.text
    elif isinstance(event, events.Stop):
        fields["last_assistant_message"] = event.reply
    return fields


def tool_fields(
    call: events.ToolCall,
    tools: dict[str, events.ToolKind],
    keys: tuple[str, str, str, str] = ("file_path", "content", "old_string", "new_string"),
) -> JsonObject:
    """Return a plain call's name and input. `keys` name a path, a whole text and two passages."""
    path, content, old, new = keys
    given = {path: call.path} if call.path else {"command": call.command}
    for change in call.changes:
        given |= {} if change.content is None else {content: change.content}
        for edit in change.replacements:
            given |= {old: edit.old, new: edit.new}
    name = next(name for name in tools if tools[name] == call.tool)
    return {"tool_name": name, "tool_input": given}
