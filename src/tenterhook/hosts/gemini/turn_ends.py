"""Telling how a turn ended. The host reports a failed or withheld request just like a reply."""

from tenterhook.base.jsonio import get_objects, get_text
from tenterhook.base.patterns import Pattern
from tenterhook.core import events
from tenterhook.hosts.command.transcript import last_rows
from tenterhook.hosts.gemini import prompts
from tenterhook.hosts.gemini.transcript import Ending
from tenterhook.session import pauses

NO_TEXT = "[no response text]"

_WITHHELD = "Sending this message ("
# Google's names for the statuses. The host does not always quote the number.
_STATUSES = {
    "UNAUTHENTICATED": 401,
    "PERMISSION_DENIED": 403,
    "RESOURCE_EXHAUSTED": 429,
    "INTERNAL": 500,
    "UNAVAILABLE": 503,
    "DEADLINE_EXCEEDED": 504,
}
_STATUS = Pattern(rf'"code\\*+": ?([45]\d\d)\b|\b({"|".join(_STATUSES)})\b')
_RATE_LIMITED = "\nPlease wait and try again later."


def to_event(stop: events.Stop, ending: Ending, since: str, heard: int) -> events.Event:
    """Return a stop with only the last reply, a failure or an interrupt.

    The turn began at `since`. The payload's text is all since the user's prompt, of which `heard`
    characters are from earlier turns.
    """
    session, last = stop.session, ending.reply
    session.model, session.window = ending.model, ending.window
    replied_at = get_text(last, "timestamp")
    after_reply = max(since, replied_at)
    if ending.was_cancelled(after_reply):
        return events.Event(kind=events.INTERRUPT, session=session)
    added = "" if stop.reply == NO_TEXT else stop.reply[heard:].removeprefix("\n")
    reply = get_text(last, "content")
    # The payload has a space wherever the stream had a break, even inside a word.
    is_recorded = reply.strip() and "".join(stop.reply.split()).endswith("".join(reply.split()))
    is_unanswered = bool(last) and (replied_at < since or bool(last.get("toolCalls")))
    error = ending.note("error", after_reply)
    if not is_unanswered and (is_recorded or (added.strip() and not error)):
        finished = stop.copy()
        finished.reply = reply if is_recorded else added
        return finished
    return _failure(session, ending, error, after_reply)


def was_told_to_stop(session: events.Session, since: str) -> bool:
    """Tell whether the turn's last steering hint asks for that. It came with no event."""
    is_answered = True  # A compression copies old hints, and the replies to them as lists.
    for row in last_rows(session.transcript, b'"type":"gemini"', b'"text":"User steering update:'):
        if row.get("type") == "gemini":
            is_answered = isinstance(row.get("content"), str)
            if is_answered and get_text(row, "timestamp") < since:
                break
        elif is_answered and get_text(row, "timestamp") >= since:
            for part in get_objects(row, "content"):
                if (sent := get_text(part, "text")).startswith(prompts.HINT_OPENS):
                    return pauses.asks_to_stop(prompts.to_event(sent, session))
    return False


def _failure(session: events.Session, ending: Ending, error: str, since: str) -> events.ApiFailure:
    from tenterhook.session import failures

    failure = events.ApiFailure(kind=events.API_FAILURE, session=session, message=error)
    if found := _STATUS.search(error):
        failure.status = int(found[1]) if found[1] else _STATUSES[found[2]]
    elif _RATE_LIMITED in error:
        failure.status = 429
    elif not error:
        withheld = ending.note("info", since, _WITHHELD)
        failure.message = withheld or "The turn ended with no reply."
        # Headless, the host does not say that it has withheld a request.
        if withheld or failures.is_full(ending.tokens, ending.window):
            failure.label = failures.OVERFLOW_LABEL
    return failure
