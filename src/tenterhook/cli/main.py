"""Choosing and running a command.

A command's module has `configure(parser)` to declare its arguments, `run(arguments)` to return
the exit code, and `EXAMPLES` for its help. Only the chosen one is imported.
"""

import argparse
import importlib
import sys

from tenterhook import __version__
from tenterhook.base import text
from tenterhook.base.errors import CommandError
from tenterhook.base.hints import NoReturn
from tenterhook.hosts.table import DEFAULT
from tenterhook.system import streams, terminal

COMMANDS = {
    "install": f"Register the hooks with {DEFAULT.title} or another host",
    "uninstall": "Remove that registration",
    "init": "Propose a config that runs this project's formatter, linter and tests",
    "doctor": "Check that the hooks are alive, and say how to fix what is not",
    "list": "Show every hook, whether it is on, and what it does on each host",
    "config": "Show or change the settings",
    "explain": "Show what the hooks would do with an event, changing nothing",
    "log": "Show what the hooks did lately",
    "stats": "Sum up calls, blocks, faults, time and tokens by hook",
    "stop": "Halt all automatic continuation until the next prompt",
    "mdsel": "Index Markdown files and select parts of them",
    "mcp": "Serve the two Markdown tools over MCP",
    "lean": "List holes in Lean files, or proofs lost since a git revision",
    "mk": "Search and add to the math-forge knowledge base",
    "completions": "Print a completion script for bash, zsh or fish",
    "hook": "Answer the one event on standard input (hosts call this)",
    "serve": "Answer many events over stdio (a host's plugin calls this)",
}
INTERNAL_COMMANDS = {"check-update": "Refresh the cached number of the newest release"}

_EXAMPLES = f"""\
  tenterhook install                  set up {DEFAULT.title}
  tenterhook init                     set up this project
  tenterhook doctor                   check that it works
  tenterhook explain Read README.md   see which hooks would fire"""


class Parser(argparse.ArgumentParser):
    """An argument parser that suggests what a mistyped word was meant to be."""

    def error(self, message: str) -> NoReturn:
        """Print the mistake with the nearest known word, and exit with the usage code."""
        hint = ""
        if "unrecognized arguments: " in message:
            wrong = message.rpartition("arguments: ")[2].partition(" ")[0]
            options = [action for action in self._actions if action.option_strings]
            flags = [option for option in options if wrong in (option.choices or ())]
            hint = text.suggestion(wrong, [word for word in known_words(self) if word != wrong])
            if flags:
                hint = f' Did you mean "{flags[0].option_strings[-1]} {wrong}"?'
        elif "invalid choice: '" in message:
            wrong = message.split("'")[1]
            hint = text.suggestion(wrong, known_words(self))
            message = message.partition(" (choose from")[0] if hint else message
            if "COMMAND: " in message:
                message = f'no command is named "{wrong}"'
            if "HOOK: " in message:
                message = f'no hook is named "{wrong}"'
                self.exit(2, f"{self.prog}: {message}.{hint} See `tenterhook list`.\n")
        self.exit(2, f"{self.prog}: {message}.{hint} See `{self.prog} --help`.\n")


def known_words(parser: argparse.ArgumentParser) -> list[str]:
    """Return the flags, subcommands and fixed values that a parser takes."""
    words: list[str] = []
    for action in parser._actions:
        words += [*action.option_strings, *map(str, action.choices or ())]
        if isinstance(action.choices, dict):
            words += [word for inner in action.choices.values() for word in known_words(inner)]
    return list(dict.fromkeys(words))


def command_parser(name: str) -> Parser:
    """Load a command and return its parser."""
    module = importlib.import_module(f"tenterhook.cli.{name.replace('-', '_')}")
    parser = Parser(
        prog=f"tenterhook {name}",
        description=f"{(COMMANDS | INTERNAL_COMMANDS)[name]}.",
        epilog=f"examples:\n{module.EXAMPLES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    vars(parser)["color"] = False  # From Python 3.14 it would write escapes of its own.
    parser.set_defaults(run=module.run)
    module.configure(parser)
    return parser


def run(arguments: list[str]) -> int:
    """Run the command that the arguments name and return its exit code."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    with terminal.safe_streams():
        return _run_and_report(arguments)


def _run_and_report(arguments: list[str]) -> int:
    try:
        try:
            return _choose_and_run(arguments)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # The interpreter flushes once more as it ends, and would complain.
        streams.disconnect(1)
        return 0
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        print("tenterhook: there was not enough memory.", file=sys.stderr)
        return 1
    except (CommandError, OSError) as error:
        print(f"tenterhook: {error}", file=sys.stderr)
        return 1


def _choose_and_run(arguments: list[str]) -> int:
    if arguments[:1] == ["help"] and arguments[1:]:
        arguments = [arguments[1], "--help"]
    name = arguments[0] if arguments else "--help"
    if name in ("--help", "-h", "help"):
        print(_overview())
        return 0
    if name in ("--version", "-V", "version"):
        print(f"tenterhook {__version__}")
        return 0
    if name not in COMMANDS | INTERNAL_COMMANDS:
        # Not 2: this may be a typo in a hook entry, where that code would block the agent.
        hint = text.suggestion(name, [*COMMANDS, "--version", "--help"])
        raise CommandError(f'no command is named "{name}".{hint} See `tenterhook --help`.')
    parsed = command_parser(name).parse_args(arguments[1:])
    code: int = parsed.run(parsed)
    return code


def _overview() -> str:
    rows = "\n".join(f"  {name:<12} {summary}" for name, summary in COMMANDS.items())
    return (
        "usage: tenterhook COMMAND [--help] [...]\n       tenterhook --version\n\n"
        f"Hooks for coding agents, in one native executable.\n\ncommands:\n{rows}\n\n"
        f"examples:\n{_EXAMPLES}"
    )
