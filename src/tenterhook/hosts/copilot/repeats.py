"""Answering each event once, however many of our entries the host runs for it.

It runs the user's entries, the project's, and then the project's Claude Code entries, one after
the other and with the same timestamp. So an entry is silent only where one of ours has really
answered, whatever a project's files say.
"""

from tenterhook.base import jsonio, text
from tenterhook.core import events
from tenterhook.core.context import Context
from tenterhook.core.fields import TextList
from tenterhook.core.state import State
from tenterhook.hosts.command.adapter import Call
from tenterhook.hosts.command.reply import Reply

_MAX_KEPT = 64  # Parallel calls pass through the entries side by side.
_ASKED = "?"
_REPLACEABLE = ("prompt", "tool_result")  # The next entry gets these as a hook has left them.


class Answered(State):
    """Fingerprints of the latest events that an entry has answered."""

    topic = "copilot-answered"
    marks = TextList([])


def is_answered(call: Call, context: Context) -> bool:
    """Tell whether an earlier entry has run these hooks, or all hooks, for this event."""
    if context.dry_run or "timestamp" not in call.payload:
        return False
    marks = context.state(Answered).marks
    own = {_mark(call, only) for only in {(), context.only}}
    if not own.isdisjoint(marks):
        return True
    if all(mark + _ASKED not in marks for mark in own):
        return False
    from tenterhook.hosts.copilot import transcript

    path, moment = context.session.transcript, jsonio.get_text(call.payload, "timestamp")
    is_approved = transcript.is_approved_since(path, moment)
    return is_approved and not transcript.has_equal_calls(path, context.session.agent)


def record(call: Call, reply: Reply, context: Context) -> None:
    """Note that an event is answered.

    Two equal calls in one batch have equal payloads, and neither may pass because the other was
    stopped or allowed. So a refusal, which no further entry follows, is not noted, and a question
    counts only once the user has said yes, and only in a batch whose calls all differ.
    """
    is_refused = call.happened[0].kind == events.BEFORE_TOOL and reply.refusal
    if "timestamp" in call.payload and not is_refused:
        mark = _mark(call, context.only) + _ASKED * bool(reply.question)
        with context.state(Answered) as answered:
            answered.marks = [*answered.marks, mark][-_MAX_KEPT:]


def _mark(call: Call, only: tuple[str, ...]) -> str:
    lasting = sorted((key, value) for key, value in call.payload.items() if key not in _REPLACEABLE)
    return text.digest(jsonio.dumps([only, lasting]).decode())
