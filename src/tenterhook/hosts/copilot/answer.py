"""From a reply to what Copilot CLI expects on stdout."""

from tenterhook.base import jsonio
from tenterhook.base.jsonio import JsonObject
from tenterhook.core import events
from tenterhook.hosts.command.reply import Reply, joined

_CONTEXT_BYTES = 10_000  # After a tool call, the host cuts what is longer.


def progress_line(message: str) -> bytes:
    """Return the line that shows the user a message. The host shows no field of an answer."""
    return jsonio.dumps({"type": "progress", "message": message}) + b"\n"


def render(name: str, event: events.Event, reply: Reply) -> bytes:
    """Return the answer to the event that the host calls `name`; nothing if there is none."""
    answer: JsonObject = {}
    for_model, output = reply.for_model, reply.new_output
    if event.kind == events.BEFORE_TOOL:
        if reason := reply.refusal or reply.question:
            decision = "deny" if reply.refusal else "ask"
            answer = {"permissionDecision": decision, "permissionDecisionReason": reason}
    elif isinstance(event, events.ToolCall):
        # A block would take the tool's own output away.
        for_model = joined(reply.refusal, for_model)
        if name == "PostToolUse":
            overflow, for_model = _split(for_model)
            output = joined(output or event.output, overflow) if overflow else output
    elif reason := reply.refusal or reply.next_prompt:
        answer = {"decision": "block", "reason": reason}
    if for_model:
        answer["additionalContext"] = for_model
    if output:
        answer["modifiedResult"] = {"resultType": "success", "textResultForLlm": output}
    if reply.new_prompt:
        answer["modifiedPrompt"] = reply.new_prompt
    shown = progress_line(reply.for_user) if reply.for_user else b""
    return shown + (jsonio.dumps(answer) + b"\n" if answer else b"")


def _split(text: str) -> tuple[str, str]:
    """Return the start of a text, which must go with the result, and as much as fits after it."""
    fitting = text.encode("utf-8", "replace")[-_CONTEXT_BYTES:].decode("utf-8", "ignore")
    if len(fitting) == len(text):
        return "", text
    at = len(text) - len(fitting)
    at = text.find("\n", at) + 1 or at
    return text[:at], text[at:]
