"""Keeps shell commands from waiting for an editor, a pager or a prompt.

When: the agent's shell is set up, and before each command. The shell gets `GIT_EDITOR`, `EDITOR`
and `VISUAL` as `true`, `PAGER` and `GIT_PAGER` as `cat`, and the variables that turn off the
prompts of git, apt, pip and gh. `GIT_SEQUENCE_EDITOR` passes over the `sequence.editor` of git's
config files, but obeys a command's own `-c sequence.editor=` or `GIT_EDITOR`. A command that starts
a program that needs a person (`vim`, `htop`, `git add -p`, `GIT_EDITOR=nano git commit`) is
refused, with what to do instead. Mere mentions, batch modes, scripted input and pagers are allowed.
No command is ever rewritten.
"""

from tenterhook.core.actions import Actions, Deny, SetVariables, TellUser
from tenterhook.core.context import Context
from tenterhook.core.events import Event, ToolCall
from tenterhook.core.fields import NEEDS_TRUST, Boolean, TextList, TextTable
from tenterhook.hooks.non_interactive_env import interactive

# The variable outranks every setting, so a plain `true` would silently ignore the editor that a
# command names for itself, and the rebase would succeed with nothing changed.
_SEQUENCE_EDITOR = (
    "edit() { e=$(git config --show-scope sequence.editor 2>/dev/null); "
    "case $e in command*) e=${e#command?};; *) e=${GIT_EDITOR:-true};; esac; "
    """eval "$e" '"$@"'; }; edit"""
)
# Left out on purpose: CI changes what builds and tests do, and npm_config_yes approves installs.
VARIABLES = {
    "DEBIAN_FRONTEND": "noninteractive",
    "EDITOR": "true",
    "GCM_INTERACTIVE": "never",
    "GH_PROMPT_DISABLED": "1",
    "GIT_EDITOR": "true",
    "GIT_MERGE_AUTOEDIT": "no",
    "GIT_PAGER": "cat",
    "GIT_SEQUENCE_EDITOR": _SEQUENCE_EDITOR,
    "GIT_TERMINAL_PROMPT": "0",
    "HOMEBREW_NO_AUTO_UPDATE": "1",
    "PAGER": "cat",
    "PIP_NO_INPUT": "1",
    "VISUAL": "true",
}


class Options:
    """What the config can set."""

    variables = TextTable({}, "Variables to set too, or other values.", project=NEEDS_TRUST)
    skip_variables = TextList([], "Variables to leave as they are.")
    refuse = Boolean(True, "Refuse interactive programs.")
    allowed_programs = TextList([], 'Programs never to refuse, such as "watch" or "git".')


def variables(options: Options) -> dict[str, str]:
    """Return the variables to set."""
    return {
        name: value
        for name, value in (VARIABLES | options.variables).items()
        if _is_name(name) and name not in options.skip_variables
    }


def _is_name(name: str) -> bool:
    return name.isascii() and name.isidentifier()


def on_shell_setup(event: Event, options: Options, context: Context) -> Actions:
    """Set the variables."""
    for name in options.variables:
        if not _is_name(name):
            notice = f"tenterhook: non-interactive-env: {name!r} is not a variable's name."
            yield TellUser(text=notice, once=notice)
    yield SetVariables(variables=variables(options))


def on_before_tool(event: ToolCall, options: Options, context: Context) -> Actions:
    """Refuse a command that starts an interactive program."""
    if not options.refuse:
        return
    for program, alternative in interactive.find(event.command):
        if program.split()[0] not in options.allowed_programs:
            yield Deny(
                reason=f"`{program}` needs a person at a terminal, and this shell has none, "
                f"so nothing was run. {alternative}"
            )
            return
