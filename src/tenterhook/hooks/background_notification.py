"""Tells you when the background work that a session was waiting for has ended.

When: the agent stops, and subagents or commands that were running at an earlier stop have ended.
One notice names them all. It waits for the last subagent, and for a turn that no hook continues. It
uses `method`, `show_reply` and `bell` of `session-notification`. The host tells the model itself.
"""

from tenterhook.base import text
from tenterhook.core.actions import Actions
from tenterhook.core.context import Context
from tenterhook.core.events import Stop
from tenterhook.core.fields import Boolean, TextTable
from tenterhook.core.state import State
from tenterhook.session import notices, pauses


class Options:
    """What the config can set."""

    commands = Boolean(True, "Report background commands as well as subagents.")


class Unreported(State):
    """The description of each task that has been seen running, until its end is reported."""

    topic = "background"
    tasks = TextTable({})


def on_stop(event: Stop, options: Options, context: Context) -> Actions:
    """Note what runs, and report what no longer does."""
    running = {
        task.id: text.one_line(task.description, 60)
        or ("a subagent" if task.is_subagent else "a command")
        for task in event.running
        if task.is_subagent or options.commands
    }
    unreported = context.state(Unreported)
    if unreported.tasks == running:
        return
    too_early = pauses.has_subagents(event) or notices.agent_goes_on(context)
    with unreported:
        ended = [what for name, what in unreported.tasks.items() if name not in running]
        unreported.tasks = unreported.tasks | running if too_early else running
    if ended and not too_early:
        message = f"Background work has ended: {'; '.join(ended)}"
        yield from notices.send(message, context, reply=event.reply)


def on_subagent_stop(event: Stop, options: Options, context: Context) -> Actions:
    """Report a subagent's end at once, where no stop of its parent will follow."""
    if event.unawaited and not notices.agent_goes_on(context):
        yield from notices.send("Background work has ended: a subagent", context, reply=event.reply)
