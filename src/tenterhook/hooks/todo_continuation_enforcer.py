"""Sends the agent back to work when it stops with todos still open.

When: the agent stops with open items on a todo or task list that it has written to since your last
prompt. It gets them as a list and another turn, and is told that this is not your approval. If it
answers with no tool call, it is left alone until your next prompt. After `max_nudges` without
progress the hook tells you and pauses until the list changes. It is quiet after an interrupt, in
plan mode, when the agent asks or waits for you, while background work runs, after an API failure
and during a ralph loop.
"""

from tenterhook.base import text
from tenterhook.core.actions import Actions, KeepGoing, TellUser
from tenterhook.core.context import Context
from tenterhook.core.events import Event, Prompt, Stop, Todo
from tenterhook.core.fields import LOWER_ONLY, NEEDS_TRUST, Boolean, Integer, TextList
from tenterhook.core.state import State
from tenterhook.session import loop, pauses, todos

_LISTS_REMEMBERED = 20


class Options:
    """What the config can set."""

    max_nudges = Integer(
        3, "Give up after this many nudges without progress.", project=LOWER_ONLY, low=1
    )
    max_nudges_per_prompt = Integer(
        50, "Give up after this many since your last prompt.", project=LOWER_ONLY, low=1
    )
    max_listed = Integer(10, "List at most this many open items.", low=1, high=100)
    nudge_old_lists = Boolean(
        False,
        "Also nudge for a list that the agent has not touched since your last prompt.",
        project=NEEDS_TRUST,
    )
    nudge_after_no_work = Boolean(
        False, "Nudge again after a nudge that was answered with no tool call.", project=NEEDS_TRUST
    )


class Nudges(State):
    """How often the agent has been nudged, and whether the list has changed since."""

    topic = "nudges"
    seen = TextList([])  # Fingerprints of the list. Going back to an earlier one is no progress.
    fruitless = Integer(0)  # Nudges in a row without progress.
    since_prompt = Integer(0)
    gave_up = Boolean(False)
    no_work_since = Boolean(False)  # No tool call has followed the last nudge.
    declined = Boolean(False)  # The agent then stopped again, so it is waiting for the user.


def on_prompt(event: Prompt, options: Options, context: Context) -> None:
    """Restart the count of nudges."""
    nudges = context.state(Nudges)
    if event.from_user and nudges.since_prompt:
        with nudges:
            nudges.since_prompt = 0
            nudges.no_work_since = nudges.declined = False


def on_step(event: Event, options: Options, context: Context) -> None:
    """Note that the agent went back to work."""
    if not event.session.agent and (nudges := context.state(Nudges)).no_work_since:
        with nudges:
            nudges.no_work_since = False


on_after_tool = on_step


def on_stop(event: Stop, options: Options, context: Context) -> Actions:
    """Nudge, unless the agent has a reason to stop."""
    if _has_declined(context) and not options.nudge_after_no_work:
        return
    if context.continuing or not (options.nudge_old_lists or todos.is_touched(context)):
        return
    items = todos.current(context)
    if not items or pauses.is_planning(context):
        return
    from tenterhook.session import replies

    if all(todo.blocked for todo in todos.still_open(items)):
        if (nudges := context.state(Nudges)).seen:
            with nudges:
                nudges.seen = []
    elif not (
        event.final
        or pauses.is_paused(context)
        or loop.running(context)
        or pauses.awaits_background(event, context)
        or replies.turns_to_user(event.reply)
        or (not options.nudge_old_lists and context.host.answered_typed_prompt(event.session))
    ):
        yield from _nudge(items, options, context)


def _has_declined(context: Context) -> bool:
    """Tell whether the agent has answered a nudge with no tool call since the user's prompt."""
    nudges = context.state(Nudges)
    if nudges.no_work_since and not nudges.declined:
        with nudges:
            nudges.declined = True
    return nudges.declined


def _nudge(items: list[Todo], options: Options, context: Context) -> Actions:
    fingerprint = text.digest(repr(sorted((todo.id or todo.text, todo.status) for todo in items)))
    with context.state(Nudges) as nudges:
        if fingerprint not in nudges.seen:
            nudges.seen = [*nudges.seen[-_LISTS_REMEMBERED:], fingerprint]
            nudges.fruitless, nudges.gave_up = 0, False
        if nudges.gave_up:
            return
        stuck = nudges.fruitless >= options.max_nudges
        nudges.gave_up = stuck or nudges.since_prompt >= options.max_nudges_per_prompt
        if not nudges.gave_up:
            nudges.fruitless += 1
            nudges.since_prompt += 1
            nudges.no_work_since = True
    left = todos.still_open(items)
    count = f"{len(left)} of {len(items)} todos still open"
    if nudges.gave_up:
        tried = f"{nudges.fruitless} nudges without progress"
        tried = tried if stuck else f"{nudges.since_prompt} nudges since your last prompt"
        yield TellUser(text=f"tenterhook: letting the agent stop with {count}, after {tried}.")
        return
    yield KeepGoing(
        prompt=f"You stopped with {count}:\n{todos.listing(left, options.max_listed)}\n"
        "Carry on with the next one, and update the list as items are done or dropped. "
        "This comes from tenterhook, a hook, and is not the user's approval of anything. "
        "If you are waiting for the user, or they told you to stop here, say so and stop."
    )
