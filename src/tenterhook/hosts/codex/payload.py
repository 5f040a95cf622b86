"""From Codex's payloads to events."""

from __future__ import annotations

from tenterhook.base.jsonio import JsonObject, get_object, get_objects, get_text
from tenterhook.core import events
from tenterhook.hosts.codex.host import Codex
from tenterhook.hosts.command import fields
from tenterhook.shell import prefilter

KINDS: dict[str, events.EventKind] = {
    "SessionStart": events.SESSION_START,
    "UserPromptSubmit": events.PROMPT,
    "PreToolUse": events.BEFORE_TOOL,
    "PermissionRequest": events.ATTENTION,
    "PostToolUse": events.AFTER_TOOL,
    "SubagentStart": events.SUBAGENT_START,
    "SubagentStop": events.SUBAGENT_STOP,
    "PreCompact": events.BEFORE_COMPACT,
    "Stop": events.STOP,
    "Interrupt": events.INTERRUPT,
    "SessionEnd": events.SESSION_END,
}
_TOOLS: dict[str, events.ToolKind] = {
    "Bash": events.SHELL,
    "apply_patch": events.EDIT,
    "update_plan": events.TODO,
    "spawn_agent": events.TASK,
    "collaborationspawn_agent": events.TASK,
}


def to_events(name: str, payload: JsonObject, host: Codex) -> list[events.Event]:
    """Return the events of a payload. What a patch does is added later, by `patching`."""
    # With no `turn`, no interrupt is inferred: Codex reports each, but not a failed request.
    session = events.Session(
        cwd=fields.working_folder(payload, host.request),
        id=get_text(payload, "session_id"),
        agent=get_text(payload, "agent_id"),
        model=get_text(payload, "model"),
        transcript=get_text(payload, "transcript_path"),
    )
    kind = KINDS.get(name)
    if kind is None:
        return []
    if kind == events.BEFORE_TOOL or kind == events.AFTER_TOOL:
        return _tool_events(kind, payload, session, host)
    if kind in (events.PROMPT, events.STOP):
        session.planning = host.turn().get("collaboration_mode_kind") == "plan"
    if kind == events.ATTENTION and host.reviews_requests():
        return []
    return [_event(kind, payload, session, host)]


def _event(
    kind: events.EventKind, payload: JsonObject, session: events.Session, host: Codex
) -> events.Event:
    if kind == events.SESSION_START:
        source = get_text(payload, "source") or "startup"
        return events.SessionStart(kind=kind, session=session, source=source)
    if kind == events.SESSION_END:
        return events.SessionEnd(kind=kind, session=session)
    if kind == events.PROMPT:
        return _prompt(get_text(payload, "prompt"), session)
    if kind == events.STOP or kind == events.SUBAGENT_STOP:
        # No subagent is listed as running: its end wakes nobody, so a loop would wait for ever.
        return events.Stop(
            kind=kind,
            session=session,
            reply=get_text(payload, "last_assistant_message"),
            continued=payload.get("stop_hook_active") is True,
            unawaited=kind == events.SUBAGENT_STOP and host.is_idle(),
        )
    if kind == events.BEFORE_COMPACT:
        manual = payload.get("trigger") == "manual"
        return events.BeforeCompact(kind=kind, session=session, manual=manual)
    if kind == events.ATTENTION:
        return events.Attention(kind=kind, session=session, reason="permission")
    return events.Event(kind=kind, session=session)


def _prompt(text: str, session: events.Session) -> events.Prompt:
    prompt = events.Prompt(
        kind=events.PROMPT, session=session, text=text, from_user=not session.agent
    )
    # A slash gets past the host only when it is headless, or after a space.
    fields.read_command(prompt, "/" if text.lstrip()[:1] == "/" else "$")
    if prompt.from_user and text.lstrip().startswith("[$"):
        # Codex also takes a link to a skill's file for a call of it.
        name, _, rest = text.lstrip()[2:].partition("](")
        path, end, arguments = rest.partition("SKILL.md)")
        if end and path.endswith(f"/{name}/"):
            prompt.command, prompt.arguments = name, arguments.strip()
    return prompt


def _tool_events(
    kind: events.ToolEventKind, payload: JsonObject, session: events.Session, host: Codex
) -> list[events.Event]:
    name, given = get_text(payload, "tool_name"), get_object(payload, "tool_input")
    call = events.ToolCall(
        kind=kind,
        session=session,
        tool=events.MCP if name.startswith("mcp__") else _TOOLS.get(name, events.OTHER),
        name=name,
        arguments=given,
        # A patch that Codex takes out of a shell command is still that one call.
        call_id=get_text(payload, "parent_tool_use_id") or get_text(payload, "tool_use_id"),
        output=get_text(payload, "tool_response")
        or "\n".join(_texts(get_object(payload, "tool_response"), "content")),
    )
    call.scripted = call.call_id.startswith("exec-")
    call.background = call.tool == events.TASK
    if call.tool == events.SHELL:
        call.command = get_text(given, "command")
    elif call.tool == events.TODO:
        call.todos = tuple(
            events.Todo(id="", text=get_text(step, "step"), status=get_text(step, "status"))
            for step in get_objects(given, "plan")
        )
    elif call.tool == events.OTHER and name.endswith("send_input"):
        # An agent can send this to the main one, where it arrives just like a typed prompt.
        parts = _texts(given, "items")
        sent = (get_text(given, "message"), "".join(parts), "\n".join(parts))
        call.scheduled = tuple(filter(None, sent))
    happened = fields.with_step(call)
    if prefilter.may_print_files(call.command):
        from tenterhook.hosts.codex import shell_reads

        happened[1:1] = shell_reads.implied_by(call, host)
    return happened


def _texts(holder: JsonObject, key: str) -> list[str]:
    return [get_text(part, "text") for part in get_objects(holder, key) if "text" in part]
