"""Runs your own commands: to format, lint, test, supply text or pass on a notice.

When: at the events that the config's `commands` name: a session's start, a prompt, a batch of
edits, a commit, the end of a turn, or a notice. A failure reaches the model, refuses the commit or
sends the agent back. A project's commands run only as they were when you trusted it. See
docs/commands-and-rules.md.
"""

from tenterhook.core import events, faults
from tenterhook.core.actions import Actions, TellModel, TellUser
from tenterhook.core.context import Context
from tenterhook.core.fields import LOWER_ONLY, Integer
from tenterhook.core.state import StateError
from tenterhook.hooks.user_commands import edits, running, stops
from tenterhook.hooks.user_commands.config import ENTRIES, MAX_NOTICE_SECONDS, list_entries
from tenterhook.shell.prefilter import rough_words

__all__ = ["ENTRIES", "list_entries"]


class Options:
    """What the config can set."""

    max_attempts = Integer(
        3,
        "How often in a row a failed `stop` command sends the agent back.",
        project=LOWER_ONLY,
        low=1,
        high=8,
    )


def on_session_start(event: events.SessionStart, options: Options, context: Context) -> Actions:
    """Supply the text of the `start` commands."""
    yield from _supply("start", "", context)


def on_prompt(event: events.Prompt, options: Options, context: Context) -> Actions:
    """Supply the text of the `prompt` commands, which get the prompt as their input."""
    if event.from_user and not context.refused:
        yield from _supply("prompt", event.text, context)


def _supply(on: str, stdin: str, context: Context) -> Actions:
    runner = running.Runner(context)
    for entry in (yield from running.due(on, context)):
        result = yield from runner.run(entry, stdin=stdin)
        if result.status == running.PASSED and result.output:
            yield TellModel(text=result.start_of_output(), entry=entry.name)
    try:
        yield from stops.begin(context, prompted=on == "prompt")
    except StateError:
        pass  # With no state nothing continues the agent either.


def on_before_tool(event: events.ToolCall, options: Options, context: Context) -> Actions:
    """Run the `commit` commands."""
    if "commit" in rough_words(event.command) and not context.refused:
        from tenterhook.hooks.user_commands import commits

        yield from commits.check(event, context)


def on_after_tool(event: events.ToolCall, options: Options, context: Context) -> Actions:
    """Note what the `edit` and `stop` commands will need."""
    if event.tool in (events.WRITE, events.EDIT):
        yield from edits.note(event, context)
    stops.note_work(context)


on_tool_failed = on_after_tool


def on_step(event: events.Step, options: Options, context: Context) -> Actions:
    """Run the `edit` commands."""
    yield from edits.end_batch(context)


def on_stop(event: events.Stop, options: Options, context: Context) -> Actions:
    """Run the `stop` commands, unless the turn goes on anyway."""
    if not context.continuing:
        yield from stops.check(event, options.max_attempts, context)


def on_notice(event: events.Notice, options: Options, context: Context) -> Actions:
    """Pass a notice to the `notice` commands."""
    for action in _pass_on(f"{event.title}: {event.text}\n", context):
        if isinstance(action, TellUser):
            # The host may show no message at the event that caused the notice.
            faults.keep_for_prompt([action], context)
        yield action


def _pass_on(notice: str, context: Context) -> Actions:
    runner = running.Runner(context, MAX_NOTICE_SECONDS)
    for entry in (yield from running.due("notice", context)):
        yield from runner.run(entry, stdin=notice)
