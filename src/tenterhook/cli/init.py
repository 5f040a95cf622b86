"""`tenterhook init`: a first config for a project, from the tools that it already uses."""

import argparse
import json
from pathlib import PurePath

from tenterhook.base import text
from tenterhook.base.errors import CommandError
from tenterhook.base.hints import Iterator
from tenterhook.cli import config_edit, config_store, config_trust, output, project_tools, workspace
from tenterhook.cli.project_tools.folder import FORMAT, Folder, Tool
from tenterhook.core.state import state_folder
from tenterhook.system import files, paths, process
from tenterhook.system.plan import Plan
from tenterhook.system.request import PROCESS

EXAMPLES = """\
  tenterhook init         show a config for this project, and ask before writing it
  tenterhook init --yes   write it and trust the project, without asking"""

_GUARD = """\
  // Also ask before discarding uncommitted work, forcing a push or reading a secret.
  "hooks": {"command-guard": {"level": "careful"}}"""


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask")


def run(arguments: argparse.Namespace) -> int:
    """Show the config, and write and trust it if the user agrees."""
    config = workspace.current_context().config
    folder, path = Folder(config.top), config_store.project_file(config)
    if paths.is_inside(paths.resolve(PROCESS.home() or "/"), folder.root):
        raise CommandError(f"{folder.root} is no project. Run this in a project's folder.")
    tools = project_tools.find(folder)
    proposal = _proposal(tools)
    output.print_prose(output.unbroken(f"A config for {folder.root}:"))
    print(f"\n{proposal}")
    for note in dict.fromkeys([*folder.problems, *_notes(tools, folder)]):
        output.print_note(note)
    if files.exists(path) or paths.link_target(path):
        raise CommandError(f"{path} exists, and was not changed. Copy what you want into it.")
    plan = Plan(state_folder(PROCESS))
    plan.write(PurePath(path), proposal.encode())  # It refuses if the file appears meanwhile.
    output.print_prose(
        "Its commands will run outside the host's permission checks, and the project will be "
        "trusted: its config may then set anything."
    )
    if not (arguments.yes or config_trust.agrees("Write it?")):
        raise CommandError("nothing was written. To accept it, run `tenterhook init --yes`.")
    plan.apply()
    try:
        config_trust.record(folder.root, folder.root, config_edit.get(proposal, "commands") or [])
    except (CommandError, OSError):
        files.remove(path)
        raise
    output.print_prose(
        output.unbroken(f"Wrote {path}, and trusted the project. It applies from the next event. ")
        + "After you change its commands, run `tenterhook config trust`."
    )
    return 0


def _proposal(tools: list[Tool]) -> str:
    entries = ",\n".join(map(_entry, tools))
    heading = '  // "edit" runs after the agent\'s edits, and "stop" before it ends a turn.'
    commands = f'{heading}\n  "commands": [\n{entries}\n  ],\n' if tools else ""
    return f"{{\n{commands}{_GUARD}\n}}\n"


def _entry(tool: Tool) -> str:
    entry: dict[str, object] = {"name": tool.name, "on": "edit" if tool.job == FORMAT else "stop"}
    entry |= {"files": tool.files} if tool.files else {}
    comment = f"From {text.one_line(tool.evidence, 80)}."
    return f'    // {comment}\n    {json.dumps(entry)[:-1]},\n     "run": {json.dumps(tool.run)}}}'


def _notes(tools: list[Tool], folder: Folder) -> Iterator[str]:
    if not tools:
        yield "No formatter, linter or tests were found. See `tenterhook list user-commands`."
    for tool in tools:
        program = next(word for word in tool.run.split() if "=" not in word)
        if "/" in program and not files.exists(f"{folder.root}/{program}"):
            yield f"{program} is missing. Install the project's dependencies."
        elif "/" not in program and not process.find_program(program, PROCESS):
            yield f"`{program}` is not on your PATH. Install it, or change the command."
