"""Gemini CLI's tool calls and their results, as events."""

from tenterhook.base import jsonio, text
from tenterhook.base.jsonio import JsonObject, get_object, get_objects, get_text
from tenterhook.core import events
from tenterhook.hosts.command import fields
from tenterhook.hosts.gemini import file_paths
from tenterhook.hosts.gemini.host import Gemini

KINDS: dict[str, events.ToolKind] = {
    "read_file": events.READ,
    "write_file": events.WRITE,
    "replace": events.EDIT,
    "run_shell_command": events.SHELL,
    "grep_search": events.SEARCH,
    "glob": events.SEARCH,
    "web_fetch": events.WEB,
    "invoke_agent": events.TASK,
    "write_todos": events.TODO,
    "tracker_create_task": events.TODO,
    "tracker_update_task": events.TODO,
    "tracker_add_dependency": events.TODO,
}
_NARRATION = "update_topic"  # Not work, so it must not keep a loop from stalling.
_MAX_NAMED = 100


def to_events(
    payload: JsonObject, session: events.Session, host: Gemini, *, has_run: bool
) -> list[events.Event]:
    """Return the events of a call."""
    name, given = get_text(payload, "tool_name"), get_object(payload, "tool_input")
    server = get_text(get_object(payload, "mcp_context"), "server_name")
    call = events.ToolCall(
        kind=events.AFTER_TOOL if has_run else events.BEFORE_TOOL,
        session=session,
        tool=events.MCP if server or name.startswith("mcp_") else KINDS.get(name, events.OTHER),
        name=name,
        arguments=given,
        server=server,
    )
    call.call_id = _identity(call)
    _read_arguments(call)
    response = get_object(payload, "tool_response")
    if has_run:
        from tenterhook.hosts.gemini import results

        session.model = host.ending().model
        if not results.read(call, response):
            host.model_kinds = ()
    if call.tool in (events.WRITE, events.EDIT):
        from tenterhook.hosts.gemini import edits

        edits.read(call, get_object(response, "returnDisplay"))
    if name == _NARRATION:
        return [call]
    happened = fields.with_step(call)
    return [*(_each_read(call) or [call]), *happened[1:]] if name == "read_many_files" else happened


def _identity(call: events.ToolCall) -> str:
    """The host gives a call no id. A search adds numbers to its arguments as it runs."""
    kept = {
        key: value
        for key, value in sorted(call.arguments.items())
        if call.tool != events.SEARCH or isinstance(value, str)
    }
    return text.digest(call.name + jsonio.dumps(kept).decode())


def _read_arguments(call: events.ToolCall) -> None:
    given, session = call.arguments, call.session
    if call.tool in (events.READ, events.WRITE, events.EDIT):
        call.path = file_paths.locate(get_text(given, "file_path"), session.cwd)
        call.partial = call.tool == events.READ and ("start_line" in given or "end_line" in given)
    elif call.tool == events.SHELL:
        call.command = get_text(given, "command")
        if "-c" in (lowered := call.command.lower()) or "/c" in lowered:
            from tenterhook.hosts.gemini import wrappers

            call.command = wrappers.unwrapped(call.command)
        session.cwd = file_paths.join(session.cwd, get_text(given, "dir_path")) or session.cwd
    elif call.name == "grep_search":
        call.path = file_paths.locate(get_text(given, "dir_path"), session.cwd)
        call.file_filter = get_text(given, "include_pattern")
    elif call.name == "glob":
        call.path = file_paths.locate(get_text(given, "dir_path"), session.cwd)
    elif call.tool == events.TODO:
        call.partial = call.name != "write_todos"
        call.todos = tuple(
            events.Todo(id="", text=get_text(todo, "description"), status=get_text(todo, "status"))
            for todo in get_objects(given, "todos")
        )


def _each_read(call: events.ToolCall) -> list[events.Event]:
    """Return a read for each file that the call names, and a search for each glob."""
    found: list[events.Event] = []
    for named in jsonio.get_texts(call.arguments, "include")[:_MAX_NAMED]:
        part = call.copy()
        if any(sign in named for sign in "*?[{"):
            part.tool, part.file_filter = events.SEARCH, named
        else:
            part.tool, part.path = events.READ, file_paths.join(call.session.cwd, named)
        found.append(part)
    return found
