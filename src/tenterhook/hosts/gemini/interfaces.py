"""Whether a person is at the host. No payload says so, but its terminal logs what is typed."""

from tenterhook.core.events import Session
from tenterhook.system import paths, tail

TERMINAL, HEADLESS = "terminal", "headless"

_TIME, _SESSION = b'    "timestamp": "', b'    "sessionId": "'


def interface_of(session: Session, started_at: str) -> str:
    """Return what a prompt came through, or nothing if that cannot be told."""
    if not (started_at and session.transcript):
        return ""
    found = HEADLESS
    # The file is one list, in which each entry ends with its time.
    for line in tail.last_lines(f"{paths.parent(paths.parent(session.transcript))}/logs.json"):
        if line.startswith(_TIME):
            if _value(line, _TIME) < started_at:
                break
            found = ""  # Perhaps only another session is in a terminal.
        elif line.startswith(_SESSION) and _value(line, _SESSION) == session.id:
            return TERMINAL
    return found


def _value(line: bytes, key: bytes) -> str:
    return line.removeprefix(key).partition(b'"')[0].decode("utf-8", "replace")
