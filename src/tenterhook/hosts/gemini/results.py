"""A tool's result, without what the host wraps it in."""

from tenterhook.base import jsonio
from tenterhook.base.jsonio import JsonObject, get_object, get_objects, get_text
from tenterhook.core import events

_OPENS, _CLOSES = "<untrusted_context", "\n</untrusted_context>"
_INSTRUCTIONS = "\n\n--- Newly Discovered Project Context ---\n"
_FAILURES = ("Exit Code: ", "Signal: ")
_FOOTERS = (*_FAILURES, "Background PIDs: ", "Process Group PGID: ")
# The host acts on these errors itself, and would not know one that we had added to.
_HOSTS_OWN = ("sandbox_expansion_required", "stop_execution", "no_space_left")


def read(call: events.ToolCall, response: JsonObject) -> bool:
    """Fill in how a call went, and tell whether text for the model can go with its result."""
    if error := get_object(response, "error"):
        kind = get_text(error, "type")
        call.kind = events.EDIT_REJECTED if call.tool == events.EDIT else events.TOOL_FAILED
        call.output = get_text(error, "message") or _content(response)
        if kind == "edit_no_occurrence_found":
            call.mismatch = "not found"
        elif kind == "edit_expected_occurrence_mismatch":
            call.mismatch = "ambiguous"
        return kind not in _HOSTS_OWN
    call.output = _content(response)
    if call.tool == events.SHELL:
        if call.output.startswith("Command was cancelled by user"):
            call.failed = True
            return False
        _read_command(call)
    elif call.tool == events.READ:
        call.output = call.output.partition(_INSTRUCTIONS)[0]
    elif call.name == "grep_search":
        call.output = call.output.replace("\n---\nFile: ", "\n./")  # As other searches name files.
    elif call.tool == events.TASK:
        call.output = _report(call.output)
    return True


def _content(response: JsonObject) -> str:
    parts = get_objects(response, "llmContent") or [get_object(response, "llmContent")]
    texts = [get_text(response, "llmContent"), *(get_text(part, "text") for part in parts)]
    return "\n".join(_unwrapped(part) for part in texts if part)


def _unwrapped(content: str) -> str:
    is_wrapped = content.startswith(_OPENS) and content.endswith(_CLOSES)
    return content.removesuffix(_CLOSES).partition("\n")[2] if is_wrapped else content


def _read_command(call: events.ToolCall) -> None:
    lines = call.output.removeprefix("Output: ").rsplit("\n", len(_FOOTERS))
    while len(lines) > 1 and lines[-1].startswith(_FOOTERS):
        call.failed |= lines.pop().startswith(_FAILURES)
    call.output = "" if lines == ["(empty)"] else "\n".join(lines)


def _report(output: str) -> str:
    """Return a subagent's own words. One that was cut short has the host's reason kept."""
    heading, found, result = output.partition("\nResult:\n")
    if not (found and heading.endswith("GOAL")):
        return output
    try:
        fields = jsonio.loads(result)
    except ValueError:
        return result
    is_plain = isinstance(fields, dict) and list(fields) == ["response"]
    return fields["response"] if is_plain and isinstance(fields["response"], str) else result
