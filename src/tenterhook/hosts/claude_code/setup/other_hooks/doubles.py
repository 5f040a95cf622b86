"""Hooks that do a job which one of ours, or a command in our config, does too."""

from tenterhook.base import text
from tenterhook.base.hints import Iterator
from tenterhook.base.patterns import Pattern
from tenterhook.core.config import Config
from tenterhook.hooks import session_notification, user_commands
from tenterhook.hosts.claude_code.setup import entries
from tenterhook.hosts.claude_code.setup.other_hooks import programs
from tenterhook.hosts.claude_code.setup.other_hooks.shapes import Entry, Fault
from tenterhook.shell import words
from tenterhook.shell.programs import Program, started_by
from tenterhook.system import paths

# Parts of the names of the scripts that we replace, and the hook that does each one's job.
_OLD_SCRIPTS = {
    "mdsel-reminder": "mdsel-reminder",
    "mdsel-claude": "mdsel-reminder",
    "lean-validator": "lean-validator",
    "context-loader": "context-loader",
    "comment-checker": "comment-checker",
}
_NAME = Pattern(r"\w++")
_NOTIFIER = "session-notification"
_COMMANDS = "user-commands"
# For each of the config's events: the host's, and the tools of which a matcher must name one.
_SAME_EVENT = {
    "start": (("SessionStart",), ()),
    "prompt": (("UserPromptSubmit",), ()),
    "edit": (("PostToolUse", "PostToolBatch"), ("Edit", "Write")),
    "commit": (("PreToolUse",), ("Bash",)),
    "stop": (("Stop",), ()),
    "notice": (("Notification", "Stop"), ()),
}


def fault(entry: Entry, config: Config) -> Fault | None:
    """Return what of ours does a hook's job, if anything does."""
    started = programs.started(entry.handler, config)
    is_ours = entries.calls_us(entry.handler)
    for hook in _replacing(entry, started, config):
        if hook not in config.disabled:
            shown = text.one_line(" ".join(entries.words(entry.handler, config.request)), 120)
            # Turning the hook off would silence a call of ours too.
            other = "" if is_ours else f", or run `tenterhook config disable {hook}`"
            what = f"runs `{shown}`, which {hook} replaces"
            return Fault(place=entry.place, what=what, fix=f"Remove that entry{other}.")
    return None if _COMMANDS in config.disabled else _same_command(entry, started, config)


def _replacing(entry: Entry, started: list[Program], config: Config) -> Iterator[str]:
    """Yield the hooks of ours that do the same as some programs."""
    for program in started:
        if program.name == "tenterhook" and "--only" in program.arguments[:-1]:
            named = program.arguments[program.arguments.index("--only") + 1].split(",")
            yield from (name for name in named if name in config.registry.names())
        elif _shows_notice(program) and _we_notify(entry.event, config):
            yield _NOTIFIER
        elif program.name not in ("echo", "printf", "cd"):
            # The project's own folder may have any name.
            run = " ".join([programs.spelled(program), *program.arguments[:2]])
            run = run.replace(config.root, "")
            yield from (hook for part, hook in _OLD_SCRIPTS.items() if part in run)


def _shows_notice(program: Program) -> bool:
    if program.name == "osascript":
        return any("display notification" in word for word in program.arguments)
    return program.name in ("notify-send", "terminal-notifier")


def _we_notify(event: str, config: Config) -> bool:
    every_turn = config.typed(_NOTIFIER, session_notification.Options).every_turn
    return event == "Notification" or (event == "Stop" and every_turn)


def _same_command(entry: Entry, started: list[Program], config: Config) -> Fault | None:
    theirs = _calls(started, config)
    for command in config.entries(_COMMANDS, user_commands.ENTRIES):
        waits = command.in_project and not config.commands_trusted
        if waits or config.is_off(_COMMANDS, command.name) or not _fits(entry, command.value.on):
            continue
        ours = _calls(started_by(command.value.run, programs.variables(config)), config)
        # The same command in another folder is another job.
        if ours and ours <= theirs and all(call[0] != "cd" for call in theirs - ours):
            shown = text.one_line(command.value.run, 120)
            what = f"runs `{shown}`, as {command.place} in {command.source} does"
            return Fault(place=entry.place, what=what, fix="Remove one of the two.")
    return None


def _fits(entry: Entry, on: str) -> bool:
    events, tools = _SAME_EVENT[on]
    named = set(_NAME.findall(entry.matcher))
    takes_all = not tools or entry.matcher in ("", "*", ".*") or entry.event == "PostToolBatch"
    return entry.event in events and (takes_all or not named.isdisjoint(tools))


def _calls(started: list[Program], config: Config) -> set[tuple[str, ...]]:
    """Return each program with its arguments, less those that stand for the edited files."""
    return {
        tuple(
            paths.relative(word, config.root).removeprefix("./")
            for word in (programs.spelled(program) or program.name, *program.arguments)
            if word not in ("{files}", "{}", "--", words.UNKNOWN)
        )
        for program in started
        if program.name not in ("true", ":", "exit")
        and (program.name, program.arguments) != ("cd", [config.root])
    } - {()}
