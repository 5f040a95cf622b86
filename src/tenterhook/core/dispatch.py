"""Running the hooks for one call from a host, and gathering one outcome."""

from tenterhook.core import events, log
from tenterhook.core.context import Context
from tenterhook.core.registry import Registry
from tenterhook.core.runs import Outcome


def dispatch(
    happened: list[events.Event],
    registry: Registry,
    context: Context,
    *,
    missed: tuple[events.Event, ...] = (),
) -> Outcome:
    """Answer the events of one call. The first one's kind decides who can get messages.

    `missed` are events that the host did not report. The hooks get them before the others.
    """
    first = happened[0]
    starts = [event for event in (*missed, first) if isinstance(event, events.SessionStart)]
    for start in starts:
        from tenterhook.core import housekeeping

        housekeeping.begin_session(start, context)
    if isinstance(first, events.Prompt):
        from tenterhook.core import faults

        context.actions += faults.pending_notices(context)
    earlier_notice = context.notice
    runs = [run for event in (*missed, *happened) for run in registry.trigger(event, context)]
    if context.host.holds_notes and isinstance(first, events.ToolCall):
        from tenterhook.core import held_notes

        held_notes.pass_on(first, runs, registry, context)
    if context.notice and context.notice is not earlier_notice:
        context.only = ()  # A notice is passed on whichever hooks this call was for.
        runs += registry.trigger(context.notice, context)
    outcome = Outcome(runs=runs, actions=context.actions)
    if context.config.problems or any(run.failure for run in runs):
        from tenterhook.core import faults

        outcome.actions += faults.notices(runs, first.kind, context)
    if outcome.actions:
        from tenterhook.core import delivery

        delivery.settle(outcome, first, context)
    if runs and context.config.log and context.state_folder and not context.dry_run:
        log.record(first, outcome, context)
    if starts:
        housekeeping.remove_expired(context)
    return outcome
