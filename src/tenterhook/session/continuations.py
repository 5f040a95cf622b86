"""Our own continuations, which some hosts report exactly as they report a typed prompt.

Taken for the user's, one would restart every count and lift every pause.
"""

from tenterhook.base import text
from tenterhook.core import events
from tenterhook.core.actions import KeepGoing, Resume
from tenterhook.core.context import Context
from tenterhook.core.fields import TextList
from tenterhook.core.runs import Outcome
from tenterhook.core.state import State, StateError

_MAX_KEPT = 4
_LINES_SEARCHED = 2000


class Expected(State):
    """Fingerprints of the first lines of the continuations that have not come back yet."""

    topic = "continuations"
    lines = TextList([])


def expect(outcome: Outcome, context: Context) -> None:
    """Record the continuations that an answer holds."""
    lines = [
        text.digest(action.prompt.strip().partition("\n")[0].strip())
        for action in outcome.actions
        if isinstance(action, (KeepGoing, Resume)) and outcome.added_by(action) is not None
    ]
    if not lines:
        return
    try:
        with context.state(Expected) as expected:
            expected.lines = list(dict.fromkeys(expected.lines + lines))[-_MAX_KEPT:]
    except StateError:
        pass  # With no state nothing continues the agent either.


def recognise(event: events.Prompt, context: Context) -> None:
    """Mark an expected prompt as not the user's. The host may have joined other hooks' to it."""
    expected = context.state(Expected)
    if event.session.agent or not expected.lines:
        return
    lines = event.text.split("\n", _LINES_SEARCHED)[:_LINES_SEARCHED]
    found = {text.digest(line.strip()) for line in lines}.intersection(expected.lines)
    if not found:
        return
    event.from_user, event.command, event.arguments = False, "", ""
    try:
        with expected:
            expected.lines = [line for line in expected.lines if line not in found]
    except StateError:
        pass  # The prompt is marked all the same.
