"""Following the main agent's background work, of which a stop says nothing."""

from tenterhook.base.jsonio import get_object, get_text
from tenterhook.core import events
from tenterhook.core.context import Context
from tenterhook.hosts.command import background
from tenterhook.hosts.copilot import results, transcript

_SHELL_ID = "shellId: "
_GOES_ON = (" is still running", " moved to background")
_AGENT_ENDS = ("subagent.completed", "subagent.failed")


def note_call(call: events.ToolCall, context: Context) -> None:
    """Record what a call has started, or has seen the end of."""
    if call.tool == events.TASK:
        name, what = results.started_agent(call), get_text(call.arguments, "description")
        task = events.BackgroundTask(id=name, is_subagent=True, description=what)
        if call.background:
            background.start(task, context)
        return
    status = results.shell_status(call)
    goes_on = next((words for words in _GOES_ON if words in status), "")
    if call.command and (call.background or goes_on):
        name = status.partition(_SHELL_ID)[2]
        name = name.partition(goes_on)[0] if goes_on else name
        task = events.BackgroundTask(id=name, is_subagent=False, command=call.command)
        background.start(task, context)
    elif not (call.command or goes_on):
        background.end(get_text(call.arguments, "shellId"), context)


def note_notice(prompt: events.Prompt, context: Context) -> None:
    """Record the end of the commands that one of the host's notices names.

    It calls a subagent by the name that the model chose, so the id is added for the hooks.
    """
    for task in background.current(context):
        if _names(prompt.text, task):
            background.end(task.id, context)
    if 'Agent "' in prompt.text:
        ended = transcript.rows(prompt.session.transcript, *_AGENT_ENDS, of_subagents=True)
        by_name = {get_text(row.data, "agentDisplayName"): row.agent for row in [*ended][::-1]}
        named = [agent for name, agent in by_name.items() if f'Agent "{name}"' in prompt.text]
        prompt.text = "\n".join([prompt.text, *named])


def running(session: events.Session, context: Context) -> tuple[events.BackgroundTask, ...]:
    """Return what still runs. An end may have had no event, or one before that of its start."""
    if not (tasks := background.current(context)):
        return ()
    types = (*_AGENT_ENDS, "system.notification")
    for row in transcript.rows(session.transcript, *types, of_subagents=True):
        if row.type in _AGENT_ENDS:
            name = row.agent
        else:
            name = "" if row.agent else get_text(get_object(row.data, "kind"), "shellId")
        if any(task.id == name for task in tasks):
            background.end(name, context)
    return background.current(context)


def _names(notice: str, task: events.BackgroundTask) -> bool:
    return not task.is_subagent and f"({_SHELL_ID}{task.id})" in notice
