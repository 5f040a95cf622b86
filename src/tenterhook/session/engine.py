"""What every host's adapter calls with the events that it has decoded."""

from tenterhook.core import events
from tenterhook.core.context import Context
from tenterhook.core.dispatch import dispatch
from tenterhook.core.registry import Registry
from tenterhook.core.runs import Outcome


def handle(
    happened: list[events.Event],
    registry: Registry,
    context: Context,
    missed: tuple[events.Event, ...] = (),
) -> Outcome:
    """Run the hooks, after detecting prompts that are not the user's and unreported interrupts.

    `missed` are earlier events that the adapter has itself found out about.
    """
    first, echoed = happened[0], context.host.echoed_kinds
    if not echoed or first.kind not in (events.PROMPT, *echoed):
        return _handle(happened, registry, context, missed)
    from tenterhook.session import continuations

    if isinstance(first, events.Prompt):
        continuations.recognise(first, context)
    outcome = _handle(happened, registry, context, missed)
    continuations.expect(outcome, context)
    return outcome


def _handle(
    happened: list[events.Event],
    registry: Registry,
    context: Context,
    missed: tuple[events.Event, ...],
) -> Outcome:
    first = happened[0]
    if first.kind not in (events.PROMPT, events.STOP, events.INTERRUPT) and not first.scheduled:
        return dispatch(happened, registry, context, missed=missed)
    from tenterhook.session import scheduled, turns

    scheduled.note(first, context)
    if not turns.is_boundary(first, context):
        return dispatch(happened, registry, context, missed=missed)
    last = context.state(turns.Turn)
    if interrupt := turns.missed_interrupt(last, first, context):
        missed = (interrupt, *missed)
    outcome = dispatch(happened, registry, context, missed=missed)
    turns.record(last, first, context)
    return outcome
