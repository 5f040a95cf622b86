"""What the text of a tool's result says: Copilot CLI has no fields for any of it."""

from tenterhook.base.jsonio import JsonObject, get_object, get_text
from tenterhook.core import events
from tenterhook.system import files, paths
from tenterhook.system.request import Request

_SAVED = "Output too large to read at once ("
_SAVED_NAME = "-copilot-tool-output-"
_PREVIEW_IS = " chars):\n"
_COMPARED = 200  # Of the 500 characters of a preview.
_EXIT_CODE = " completed with exit code "
_AGENT_STARTED = "Agent started in background with agent_id: "
_NO_REPORT = ("Agent completed but produced no response", "No response generated")


def fill(call: events.ToolCall, payload: JsonObject, request: Request) -> None:
    """Add a result or an error to its event."""
    if call.kind == events.TOOL_FAILED:
        _fill_failure(call, get_text(payload, "error"))
        return
    call.output = get_text(get_object(payload, "tool_result"), "text_result_for_llm")
    if call.tool == events.SHELL:
        status = shell_status(call)
        call.failed = _EXIT_CODE in status and not status.endswith(f"{_EXIT_CODE}0")
        call.background = status.startswith("command started in")
    elif call.tool == events.TASK:
        call.background = call.output.startswith(_AGENT_STARTED)
    if call.output.startswith(_SAVED) and (saved := _saved_file(call.output, request)):
        call.saved_output, call.preview_size = saved, len(call.output)


def _fill_failure(call: events.ToolCall, error: str) -> None:
    call.output = error
    if call.tool == events.EDIT:
        call.kind = events.EDIT_REJECTED
        if error.startswith("No match found"):
            call.mismatch = "not found"
        elif error.startswith("Multiple matches"):
            call.mismatch = "ambiguous"
    elif call.tool == events.TASK and error.startswith(_NO_REPORT):
        call.kind, call.output, call.failed = events.AFTER_TOOL, "", True


def shell_status(call: events.ToolCall) -> str:
    """Return the host's note in angle brackets, which ends the output of each shell tool."""
    last = call.output.rstrip().rpartition("\n")[2]
    return last[last.rfind("<") + 1 : -1] if "<" in last and last.endswith(">") else ""


def started_agent(call: events.ToolCall) -> str:
    """Return the id of the subagent that a call has started in the background."""
    return call.output.removeprefix(_AGENT_STARTED).partition(".")[0]


def _saved_file(output: str, request: Request) -> str:
    """Return the file in which the host has saved an output.

    A command or a server can print the same words. So the file must be one of the host's, and
    begin as the preview does: then it holds nothing that the output's author did not know.
    """
    path = output.partition("\n")[0].partition(" Saved to: ")[2]
    folder = next(filter(None, map(request.getenv, ("TMPDIR", "TMP", "TEMP"))), "/tmp")
    stamp, mark, _ = paths.name(path).partition(_SAVED_NAME)
    if not (mark and stamp.isdecimal() and path.startswith("/") and paths.is_possible(path)):
        return ""
    if paths.resolve(path) != f"{paths.resolve(request.absolute(folder))}/{paths.name(path)}":
        return ""
    preview = output.partition(_PREVIEW_IS)[2][:_COMPARED]
    start = files.read_part(path, 0, _COMPARED * 4).decode("utf-8", "replace")
    return path if len(preview) == _COMPARED and start.startswith(preview) else ""
