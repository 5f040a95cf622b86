"""From an outcome to what Codex expects on stdout. One unknown key would void all of it."""

from tenterhook.base import jsonio
from tenterhook.base.jsonio import JsonObject
from tenterhook.core import events
from tenterhook.hosts.command.reply import Reply, joined


def render(name: str, kind: events.EventKind, reply: Reply) -> bytes:
    """Return the answer to the event that the host calls `name`; nothing if there is none."""
    answer: JsonObject = {"systemMessage": reply.for_user} if reply.for_user else {}
    specific: JsonObject = {}
    context = reply.for_model
    if kind == events.AFTER_TOOL:
        # A block would replace the result, and end the script that made the call.
        context = joined(reply.refusal, context)
    elif kind == events.BEFORE_TOOL and reply.refusal:
        specific = {"permissionDecision": "deny", "permissionDecisionReason": reply.refusal}
    elif reason := reply.refusal or reply.next_prompt:
        answer |= {"decision": "block", "reason": reason}
    if context:
        specific["additionalContext"] = context
    if specific:
        answer["hookSpecificOutput"] = {"hookEventName": name, **specific}
    return jsonio.dumps(answer) + b"\n" if answer else b""
