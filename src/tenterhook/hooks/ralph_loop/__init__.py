"""Keeps the agent on one task until it declares the task finished.

When: after you start a prompt with `/ralph-loop TASK [--max-iterations N] [--completion-promise
TEXT] [--verify CMD]`. Each time the agent stops it gets the task again, under `ITERATION n/max`.
The loop ends when a reply declares `<promise>DONE</promise>` and the verify command passes, at the
cap, if tool calls cease, on an interrupt, or with `/cancel-ralph`. It belongs to one session, and
pauses when a later prompt of yours is answered with no tool call, in plan mode, for background
work, after an API failure and after `tenterhook stop`.
"""

from tenterhook.base import jsonio, text
from tenterhook.core.actions import ESSENTIAL, Actions, Deny, KeepGoing, TellModel, TellUser
from tenterhook.core.context import Context
from tenterhook.core.events import Event, Prompt, Step, Stop
from tenterhook.core.fields import LOWER_ONLY, NEEDS_TRUST, Boolean, Integer, Text, TextList
from tenterhook.session import loop, pauses
from tenterhook.system import process

_OUTPUT_SHOWN = 2000
_NO_TOOL_USED = "You declared the task finished without using a tool. Check that it really is."
_CARRY_ON = "Carry on from where you are."
_ONLY_MENTIONED = (
    "You mentioned the promise, which does not declare it: it needs a line of its own. "
    "If the task is not finished, carry on."
)


class Options:
    """What the config can set."""

    max_iterations = Integer(
        100, "The cap, unless the command gives one.", project=LOWER_ONLY, low=1, high=1000
    )
    completion_promise = Text("DONE", "The promise, unless the command gives one.")
    stall_iterations = Integer(
        3, "End after this many iterations in a row with no tool call.", project=LOWER_ONLY, low=1
    )
    max_minutes = Integer(720, "End a loop of this age.", project=LOWER_ONLY, low=1)
    verify_commands = TextList(
        [], "The shell commands that `--verify` may name, each in full.", project=NEEDS_TRUST
    )
    verify_seconds = Integer(
        300, "The time limit of a verify command.", project=LOWER_ONLY, low=1, high=900
    )
    promise_anywhere = Boolean(False, "Count the promise anywhere in a reply, outside code.")
    wait_after_answer = Boolean(
        True,
        "Pause when the agent answers a later prompt of yours with no tool call.",
        project=NEEDS_TRUST,
    )


def on_prompt(event: Prompt, options: Options, context: Context) -> Actions:
    """Start or cancel a loop, or say why one ended while the user could not be told."""
    if context.refused:
        return
    if not event.from_user:
        if not event.session.agent and (state := context.state(loop.Loop)).paused_in:
            with state:
                state.paused_in = ""
        return
    loop.end_if_refused(context)
    state = context.state(loop.Loop)
    if event.command == loop.COMMAND:
        yield from _start(event.arguments, options, context)
    elif event.command == pauses.CANCEL_COMMAND:
        loop.end(context)
        yield _notice(
            f"cancelled at {state.progress()}." if state.task else "none is running here."
        )
    elif end_message := state.farewell:
        loop.end(context)
        yield _notice(end_message)
    elif state.task:
        with state:
            state.prompted = bool(state.task) and options.wait_after_answer
            state.paused_in = ""


def _start(arguments: str, options: Options, context: Context) -> Actions:
    from tenterhook.hooks.ralph_loop import loop_request

    try:
        request = loop_request.parse(arguments, options.max_iterations, options.completion_promise)
    except ValueError as error:
        usage = f"{context.host.command_name(loop.COMMAND)} {loop_request.USAGE}"
        yield Deny(reason=f"tenterhook: no loop was started: {error}. Usage: {usage}")
        return
    if request.verify and request.verify not in options.verify_commands:
        yield Deny(reason=_not_allowed(request.verify, context))
        return
    with context.state(loop.Loop) as state:
        replaced = " It replaces the earlier loop." if state.task else ""
        state.reset()
        state.task, state.promise, state.verify = request.task, request.promise, request.verify
        state.iteration, state.max_iterations = 1, request.max_iterations
        state.started_at = context.now
    yield TellModel(
        text=f"Ralph loop, {state.progress()}: you get this task again each time you stop. "
        + state.how_to_finish(context),
        priority=ESSENTIAL,
    )
    cancel = context.host.command_name(pauses.CANCEL_COMMAND)
    yield _notice(f"{state.progress()}. End it with {cancel}.{replaced}")


def _not_allowed(command: str, context: Context) -> str:
    """Return the refusal of a verify command, ending in the shell line that allows it."""
    config = context.config
    # A trusted project's list replaces the user's, so adding to the user's would not help.
    options = config.project.hooks.get("ralph-loop", {}) if config.project else {}
    is_projects = config.trusted and "verify_commands" in options
    # As plain text, anything else could be taken for a flag or for JSON.
    is_plain = command.isprintable() and (command[0].isalnum() or command[0] in "./")
    value = command if is_plain else jsonio.dumps([command]).decode()
    return (
        f"tenterhook: no loop was started: {jsonio.dumps(command).decode()} is not an allowed "
        "verify command. A command of several words goes in quotes. To allow it, run:\n"
        f"tenterhook config set {'--project ' * is_projects}--add "
        f"hooks.ralph-loop.verify_commands {text.shell_quote(value)}"
    )


def on_step(event: Step, options: Options, context: Context) -> None:
    """Note that this iteration has done some work."""
    state = context.state(loop.Loop)
    # Neither a subagent in the background nor tidying the todo list shows that the user wants more.
    answers_prompt = state.prompted and not (event.session.agent or event.only_todos)
    # A prompt typed during the agent's last words gets the next turn, and is not reported again.
    if answers_prompt and state.paused_in not in ("", event.session.turn):
        pauses.end_pause(context)
    if answers_prompt or state.worked_in != state.iteration:
        with state:
            state.worked_in = state.iteration
            state.prompted = state.prompted and not answers_prompt


def on_interrupt(event: Event, options: Options, context: Context) -> None:
    """End the loop."""
    if state := loop.running(context):
        loop.end(context, f"your interrupt ended it at {state.progress()}.")


def on_stop(event: Stop, options: Options, context: Context) -> Actions:
    """End the loop, let it wait, or begin the next iteration."""
    state = loop.running(context)
    if state is None or context.continuing:
        return
    from tenterhook.hooks.ralph_loop import promise

    reply = promise.unescaped(event.reply) if context.host.escapes_markup else event.reply
    promised = promise.is_declared(reply, state.promise, anywhere=options.promise_anywhere)
    is_credible = state.worked_in or state.challenged or state.iteration >= state.max_iterations
    if promised and is_credible and not state.verify:
        yield from _end(f"finished at {state.progress()}.", context)
        return
    pause = _pause_reason(event, promised, context)
    waits = state.prompted or (
        options.wait_after_answer and context.host.answered_typed_prompt(event.session)
    )
    if waits:
        with state:
            state.paused_in = "" if pauses.stopped_by_user(context) else event.session.turn
        # So that a subagent's report or the end of a command does not set the loop going again.
        pauses.pause_until_prompt(context)
    if pause or (waits and not (promised and state.verify)):
        yield _pause_notice(state, pause, context)
        return
    objection = ""
    if promised:
        objection = _verify(state.verify, options, context) if state.verify else _NO_TOOL_USED
        if not objection:
            yield from _end(f"finished at {state.progress()}; `{state.verify}` passed.", context)
            return
    if limit := _limit_reached(state, options, context):
        yield from _end(f"ended unfinished at {state.progress()}: {limit}.", context)
    elif waits:
        yield _pause_notice(state, "", context)
    elif event.final:
        yield _pause_notice(state, "until your next prompt, at the host's own limit", context)
    # Check again: the user may have stopped the loop while the verify command ran.
    elif not pauses.is_paused(context):
        mentioned = promise.is_mentioned(reply, state.promise)
        yield from _iterate(state, objection, _ONLY_MENTIONED if mentioned else _CARRY_ON, context)


def _pause_notice(state: loop.Loop, reason: str, context: Context) -> TellUser:
    if not pauses.stopped_by_user(context):
        return _notice(f"paused at {state.progress()} {reason}.")
    cancel = context.host.command_name(pauses.CANCEL_COMMAND)
    return _notice(
        f"paused at {state.progress()} until your next prompt. "
        f"Tell the agent to go on, or end the loop with {cancel}."
    )


def _pause_reason(event: Stop, promised: bool, context: Context) -> str:
    if pauses.is_paused(context):
        return "until your next prompt"
    if pauses.is_planning(context):
        return "while in plan mode"
    if pauses.has_subagents(event) or (not promised and pauses.awaits_an_end(event, context)):
        return "until background work ends or you send a prompt"
    return ""


def _verify(command: str, options: Options, context: Context) -> str:
    """Run the verify command, and return what to tell the model unless it passes."""
    if command not in options.verify_commands:
        return f"The user's config no longer allows `{command}`, so the task cannot be verified."
    if context.dry_run:
        return f"`{command}` would be run now, and must pass."
    with context.deadline.paused():
        argv = ["/bin/sh", "-c", f"exec 2>&1\n{command}"]
        job = process.Job(argv=argv, seconds=options.verify_seconds, folder=context.project)
        done = process.run(job, context.request)
    if done.code == 0:
        return ""
    late = f"was stopped at its limit of {options.verify_seconds} s"
    how = late if done.code is None else f"failed with exit code {done.code}"
    output = done.stdout.strip()[-_OUTPUT_SHOWN:]
    return f"Not finished: `{command}` {how}." + (output and f" Its output ends:\n{output}")


def _limit_reached(state: loop.Loop, options: Options, context: Context) -> str:
    if state.iteration >= state.max_iterations:
        return "that is the cap"
    if state.iteration - state.worked_in >= options.stall_iterations:
        return f"it stalled, with no tool call in {options.stall_iterations} iterations"
    if context.now - state.started_at >= options.max_minutes * 60:
        return f"it reached its limit of {options.max_minutes} minutes"
    return ""


def _iterate(state: loop.Loop, objection: str, advice: str, context: Context) -> Actions:
    started_at = state.started_at
    with state:
        if state.started_at != started_at:
            return  # Cancelled or replaced in the meantime.
        state.iteration += 1
        state.challenged = state.challenged or bool(objection)
    lead = f"Ralph loop, {state.progress()}. {objection or advice}"
    yield KeepGoing(prompt=f"{lead}\n{state.how_to_finish(context)}\n\nTask: {state.task}")
    yield _notice(f"{state.progress()}. {text.one_line(objection.partition(' Its ')[0], 200)}")


def _end(why: str, context: Context) -> Actions:
    loop.end(context)
    pauses.pause_until_prompt(context)  # Otherwise open todos would keep the agent going.
    yield _notice(why)


def _notice(message: str) -> TellUser:
    return TellUser(text=f"tenterhook: ralph loop: {message.strip()}")
