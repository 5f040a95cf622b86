"""Telling the user about hooks that failed and config that was ignored."""

from __future__ import annotations

from tenterhook.base import text
from tenterhook.base.deadline import OutOfTime
from tenterhook.core import budget, events
from tenterhook.core.actions import HIGH, TellModel, TellUser
from tenterhook.core.state import StateError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.core.actions import Actions
    from tenterhook.core.context import Context
    from tenterhook.core.dispatch import Run

_MOST_PROBLEMS = 10


def notices(runs: list[Run], context: Context) -> Actions:
    """Yield a message for each fault and config problem. Only a guard's are repeated."""
    for run in runs:
        if run.failure is None:
            continue
        name, cause = run.hook.name, _cause(run.failure)
        if run.hook.guard and isinstance(run.event, events.ToolCall):
            unchecked = f"tenterhook: {name} could not check this call: {cause}."
            yield TellUser(text=unchecked)
            yield TellModel(text=unchecked, priority=HIGH)
        else:
            yield TellUser(
                text=f"tenterhook: {name} was skipped: {cause}. Run `tenterhook doctor`.",
                once="no state" if isinstance(run.failure, StateError) else f"fault {name}",
            )
    problems = {f"config {it.source} {it.key} {it.what}": it for it in context.config.problems}
    shown = context.state(budget.Shown).keys if problems else []
    for key, problem in list(problems.items())[:_MOST_PROBLEMS]:
        if text.digest(key) not in shown:
            yield TellUser(text=f"tenterhook: {problem.describe()}", once=key)


def _cause(failure: BaseException) -> str:
    if isinstance(failure, OutOfTime):
        return "it reached the time limit of 2.5 s"
    detail = (
        str(failure) if isinstance(failure, OSError) else f"{type(failure).__name__}: {failure}"
    )
    return text.one_line(detail, 300)
