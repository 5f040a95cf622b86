"""Background work, for a host that reports its start and its end but lists none at a stop."""

from tenterhook.base import text
from tenterhook.core.context import Context
from tenterhook.core.events import BackgroundTask
from tenterhook.core.fields import TextTable
from tenterhook.core.state import State

_MAX_KEPT = 100


class Running(State):
    """By id, the description of each subagent and the line of each command."""

    topic = "running"
    subagents = TextTable({})
    commands = TextTable({})


def start(task: BackgroundTask, context: Context) -> None:
    """Record that a task has begun."""
    with context.state(Running) as running:
        table = running.subagents if task.is_subagent else running.commands
        table[task.id] = text.shorten(task.description if task.is_subagent else task.command, 500)
        if len(table) > _MAX_KEPT:
            del table[next(iter(table))]


def end(task_id: str, context: Context) -> None:
    """Record that a task is over."""
    running = context.state(Running)
    if task_id in running.subagents or task_id in running.commands:
        with running:
            running.subagents.pop(task_id, None)
            running.commands.pop(task_id, None)


def end_all(context: Context) -> None:
    """Forget every task, as when the host has been started again."""
    if current(context):
        with context.state(Running) as running:
            running.reset()


def current(context: Context) -> tuple[BackgroundTask, ...]:
    """Return what still runs."""
    running = context.state(Running)
    return (
        *(
            BackgroundTask(id=name, is_subagent=True, description=description)
            for name, description in running.subagents.items()
        ),
        *(
            BackgroundTask(id=name, is_subagent=False, description=line, command=line)
            for name, line in running.commands.items()
        ),
    )
