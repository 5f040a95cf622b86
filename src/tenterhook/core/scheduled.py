"""Prompts that the agent has scheduled. The host sends them exactly as it sends typed ones."""

from __future__ import annotations

from tenterhook.base import text
from tenterhook.core import events
from tenterhook.core.actions import TellUser
from tenterhook.core.continuation import holds
from tenterhook.core.fields import TextList
from tenterhook.core.state import State, StateError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.core.context import Context

_COMPARED = 200  # The host may list only the start of a long prompt.


class Scheduled(State):
    """Fingerprints of the prompts that were waiting at the last stop, or were scheduled since."""

    topic = "scheduled"
    prompts = TextList([])


def note(event: events.Event, context: Context) -> None:
    """Record what an event says is scheduled. A stop has the whole list; a step adds to it."""
    known = context.state(Scheduled)
    if not event.scheduled and not (event.kind == events.STOP and known.prompts):
        return
    try:
        with known:
            kept = [] if event.kind == events.STOP else known.prompts
            known.prompts = list(dict.fromkeys([*kept, *map(_fingerprint, event.scheduled)]))
    except StateError:
        pass  # Then nothing that such a prompt asks for can be saved either.


def check(event: events.Prompt, context: Context) -> None:
    """Take the user's authority from a prompt that the agent has scheduled."""
    known = context.state(Scheduled).prompts
    # Or scheduling the commands that halt it would let the agent disarm them.
    halts = event.command in (holds.STOP_COMMAND, holds.CANCEL_COMMAND)
    if not known or halts or not event.from_user or _fingerprint(event.text) not in known:
        return
    if event.command:
        notice = (
            f"tenterhook: the agent scheduled /{text.one_line(event.command, 60)}, so it grants "
            "nothing and starts no ralph loop. If you typed it, have that schedule deleted first."
        )
        context.actions.append(TellUser(text=notice, once=notice))
    event.from_user, event.command, event.arguments = False, "", ""


def _fingerprint(prompt: str) -> str:
    return text.digest(prompt.strip()[:_COMPARED])
