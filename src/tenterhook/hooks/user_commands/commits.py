"""The commands that must pass before a commit."""

from tenterhook.core.actions import Actions, Deny
from tenterhook.core.context import Context
from tenterhook.core.events import ToolCall
from tenterhook.hooks.user_commands import project_files, running
from tenterhook.hooks.user_commands.config import FILES
from tenterhook.session import tool_effects
from tenterhook.shell import programs
from tenterhook.system import checkouts, files, paths

_NO_COMMIT = {"--dry-run", "--help", "-h"}


def check(event: ToolCall, context: Context) -> Actions:
    """Refuse a command line that commits in this project, unless each command passes."""
    commands = yield from running.due("commit", context)
    if not (commands and (top := _committed_in(event, context))):
        return
    changed = None
    if any(entry.value.files or FILES in entry.value.run for entry in commands):
        with context.deadline.paused():
            changed = project_files.uncommitted(top, context)
    runner = running.Runner(context, folder=top)
    for entry in commands:
        names = running.matching(entry.value, changed or [], context)
        if entry.value.files and changed is not None and not names:
            continue
        names = [name for name in names if files.is_file(f"{top}/{name}")]
        if FILES in entry.value.run and not names:
            continue
        result = yield from runner.run(entry, names)
        if result.status == running.FAILED:
            reason = (
                f"Nothing was run, since a check must pass before a commit: {result.report(entry)}"
            )
            yield Deny(reason=reason, entry=entry.name)
            return


def _committed_in(event: ToolCall, context: Context) -> str:
    """Return the project's root in the checkout or the worktree in which a line commits."""
    top = context.config.top
    own = _checkout(top)
    for program in tool_effects.programs(event, context):
        words = programs.git_subcommand(program)
        if words[:1] == ["commit"] and _NO_COMMIT.isdisjoint(words):
            # Where only running the line would tell the folder, it is taken to be the project.
            folder = programs.git_folder(program)
            if not folder or (other := _checkout(folder)) == own:
                return top
            if checkouts.repository_root(other) == checkouts.repository_root(own):
                return other + paths.resolve(top).removeprefix(own)
    return ""


def _checkout(folder: str) -> str:
    return checkouts.checkout_root(paths.resolve(folder))
