"""From Copilot CLI's payloads to events. Any field may be missing or of another type."""

from tenterhook.base.jsonio import JsonObject, get_text
from tenterhook.core import events
from tenterhook.hosts.command import fields
from tenterhook.hosts.copilot import places, tools
from tenterhook.system import files, paths
from tenterhook.system.request import Request

KINDS: dict[str, events.EventKind] = {
    "SessionStart": events.SESSION_START,
    "SessionEnd": events.SESSION_END,
    "UserPromptSubmit": events.PROMPT,
    "PreToolUse": events.BEFORE_TOOL,
    "PostToolUse": events.AFTER_TOOL,
    "PostToolUseFailure": events.TOOL_FAILED,
    "Stop": events.STOP,
    "SubagentStart": events.SUBAGENT_START,
    "SubagentStop": events.SUBAGENT_STOP,
    "PreCompact": events.BEFORE_COMPACT,
    "Notification": events.ATTENTION,
}
_ATTENTION = {"permission_prompt": "permission", "elicitation_dialog": "question"}
_SESSIONS_SEARCHED = 8


def event_name(payload: JsonObject) -> str:
    """Return the host's name for the event, which a subagent's start does not give."""
    is_start = "agentName" in payload and "stopReason" not in payload
    return get_text(payload, "hook_event_name") or ("SubagentStart" if is_start else "")


def to_events(name: str, payload: JsonObject, request: Request) -> list[events.Event]:
    """Return the events that a payload stands for: none if we have no use for it."""
    kind = KINDS.get(name)
    if kind is None:
        return []
    session = _session(payload, request)
    if kind in (events.BEFORE_TOOL, events.AFTER_TOOL, events.TOOL_FAILED):
        return tools.to_events(kind, session, payload, request)
    if kind == events.STOP and session.agent:
        return []  # SubagentStop follows, and only there can the subagent be sent back.
    if kind == events.ATTENTION:
        reason = _ATTENTION.get(get_text(payload, "notification_type"))
        return [events.Attention(kind=kind, session=session, reason=reason)] if reason else []
    return [_plain_event(kind, session, payload)]


def _plain_event(
    kind: events.EventKind, session: events.Session, payload: JsonObject
) -> events.Event:
    if kind == events.PROMPT:
        from tenterhook.hosts.copilot import prompts

        return prompts.to_event(session, get_text(payload, "prompt"))
    if kind in (events.STOP, events.SUBAGENT_STOP):
        return events.Stop(
            kind=kind,
            session=session,
            reply=get_text(payload, "last_assistant_message"),
            continued=payload.get("stop_hook_active") is True,
        )
    if kind == events.SESSION_START:
        source = "resume" if payload.get("source") == "resume" else "startup"
        return events.SessionStart(kind=kind, session=session, source=source)
    if kind == events.SESSION_END:
        return events.SessionEnd(kind=kind, session=session)
    if kind == events.BEFORE_COMPACT:
        manual = payload.get("trigger") == "manual"
        return events.BeforeCompact(kind=kind, session=session, manual=manual)
    return events.Event(kind=kind, session=session)


def _session(payload: JsonObject, request: Request) -> events.Session:
    """A subagent has a session id of its own, but belongs to the main agent's session."""
    name = get_text(payload, "session_id") or get_text(payload, "sessionId")
    given = get_text(payload, "transcript_path") or get_text(payload, "transcriptPath")
    given = given if given.startswith("/") and paths.is_possible(given) else ""
    if agent := get_text(payload, "agent_id"):
        parent = get_text(payload, "parent_agent_id") or name
        name = paths.name(paths.parent(given)) if given else _main_session(parent, request)
    return events.Session(
        cwd=fields.working_folder(payload, request),
        id=name,
        agent=agent,
        transcript=given or places.transcript(name, request),
    )


def _main_session(parent: str, request: Request) -> str:
    """A parent that is a subagent itself has no transcript. It writes to a recent one."""
    if not parent or files.exists(places.transcript(parent, request)):
        return parent
    from tenterhook.hosts.command.transcript import last_rows

    changed = {
        name: found.st_mtime
        for name in files.list_folder(places.sessions(request))
        if (found := files.status(places.transcript(name, request)))
    }
    for name in sorted(changed, key=lambda name: -changed[name])[:_SESSIONS_SEARCHED]:
        rows = last_rows(places.transcript(name, request), parent.encode("utf-8", "replace"))
        if any(row.get("agentId") == parent for row in rows):
            return name
    return parent
