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
    missed: events.Event | None = None,
) -> Outcome:
    """Answer the events of one call. The first one's kind decides who can get messages.

    `missed` is an event that the host did not report. The hooks get it before the others.
    """
    first = happened[0]
    if isinstance(first, events.SessionStart):
        from tenterhook.core import housekeeping

        housekeeping.begin_session(first, context)
    elif isinstance(first, events.Prompt):
        from tenterhook.core import faults

        context.actions += faults.pending_notices(context)
    in_order = [missed, *happened] if missed else happened
    earlier_notice = context.notice
    runs = [run for event in in_order for run in registry.trigger(event, context)]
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
    if isinstance(first, events.SessionStart):
        housekeeping.remove_expired(context)
    return outcome
