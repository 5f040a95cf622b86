"""OpenCode's tools: their calls as events, and what its three editing tools do to files."""

from tenterhook.base.jsonio import JsonObject, get_object, get_text, get_texts
from tenterhook.core import events
from tenterhook.edits import patch_changes, patches
from tenterhook.hosts.opencode import payload
from tenterhook.hosts.opencode.host import OpenCode, read_todos
from tenterhook.system import paths

KINDS: dict[str, events.ToolKind] = {
    "read": events.READ,
    "write": events.WRITE,
    "edit": events.EDIT,
    "apply_patch": events.EDIT,
    "bash": events.SHELL,
    "grep": events.SEARCH,
    "glob": events.SEARCH,
    "webfetch": events.WEB,
    "task": events.TASK,
    "todowrite": events.TODO,
}
_OUR_SERVER = "tenterhook"
_MOST_SHOWN, _MOST_LINES = 51_200, 2000  # The host's default limits on a result.
_REJECTIONS = (
    "Could not find oldString",
    "Found multiple matches",
    "oldString and newString are identical",
    "apply_patch verification failed",
    "not found",
)


def absolute(path: str, folder: str) -> str:
    """Return a path from a tool's arguments in full, or nothing if no file could have it."""
    return paths.normalize(paths.join(folder, path)) if path and paths.is_possible(path) else ""


def tool_call(
    kind: events.ToolEventKind, message: JsonObject, session: events.Session, host: OpenCode
) -> events.ToolCall:
    """Return the event for a tool call, as yet without its `changes`."""
    name, arguments = get_text(message, "tool"), get_object(message, "args")
    metadata = get_object(message, "metadata")
    server = "" if name in KINDS else _server(name, host)
    call = events.ToolCall(
        kind=kind,
        session=session,
        tool=KINDS.get(name) or (events.MCP if server else events.OTHER),
        name=name,
        server=server,
        arguments=arguments,
        call_id=get_text(message, "call"),
        path=absolute(get_text(arguments, "path" if name == "grep" else "filePath"), session.cwd),
        partial=bool(arguments.get("offset") or arguments.get("limit")),
        output=get_text(message, "output"),
        saved_output=get_text(metadata, "outputPath"),
        background=metadata.get("background") is True,
        scripted=message.get("scripted") is True,
    )
    call.preview_size = _preview_size(call)
    if call.tool == events.SHELL:
        call.command, call.failed = get_text(arguments, "command"), metadata.get("exit", 0) != 0
        if folder := absolute(get_text(arguments, "workdir"), session.cwd):
            call.session = session.copy()
            call.session.cwd = folder
    elif name == "grep":
        call.file_filter = get_text(arguments, "include")
    elif call.tool == events.TODO:
        call.todos = tuple(read_todos(arguments))
    elif call.tool == events.TASK:
        call.output = payload.task_result(call.output)
    return call


def _preview_size(call: events.ToolCall) -> int:
    """The host cuts its own tools' output before the hooks run, and an MCP tool's afterwards."""
    if call.saved_output:
        return len(call.output)
    if call.tool != events.MCP:
        return 0
    kept = len("\n".join(call.output[:_MOST_SHOWN].split("\n")[:_MOST_LINES]))
    return kept if kept < len(call.output) else 0


def _server(tool: str, host: OpenCode) -> str:
    """Return the MCP server whose name begins a tool's, spelt as it is there."""
    names = [
        "".join(
            char if char.isascii() and (char.isalnum() or char == "-") else "_" for char in name
        )
        for name in get_texts(host.settings, "servers")
    ]
    return max((name for name in names if tool.startswith(f"{name}_")), key=len, default="")


def failure_kind(failure: JsonObject) -> events.ToolEventKind:
    """Return the kind of event for a call that ended in an error."""
    error = get_text(failure, "output")
    is_edit = KINDS.get(get_text(failure, "tool")) == events.EDIT
    rejected = is_edit and any(words in error for words in _REJECTIONS)
    return events.EDIT_REJECTED if rejected else events.TOOL_FAILED


def loaded_instructions(message: JsonObject, session: events.Session) -> list[events.Event]:
    """Return an event for each instruction file that the host added to a tool's output."""
    return [
        events.InstructionsLoaded(kind=events.INSTRUCTIONS_LOADED, session=session, path=path)
        for path in get_texts(get_object(message, "metadata"), "loaded")
    ]


def forbidden_read(call: events.ToolCall, host: OpenCode) -> str:
    """Return a refusal if our own MCP tools are asked for a file that `read` could not have."""
    if call.server != _OUR_SERVER:
        return ""
    named = call.arguments.get("files")
    for path in named if isinstance(named, list) else [named]:
        if isinstance(path, str) and not host.may_read(
            paths.join(call.session.cwd, host.request.expand_home(path)), call.session.cwd
        ):
            return f"OpenCode's permission rules do not let {path} be read unasked. Use `read`."
    return ""


def changes(call: events.ToolCall, carried: JsonObject) -> tuple[events.FileChange, ...]:
    """Return what an editing tool does. Once it has run, the earlier texts are `carried`."""

    def original(path: str) -> str | None:
        if call.kind != events.AFTER_TOOL:
            return patch_changes.on_disk(path)
        text = carried.get(path)
        return text if isinstance(text, str) else None

    arguments = call.arguments
    if call.name == "apply_patch":
        sections = patches.parse_patch(get_text(arguments, "patchText"))
        return patch_changes.of(call, sections, original)
    if not call.path:
        return ()
    before = original(call.path)
    if call.tool == events.WRITE:
        content = get_text(arguments, "content")
        return (events.FileChange(path=call.path, content=content, original=before),)
    old, new = get_text(arguments, "oldString"), get_text(arguments, "newString")
    if before and call.kind != events.EDIT_REJECTED:
        old = _as_in_file(old, before)
    everywhere = arguments.get("replaceAll") is True
    replacement = events.Replacement(old=old, new=new, everywhere=everywhere)
    return (events.FileChange(path=call.path, replacements=(replacement,), original=before),)


def _as_in_file(old: str, original: str) -> str:
    """Return the passage that an edit's `oldString` stands for; itself if none is found."""
    if not old.strip() or old in original:
        return old
    text = original.replace("\r\n", "\n")
    if old in text:
        return old
    lines, wanted = text.split("\n"), old.removesuffix("\n").split("\n")
    at = patches.LineFinder(lines, (str.strip, lambda line: " ".join(line.split()))).find(wanted, 0)
    if at >= 0:
        return "\n".join(lines[at : at + len(wanted)])
    return old.strip() if old.strip() in text else old


def sample(call: events.ToolCall) -> JsonObject:
    """Return the plugin's message for a plain tool call."""
    given = {"filePath": call.path} if call.path else {"command": call.command}
    for change in call.changes:
        given |= {} if change.content is None else {"content": change.content}
        for edit in change.replacements:
            given |= {"oldString": edit.old, "newString": edit.new}
    return {
        "type": "before" if call.kind == events.BEFORE_TOOL else "after",
        "tool": next(name for name in KINDS if KINDS[name] == call.tool),
        "args": given,
        "carry": originals(call),
    }


def originals(call: events.ToolCall) -> JsonObject:
    """Return the files' texts before a call, which the host does not give after it."""
    return {change.path: change.original for change in call.changes}
