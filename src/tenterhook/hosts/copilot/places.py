"""Where Copilot CLI keeps its settings and its sessions."""

from tenterhook.core.state import safe_name
from tenterhook.system.request import Request

TRANSCRIPT = "events.jsonl"


def home(request: Request) -> str:
    """Return the folder of the user's settings."""
    chosen = request.expand_home(request.getenv("COPILOT_HOME"))
    return request.absolute(chosen) or f"{request.home()}/.copilot"


def sessions(request: Request) -> str:
    """Return the folder that has a folder for each session."""
    return f"{home(request)}/session-state"


def transcript(session_id: str, request: Request) -> str:
    """Return a session's transcript, which most payloads do not name."""
    return session_id and f"{sessions(request)}/{safe_name(session_id)}/{TRANSCRIPT}"
