"""Where a session stands, and the events that the host leaves to be worked out from that."""

from tenterhook.base.jsonio import get_text
from tenterhook.core import events
from tenterhook.core.context import Context
from tenterhook.core.fields import Boolean, Integer, Text
from tenterhook.core.host import ASK
from tenterhook.core.state import State
from tenterhook.hosts.command.adapter import Call
from tenterhook.hosts.gemini.host import Gemini
from tenterhook.hosts.gemini.interfaces import HEADLESS, TERMINAL, interface_of
from tenterhook.hosts.gemini.transcript import Ending
from tenterhook.system import paths

_OPEN, _ENDED = "open", "ended"
# For some others, such as a trusted MCP server's, the host skips a hook's question.
_TOOLS_THAT_ASK = ("read_file", "write_file", "replace", "run_shell_command")


class Progress(State):
    """Times are the host's own, and are compared as text."""

    topic = "gemini-progress"
    started_at = Text("")  # Empty where the host reports no start, as in an editor.
    start = Text("")  # The source of a start that waits for a prompt.
    interface = Text("")  # Empty if it is not known.
    turn = Text("")
    turn_at = Text("")  # When it was opened or ended.
    transcript = Text("")  # The one in which the last turn ended.
    heard = Integer(0)  # The length of the replies up to then.
    continued = Boolean(False)  # The last prompt was a hook's.
    summary = Text("")  # The id of the last compression.
    compacted = Boolean(False)  # The hooks are yet to hear of it.
    planning = Boolean(False)
    planning_at = Text("")


def complete(call: Call, host: Gemini, context: Context) -> None:
    """Bring the record up to date, and change the call by it."""
    first, now, progress = call.happened[0], get_text(call.payload, "timestamp"), _of(context)
    if isinstance(first, events.SessionStart):
        _start(call, first, now, host, context)
        return
    if isinstance(first, events.ToolCall):
        _tool_call(call, first, now, host, progress)
    elif isinstance(first, events.Prompt):
        _prompt(call, first, now, host, progress, context)
    elif isinstance(first, events.Stop):
        _stop(call, first, now, host, context)
    elif first.kind == events.SESSION_END and progress.started_at:
        with progress:
            progress.started_at = ""
    host.headless = progress.interface == HEADLESS
    for event in call.happened:
        event.session.planning = progress.planning


def conclude_prompt(call: Call, prompt: events.Prompt, context: Context) -> None:
    """Record whose a prompt was. A refused one begins no turn, and what was added to it is lost."""
    progress = _of(context)
    if progress.continued != prompt.from_user and not context.refused:
        return
    with progress:
        progress.continued = not prompt.from_user
        if not context.refused:
            return
        progress.turn = ""
        for event in call.missed:
            if isinstance(event, events.SessionStart) and event.source == "compact":
                progress.compacted = True
            elif isinstance(event, events.SessionStart):
                progress.start = event.source


def _of(context: Context) -> Progress:
    """The user's own entries for some hooks run beside ours, and each must see every change."""
    return context.state(Progress, ",".join(context.only))


def _start(
    call: Call, start: events.SessionStart, now: str, host: Gemini, context: Context
) -> None:
    if context.dry_run:
        return
    if start.source == "resume":
        host.model_kinds = ()  # Headless, the user's prompt would be dropped with the text.
    with _of(context) as progress:
        progress.started_at = now
        progress.planning = host.settings().get("general", "defaultApprovalMode") == "plan"
        progress.interface = TERMINAL if start.source == "clear" else ""
        progress.turn = _OPEN if progress.turn == _OPEN else ""  # One that was cut short stays so.
        progress.start = "" if context.only else start.source
    if not context.only:
        call.happened = []


def _prompt(
    call: Call, prompt: events.Prompt, now: str, host: Gemini, progress: Progress, context: Context
) -> None:
    session, missed = prompt.session, list[events.Event]()
    with progress:
        is_first = not (progress.turn_at or progress.started_at or context.only or context.dry_run)
        if progress.interface != TERMINAL:
            progress.interface = interface_of(session, progress.started_at)
        if _was_interrupted(progress, host):
            missed.append(events.Event(kind=events.INTERRUPT, session=session))
        if progress.turn == _ENDED and _is_continuation(progress, host):
            prompt.from_user, prompt.command, prompt.arguments = False, "", ""
        # A hook can empty the conversation, and the host then begins another transcript.
        progress.compacted |= progress.turn == _ENDED and progress.transcript != session.transcript
        _notice(progress, host)
        for source in (progress.start or "startup" * is_first, "compact" * progress.compacted):
            missed += [_started(session, source)] if source else []
        progress.start, progress.compacted = "", False
        # Headless, a turn whose request fails has no end either.
        progress.turn, progress.turn_at = _OPEN if progress.interface == TERMINAL else "", now
    call.missed = tuple(missed)


def _was_interrupted(progress: Progress, host: Gemini) -> bool:
    """Esc ends a turn with no event. It leaves a note too, but not after every step."""
    since, ending = progress.turn_at, host.ending()
    if since and ending.was_cancelled(since):
        return True
    # An error, or another hook's refusal of the prompt, can leave a turn open as well.
    is_explained = ending.note("error", since) or ending.note("warning", since, "Agent execution")
    return progress.turn == _OPEN and not is_explained


def _is_continuation(progress: Progress, host: Gemini) -> bool:
    """Tell whether the prompt after the end of a turn is some hook's reason to go on."""
    if progress.interface == HEADLESS:
        return True  # A run has one prompt.
    ending = host.ending()
    if ending.path != progress.transcript:
        ending = Ending(progress.transcript)
    return bool(ending.note("warning", progress.turn_at, "Agent execution blocked"))


def _stop(call: Call, stop: events.Stop, now: str, host: Gemini, context: Context) -> None:
    from tenterhook.hosts.gemini import turn_ends
    from tenterhook.session import pauses

    progress = _of(context)
    stop.continued |= progress.continued  # The host forgets that at the next tool call.
    heard = progress.heard if stop.continued else 0
    # Before the state is saved, which can fail: a failure must never pass for a stop.
    call.happened = [turn_ends.to_event(stop, host.ending(), progress.turn_at, heard)]
    if turn_ends.was_told_to_stop(stop.session, progress.turn_at):
        pauses.pause_until_prompt(context)
    with progress:
        _notice(progress, host)
        progress.turn, progress.turn_at = _ENDED, now
        progress.transcript = stop.session.transcript
        progress.heard = 0 if stop.reply == turn_ends.NO_TEXT else len(stop.reply)


def _tool_call(
    call: Call, tool: events.ToolCall, now: str, host: Gemini, progress: Progress
) -> None:
    ending = host.ending()
    if agent := ending.delegation(tool.name, tool.arguments):
        for event in call.happened:
            event.session.agent = agent
        return
    # Headless, a question ends the run. A command that starts the host itself is refused unasked.
    asks = tool.name in _TOOLS_THAT_ASK and "gemini" not in map(paths.name, tool.command.split())
    if asks and progress.interface == TERMINAL:
        host.abilities = (*host.abilities, ASK)
    planning = _planning_after(tool, progress.planning, host)
    can_tell = tool.kind != events.BEFORE_TOOL and bool(host.model_kinds)
    has_news = ending.summary not in ("", progress.summary) or planning != progress.planning
    if not (has_news or (can_tell and progress.compacted)):
        return
    with progress:
        if planning != progress.planning:
            progress.planning, progress.planning_at = planning, now
        _notice(progress, host)
        is_due = can_tell and progress.compacted
        progress.compacted = progress.compacted and not is_due
    call.missed = (_started(tool.session, "compact"),) if is_due else ()


def _planning_after(tool: events.ToolCall, planning: bool, host: Gemini) -> bool:
    if tool.kind != events.AFTER_TOOL:
        return planning
    if tool.name == "enter_plan_mode":
        return tool.output.startswith("Switching to Plan")
    if tool.name == "exit_plan_mode":
        return planning and not tool.output.startswith("Plan approved")
    # The user leaves plan mode with no trace, but it would not have let these run.
    plans = host.request.getenv("GEMINI_PLANS_DIR")
    is_work = tool.changes and not (plans and paths.is_inside(tool.path, paths.resolve(plans)))
    return planning and not (is_work or tool.tool == events.SHELL)


def _notice(progress: Progress, host: Gemini) -> None:
    """Record a compression or a change of mode that the transcript shows."""
    ending = host.ending()
    if ending.summary not in ("", progress.summary):
        progress.summary, progress.compacted = ending.summary, True
    if ending.planning_at > max(progress.planning_at, progress.started_at):
        progress.planning, progress.planning_at = True, ending.planning_at


def _started(session: events.Session, source: str) -> events.SessionStart:
    return events.SessionStart(kind=events.SESSION_START, session=session, source=source)
