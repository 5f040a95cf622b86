"""Keeps finished Lean proofs from being replaced by `sorry`, and flags known false lemmas.

When: around a write or an edit of a `.lean` file, and around shell commands and MCP tools once the
agent has seen one. A change that gives a finished declaration a hole, empties it or makes it an
axiom is refused. The agent's own attempt can go back to `sorry` when the edit is repeated; any
other proof only after the user's `/allow-sorry NAME|GLOB`. The model is warned when an open theorem
is removed, or proved in a weaker form or with another meaning; of deleted theorems, new axioms and
similar shortcuts; of what a command lost; and of the lemmas that `tracking.db` lists as false. At
the end of a turn in which Lean files changed, you get a summary. No file is ever changed.
"""

from tenterhook.base import text
from tenterhook.core import events
from tenterhook.core.actions import Actions, TellUser
from tenterhook.core.context import Context
from tenterhook.core.events import Prompt, Stop, ToolCall
from tenterhook.core.fields import NEEDS_TRUST, Text, TextList
from tenterhook.core.state import StateError
from tenterhook.hooks.lean_validator import turn_start, watch
from tenterhook.system import paths


class Options:
    """What the config can set."""

    mode = Text(
        "block",
        'With "warn", a lost proof is reported to the model and nothing is refused.',
        choices=("block", "warn"),
        project=NEEDS_TRUST,
    )
    exempt = TextList(
        [], "Globs of files that are not checked, from the project's root.", project=NEEDS_TRUST
    )


def on_before_tool(event: ToolCall, options: Options, context: Context) -> Actions:
    """Refuse an edit that loses a proof. Before a command, report changes made by others."""
    if event.tool in (events.SHELL, events.MCP):
        yield from _check_watched(event, options, context, None)
    else:
        from tenterhook.hooks.lean_validator import edits

        yield from edits.before(event, options.exempt, options.mode == "block", context)


def on_after_tool(event: ToolCall, options: Options, context: Context) -> Actions:
    """Check what an edit or a command did, and start to watch a file that was read."""
    if event.tool in (events.SHELL, events.MCP):
        yield from on_tool_failed(event, options, context)
    elif event.tool == events.READ:
        from tenterhook.hooks.lean_validator import external_changes

        yield from external_changes.check([paths.resolve(event.path)], options.exempt, context)
    else:
        from tenterhook.hooks.lean_validator import edits

        yield from edits.after(event, options.exempt, options.mode == "block", context)


def on_tool_failed(event: ToolCall, options: Options, context: Context) -> Actions:
    """Check the watched files: a command may have changed them before it failed."""
    yield from _check_watched(event, options, context, event)


def _check_watched(
    event: ToolCall, options: Options, context: Context, ran: ToolCall | None
) -> Actions:
    changed = watch.changed_files(context)
    if changed or ".lean" in event.command or "mv " in event.command:
        from tenterhook.hooks.lean_validator import external_changes

        named = external_changes.files_named(event.command, context)
        yield from external_changes.check(changed + named, options.exempt, context, ran)
    if "git " in event.command and context.state(turn_start.Turn).root:
        from tenterhook.hooks.lean_validator import external_changes

        external_changes.around_git(event.command, options.exempt, context, has_run=bool(ran))
    if ran and context.state(watch.Watched).stamps:
        turn_start.set_under_way(context, True)


def on_prompt(event: Prompt, options: Options, context: Context) -> Actions:
    """Record the user's /allow-sorry, and the Lean files as the turn finds them."""
    if not event.from_user or event.session.agent:
        return
    if event.command:
        yield from _allow(event, context)
    if changed := watch.changed_files(context):
        from tenterhook.hooks.lean_validator import external_changes

        yield from external_changes.check(changed, options.exempt, context)
    try:
        turn_start.begin(options.exempt, context)
    except StateError:
        pass  # Then only the files that the agent edits are summed up, if any.


def on_stop(event: Stop, options: Options, context: Context) -> Actions:
    """Tell the user what has become of the Lean files since their prompt."""
    # What a subagent in the background does until the next prompt belongs to this turn.
    if not any(task.is_subagent for task in event.running):
        turn_start.set_under_way(context, False)
    if changed := turn_start.changed(context):
        from tenterhook.hooks.lean_validator import summary

        yield from summary.tell(changed, options.exempt, context)


def _allow(event: Prompt, context: Context) -> Actions:
    from tenterhook.hooks.lean_validator import grants

    if event.command != grants.COMMAND:
        return
    granted = context.state(grants.Grants)
    if patterns := grants.parse(event.arguments):
        try:
            with granted:
                granted.patterns = list(dict.fromkeys(granted.patterns + patterns))
        except StateError as error:
            yield TellUser(text=f"tenterhook: nothing was allowed, as it cannot be saved: {error}.")
            return
    allowed = text.one_line(", ".join(granted.patterns), 1000) or "nothing"
    usage = "" if patterns else f" Usage: {context.host.command_name(grants.COMMAND)} NAME|GLOB"
    yield TellUser(
        text=f"tenterhook: allowed to go back to sorry in this session: {allowed}.{usage}"
    )
