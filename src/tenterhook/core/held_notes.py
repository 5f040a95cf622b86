"""Text for the model from before a tool call, in a host that takes it only with the result.

It is moved to the later event, so it is budgeted and logged only if the call does run.
"""

from tenterhook.base import jsonio
from tenterhook.base.jsonio import get_integer, get_text
from tenterhook.core import events
from tenterhook.core.actions import TellModel
from tenterhook.core.context import Context
from tenterhook.core.declarations import HookTable
from tenterhook.core.fields import TextTable
from tenterhook.core.runs import Run
from tenterhook.core.state import State, StateError

_MAX_CALLS = 20  # A call that the user declines has no result, so its notes stay behind.
_TEXTS = ("text", "once", "repeat", "entry")


class Held(State):
    """By the id of each call under way, its notes as a JSON list."""

    topic = "held-notes"
    calls = TextTable({})


def pass_on(call: events.ToolCall, runs: list[Run], hooks: HookTable, context: Context) -> None:
    """Take the notes out of the runs before a call, and add them to those after it."""
    try:
        if call.kind != events.BEFORE_TOOL:
            _release(call, runs, hooks, context)
        elif not (context.refused or context.dry_run):
            _hold(call, runs, context)
    except StateError:
        pass  # The log then shows the notes as undelivered.


def _hold(call: events.ToolCall, runs: list[Run], context: Context) -> None:
    notes = [
        {"hook": run.hook.name, "priority": note.priority}
        | {name: getattr(note, name) for name in _TEXTS}
        for run in runs
        for note in run.actions
        if isinstance(note, TellModel)
    ]
    held = context.state(Held)
    if not notes and call.call_id not in held.calls:
        return
    with held:
        held.calls.pop(call.call_id, None)
        if notes:
            kept = list(held.calls.items())[1 - _MAX_CALLS :]
            held.calls = dict([*kept, (call.call_id, jsonio.dumps(notes).decode())])
    for actions in (context.actions, *(run.actions for run in runs)):
        actions[:] = [action for action in actions if not isinstance(action, TellModel)]


def _release(call: events.ToolCall, runs: list[Run], hooks: HookTable, context: Context) -> None:
    held = context.state(Held)
    if call.call_id not in held.calls:
        return
    with held:
        stored = held.calls.pop(call.call_id, "[]")
    try:
        notes = jsonio.get_objects({"notes": jsonio.loads(stored)}, "notes")
    except ValueError:
        return
    for fields in reversed(notes):
        if hook := hooks.get(get_text(fields, "hook")):
            text, once, repeat, entry = (get_text(fields, name) for name in _TEXTS)
            priority = get_integer(fields, "priority")
            note = TellModel(text=text, once=once, repeat=repeat, entry=entry, priority=priority)
            runs.insert(0, Run(hook=hook, event=call, actions=[note], microseconds=0, failure=None))
            context.actions.insert(0, note)
