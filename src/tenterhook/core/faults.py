"""Telling the user about hooks that failed and config that was ignored."""

from tenterhook.base import text
from tenterhook.core import budget, events
from tenterhook.core.actions import HIGH, Action, Actions, TellModel, TellUser
from tenterhook.core.context import Context
from tenterhook.core.fields import TextTable
from tenterhook.core.runs import Run
from tenterhook.core.state import NOTICE_KEY, State, StateError
from tenterhook.system.deadline import TIME_LIMIT, OutOfTime

_MAX_PROBLEMS = 10


class PendingNotices(State):
    """Fault notices that could not be shown yet, by `once` key. They wait for a prompt."""

    topic = "untold"
    texts = TextTable({})


def notices(runs: list[Run], kind: events.EventKind, context: Context) -> list[Action]:
    """Return a message for each fault and config problem. Only a guard's are repeated."""
    found = list(_fault_notices(runs))
    if kind in context.host.user_kinds:
        return [*found, *_config_notices(context)]
    keep_for_prompt([notice for notice in found if isinstance(notice, TellUser)], context)
    return found


def keep_for_prompt(messages: list[TellUser], context: Context) -> None:
    """Have the once-only messages shown at the next prompt, unless they are shown before."""
    if later := {message.once: message.text for message in messages if message.once}:
        try:
            with context.state(PendingNotices) as waiting:
                waiting.texts = later | waiting.texts
        except StateError:
            pass


def pending_notices(context: Context) -> list[Action]:
    """Return the notices that have waited for a prompt."""
    pending = context.state(PendingNotices).texts
    return [TellUser(text=notice, once=key) for key, notice in pending.items()]


def _fault_notices(runs: list[Run]) -> Actions:
    timed_out: list[str] = []
    for run in runs:
        if run.failure is None:
            continue
        name, cause = run.hook.name, _cause(run.failure)
        is_timeout = isinstance(run.failure, OutOfTime)
        once = NOTICE_KEY if isinstance(run.failure, StateError) else f"fault {name}"
        if run.fact and not is_timeout:
            yield _skipped(f"recording the session's {run.fact.name}", cause, once)
        elif run.hook.guard and isinstance(run.event, events.ToolCall):
            unchecked = f"tenterhook: {name} could not check this call: {cause}."
            yield TellUser(text=unchecked)
            yield TellModel(text=unchecked, priority=HIGH)
        elif not is_timeout:
            yield _skipped(name, cause, once)
        elif name not in timed_out:
            timed_out.append(name)
    if timed_out:
        # The first hook used up the time, so the others never started.
        others = f", which left no time for {', '.join(timed_out[1:])}" if timed_out[1:] else ""
        yield _skipped(timed_out[0], _cause(OutOfTime()) + others, f"fault {timed_out[0]}")


def _skipped(name: str, cause: str, once: str) -> TellUser:
    notice = f"tenterhook: {name} was skipped: {cause}. Run `tenterhook doctor`."
    return TellUser(text=notice, once=once)


def _config_notices(context: Context) -> Actions:
    problems = {
        f"config {problem.source} {problem.key} {problem.what}": problem
        for problem in context.config.problems
    }
    shown = context.state(budget.Shown).keys if problems else []
    for key, problem in list(problems.items())[:_MAX_PROBLEMS]:
        if text.digest(key) not in shown:
            yield TellUser(text=f"tenterhook: {problem.describe()}", once=key)
    if len(problems) > _MAX_PROBLEMS:
        more = "tenterhook: more of the config was ignored. Run `tenterhook config` to see it all."
        yield TellUser(text=more, once=more)


def _cause(failure: BaseException) -> str:
    if isinstance(failure, OutOfTime):
        return f"it reached {TIME_LIMIT}"
    prefix = "" if isinstance(failure, OSError) else f"{type(failure).__name__}: "
    return text.one_line(f"{prefix}{failure}", 300)
