"""Copilot CLI's tool calls. It gives most tools Claude Code's names, but keeps its own fields."""

from tenterhook.base.jsonio import JsonObject, get_object, get_text, get_texts
from tenterhook.core import events
from tenterhook.hosts.command import fields
from tenterhook.system.request import Request

TOOLS: dict[str, events.ToolKind] = {
    "Read": events.READ,
    "Write": events.WRITE,
    "Edit": events.EDIT,
    "Bash": events.SHELL,
    "powershell": events.SHELL,
    "read_bash": events.SHELL,  # It runs nothing, but brings a command's output.
    "Grep": events.SEARCH,
    "Glob": events.SEARCH,
    "WebFetch": events.WEB,
    "Agent": events.TASK,
}
# Some models have one tool for all of these, which is also called Edit.
_EDITOR_COMMANDS: dict[str, events.ToolKind] = {"view": events.READ, "create": events.WRITE}
_WRITING_SQL = ("insert", "update", "delete", "replace")


def to_events(
    kind: events.ToolEventKind, session: events.Session, payload: JsonObject, request: Request
) -> list[events.Event]:
    """Return the events of a call."""
    name, arguments = get_text(payload, "tool_name"), get_object(payload, "tool_input")
    tool = _kind_of(name, arguments)
    call = events.ToolCall(kind=kind, session=session, tool=tool, name=name, arguments=arguments)
    if tool in (events.READ, events.WRITE, events.EDIT):
        call.path = fields.path_in(arguments, "path", session.cwd, request)
    elif tool == events.SHELL:
        call.command = get_text(arguments, "command")
    elif name == "manage_schedule":
        call.scheduled = (get_text(arguments, "prompt"),)
    call.partial = tool == events.TODO or bool(arguments.get("view_range"))
    if kind != events.BEFORE_TOOL:
        from tenterhook.hosts.copilot import results

        results.fill(call, payload, request)
    if tool in (events.WRITE, events.EDIT):
        from tenterhook.hosts.copilot import edits

        edits.fill(call, patch := get_text(payload, "tool_input"))
        first, *others = fields.with_step(call)
        return [first, *edits.applied_part(call, patch), *others]
    if name == "Grep":
        searches = _searches(call, request)
        return [*searches] if kind == events.BEFORE_TOOL else fields.with_step(searches[0])
    return fields.with_step(call)


def _kind_of(name: str, arguments: JsonObject) -> events.ToolKind:
    if name == "Edit":
        return _EDITOR_COMMANDS.get(get_text(arguments, "command"), events.EDIT)
    if name == "sql":
        query = get_text(arguments, "query").lower()
        writes = not set(query.replace(";", " ").split()).isdisjoint(_WRITING_SQL)
        return events.TODO if writes and "todo" in query else events.OTHER
    # A server's tools are named SERVER-TOOL, and no tool of the host's own has a hyphen.
    return TOOLS.get(name) or (events.MCP if "-" in name else events.OTHER)


def _searches(call: events.ToolCall, request: Request) -> list[events.ToolCall]:
    """Return a call for each place that is searched, so that a rule sees them all."""
    call.file_filter = get_text(call.arguments, "glob")
    found = []
    key = "paths" if call.arguments.get("paths") else "path"  # Not offered, but taken.
    for place in get_texts(call.arguments, key) or [get_text(call.arguments, key)]:
        found.append(search := call.copy())
        search.path = fields.path_in({"path": place}, "path", call.session.cwd, request)
    return found
