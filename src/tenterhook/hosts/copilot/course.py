"""Adding to an event what the course of its session tells, and finding the events that had none."""

from __future__ import annotations

from tenterhook.base.jsonio import get_integer, get_text
from tenterhook.core import events
from tenterhook.core.actions import Deny
from tenterhook.core.context import Context
from tenterhook.core.fields import Integer, Text
from tenterhook.core.state import State
from tenterhook.hosts.command import background as tasks
from tenterhook.hosts.command import fields
from tenterhook.hosts.command.adapter import Call
from tenterhook.hosts.command.transcript import is_new
from tenterhook.hosts.copilot import background, transcript

_MOST_BLOCKS = 8  # In a row, by any hooks. The host drops the next one.
_DROPPED = "tenterhook: a waiting continuation was dropped, as you have stopped the agent."


class Course(State):
    """What earlier events of the main agent have shown."""

    topic = "copilot-course"
    blocks = Integer(0)  # How often hooks had sent the agent back, as of its last stop.
    compacting_since = Text("")  # Until the end of that compaction has been seen.
    mode = Text("")
    mode_row = Text("")  # The id of the row up to which the mode is known.


def complete(call: Call, context: Context) -> None:
    """Complete a call of the main agent. Raises StateError."""
    event, moment = call.happened[0], get_text(call.payload, "timestamp")
    if isinstance(event, events.ToolCall):
        if event.tool in (events.SHELL, events.TASK) or event.name == "stop_bash":
            background.note_call(event, context)
        call.missed = _compaction(context)
    elif isinstance(event, events.Prompt):
        if transcript.is_in_turn(event.session.transcript):
            transcript.catch_up(event.session.transcript, moment)
        _complete_prompt(event, context)
        compaction = _compaction(context)
        call.missed = (*_early_end(context, is_past=True, is_mended=bool(compaction)), *compaction)
    elif isinstance(event, events.Stop):
        transcript.catch_up(event.session.transcript, moment)
        event.reply = event.reply or transcript.final_reply(event.session.transcript)
        event.final = _blocks_before(event, context) >= _MOST_BLOCKS
        event.running = background.running(event.session, context)
        _note_mode(event.session, context)
        call.missed = _request_to_stop(context)
    elif event.kind == events.SESSION_START:
        tasks.end_all(context)
    elif event.kind == events.SESSION_END:
        _complete_end(call, moment, context)
    elif event.kind == events.BEFORE_COMPACT:
        with context.state(Course) as course:
            course.compacting_since = moment


def conclude(event: events.Event, context: Context) -> None:
    """Count a stop of the main agent. Raises StateError."""
    if not isinstance(event, events.Stop):
        return
    if (blocks := _blocks_before(event, context)) != context.state(Course).blocks:
        with context.state(Course) as course:
            course.blocks = blocks


def _note_mode(session: events.Session, context: Context) -> None:
    """Most prompts name no mode, and searching back to one that does would slow every stop."""
    course = context.state(Course)
    mode, row = transcript.mode_since(session.transcript, course.mode_row)
    mode = mode or course.mode
    session.planning = mode == "plan"
    if row != course.mode_row:
        with course:
            course.mode, course.mode_row = mode, row


def _blocks_before(stop: events.Stop, context: Context) -> int:
    return context.state(Course).blocks + 1 if stop.continued else 0


def _complete_prompt(prompt: events.Prompt, context: Context) -> None:
    if not prompt.from_user:
        background.note_notice(prompt, context)
        return
    from tenterhook.session import continuations, pauses

    continuations.recognise(prompt, context)
    # A prompt that the user has queued overtakes our continuation, which still comes after it.
    if not prompt.from_user and pauses.stopped_by_user(context):
        context.actions.append(Deny(reason=_DROPPED))
    # Those of the user's other hooks show only in the transcript.
    reason = transcript.continuation(prompt.session.transcript)
    if reason and reason == prompt.text.strip():
        prompt.from_user, prompt.command, prompt.arguments = False, "", ""


def _request_to_stop(context: Context) -> tuple[events.Event, ...]:
    """Return the turn's last typed prompt if it asks to stop. Any other would come too late."""
    session = context.session
    if not (row := next(transcript.typed_during_turn(session.transcript), None)):
        return ()
    from tenterhook.session import pauses

    prompt = events.Prompt(kind=events.PROMPT, session=session, text=get_text(row.data, "content"))
    prompt.expanded = True
    fields.read_command(prompt)
    return (prompt,) if pauses.asks_to_stop(prompt) and is_new("typed", row.id, context) else ()


def _complete_end(call: Call, moment: str, context: Context) -> None:
    reason = get_text(call.payload, "reason")
    if reason == "error":
        transcript.catch_up(context.session.transcript, moment)
    # A headless run reports an end after each turn, even one that background work will follow.
    if reason == "complete" and any(task.is_subagent for task in tasks.current(context)):
        call.happened = []
    else:
        is_mended = bool(context.state(Course).compacting_since)
        call.missed = _early_end(context, is_past=reason != "error", is_mended=is_mended)


def _early_end(context: Context, *, is_past: bool, is_mended: bool) -> tuple[events.Event, ...]:
    """Return the interrupt or the failure that has ended the last turn, once."""
    session = context.session
    if not (row := transcript.cut_short_by(session.transcript)):
        return ()
    event = events.Event(kind=events.INTERRUPT, session=session)
    if row.type != "abort":
        from tenterhook.session import failures

        event = failure = events.ApiFailure(
            kind=events.API_FAILURE,
            session=session,
            message=get_text(row.data, "message"),
            label=get_text(row.data, "errorType"),
            status=get_integer(row.data, "statusCode"),
        )
        # Once the user has moved on, only a conversation that is still too long is news.
        if is_past and (is_mended or failures.classify(failure) != failures.OVERFLOW):
            return ()
    return (event,) if is_new("early end", row.id, context) else ()


def _compaction(context: Context) -> tuple[events.Event, ...]:
    """Return the start that follows a compaction, once the host has finished one."""
    course, session = context.state(Course), context.session
    since = course.compacting_since
    if not since or not (row := transcript.compaction_since(session.transcript, since)):
        return ()
    with course:
        is_first, course.compacting_since = bool(course.compacting_since), ""
    start = events.SessionStart(kind=events.SESSION_START, session=session, source="compact")
    return (start,) if is_first and row.data.get("success") is True else ()
