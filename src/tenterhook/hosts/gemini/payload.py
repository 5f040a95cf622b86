"""The events that a payload stands for, as far as the payload and the transcript tell."""

from tenterhook.base.jsonio import JsonObject, get_text
from tenterhook.core import events
from tenterhook.hosts.command import fields
from tenterhook.hosts.gemini.host import Gemini


def to_events(name: str, payload: JsonObject, host: Gemini) -> list[events.Event]:
    """Return the events, or none for a payload that we have no use for."""
    session = events.Session(
        cwd=fields.working_folder(payload, host.request),
        id=get_text(payload, "session_id"),
        transcript=host.transcript_path,
    )
    if name in ("BeforeTool", "AfterTool"):
        from tenterhook.hosts.gemini import tools

        return tools.to_events(payload, session, host, has_run=name == "AfterTool")
    if name == "BeforeAgent":
        from tenterhook.hosts.gemini import prompts

        return [prompts.to_event(get_text(payload, "prompt"), session)]
    if name == "AfterAgent":
        reply, continued = get_text(payload, "prompt_response"), payload.get("stop_hook_active")
        stop = events.Stop(kind=events.STOP, session=session, reply=reply)
        stop.continued = continued is True
        return [stop]
    if name == "SessionStart":
        source = get_text(payload, "source")
        source = source if source in ("resume", "clear") else "startup"
        return [events.SessionStart(kind=events.SESSION_START, session=session, source=source)]
    if name == "SessionEnd":
        cleared = payload.get("reason") == "clear"
        return [events.SessionEnd(kind=events.SESSION_END, session=session, cleared=cleared)]
    if name == "Notification" and payload.get("notification_type") == "ToolPermission":
        details = payload.get("details")
        asks = isinstance(details, dict) and details.get("type") == "ask_user"
        reason = "question" if asks else "permission"
        return [events.Attention(kind=events.ATTENTION, session=session, reason=reason)]
    return []
