"""The commands that follow edits. They run once for all the files of a batch of tool calls."""

from tenterhook.core.actions import HIGH, Actions, TellModel
from tenterhook.core.context import Context
from tenterhook.core.events import ToolCall
from tenterhook.core.fields import TextList
from tenterhook.core.state import AGENT, State, StateError
from tenterhook.hooks.user_commands import running
from tenterhook.system import files, paths


class Written(State):
    """The files that an agent has written in the batch under way."""

    topic = "written"
    scope = AGENT
    names = TextList([])


def note(event: ToolCall, context: Context) -> Actions:
    """Keep the files of a write or an edit until its batch ends."""
    commands = yield from running.due("edit", context)
    names = [name for path in event.touched() if (name := _name(path, context.config.top))]
    if not any(running.matching(entry.value, names, context) for entry in commands):
        return
    if context.dry_run:  # No batch follows.
        yield from _run(names, context)
        return
    try:
        with context.state(Written) as written:
            written.names = list(dict.fromkeys(written.names + names))
    except StateError:
        yield from _run(names, context)


def _name(path: str, top: str) -> str:
    """Return a path from the project's root, or nothing if it lies outside."""
    for file, root in ((path, top), (paths.resolve(path), paths.resolve(top))):
        if paths.is_inside(file, root):
            return paths.relative(file, root)
    return ""


def end_batch(context: Context) -> Actions:
    """Run the commands for the files that were kept."""
    if (written := context.state(Written)).names:
        with written:
            names, written.names = written.names, []
        yield from _run(names, context)


def _run(names: list[str], context: Context) -> Actions:
    runner, top = running.Runner(context), context.config.top
    names = [name for name in names if context.dry_run or files.is_file(f"{top}/{name}")]
    for entry in (yield from running.due("edit", context)):
        if own := running.matching(entry.value, names, context):
            result = yield from runner.run(entry, own)
            if result.status == running.FAILED:
                report = f"After your edit, {result.report(entry)}"
                yield TellModel(text=report, priority=HIGH, entry=entry.name)
