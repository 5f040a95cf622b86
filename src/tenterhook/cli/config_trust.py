"""`config trust` and `config untrust`: a project's folder, and its commands as they were shown."""

import json
import re
import sys

from tenterhook.base import text
from tenterhook.base.errors import CommandError
from tenterhook.base.hints import Any, Sequence
from tenterhook.cli import config_edit, config_store, output, workspace
from tenterhook.core import entries
from tenterhook.core.config import Config, user_config_path
from tenterhook.hooks.table import REGISTRY
from tenterhook.hooks.user_commands import ENTRIES
from tenterhook.system import checkouts, files
from tenterhook.system.plan import real
from tenterhook.system.request import PROCESS

# Enough of these would push the rest of a command onto a line of its own, or off the screen.
_PADDING = re.compile(" {4,}")


def trust(folder: str) -> None:
    """Show a project's commands, and trust it with just those."""
    if not files.is_folder(folder):
        raise CommandError(f"{folder} is not a folder.")
    # Read once: the agent may change the file at any time.
    config = Config(REGISTRY, folder, PROCESS)
    commands = config.project.lists.get("commands", []) if config.project else []
    if commands:
        print(f"Commands in {_exact(config_store.project_file(config))}:")
        for number, given in enumerate(commands, 1):
            print(_described(given, number))
        if agrees("Let them run?") is False:
            raise CommandError("nothing was changed.")
    record(folder, config.top, commands)
    print(output.unbroken(f"{folder} is trusted"))
    if commands:
        output.print_prose(
            f"The {text.counted(len(commands), 'command')} above may now run, outside the host's "
            "permission checks. After any change they wait until you trust the project again. "
            "To undo this, run `tenterhook config untrust`."
        )
    workspace.warn_of_problems(Config(REGISTRY, folder, PROCESS))


def agrees(question: str) -> bool | None:
    """Ask at a terminal. Without one there is no answer, as a pipe may be the agent's."""
    if not (sys.stdin and sys.stdin.isatty()):
        return None
    print(f"{question} [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def record(folder: str, top: str, commands: Sequence[object]) -> None:
    """Trust a resolved folder, and these commands of the config in `top`, which may be above it."""
    top = str(real(top))

    def change(source: str) -> str:
        source = config_edit.add(source, "trusted_projects", folder)
        source = _without_commands(source, [top], keep=top if commands else "")
        if not commands:
            return source
        return config_edit.put(source, top, entries.fingerprint(commands), ["trusted_commands"])

    config_store.edit(user_config_path(PROCESS), change)


def untrust(folder: str) -> None:
    """Take back the trust in a folder and in its commands."""
    config = Config(REGISTRY, folder, PROCESS)
    top = str(real(config.top))
    # A subfolder's commands are recorded for the config above it, which may have its own trust.
    top_stays = config.user is not None and config.user.trusts(top, PROCESS)

    def change(source: str) -> str:
        source = config_edit.remove(source, "trusted_projects", lambda one: _folder(one) == folder)
        return _without_commands(source, [folder] if top_stays else [folder, top])

    config_store.edit(user_config_path(PROCESS), change)
    if Config(REGISTRY, folder, PROCESS).trusted:
        owner = checkouts.main_checkout(top) or top
        raise CommandError(
            f"{folder} is still trusted, as a part of {owner}. "
            "Run `tenterhook config untrust` there."
        )
    print(output.unbroken(f"{folder} is not trusted"))


def _without_commands(source: str, folders: list[str], keep: str = "") -> str:
    """Remove the fingerprints of folders, under whichever names the config has them."""
    recorded = config_edit.get(source, "trusted_commands")
    for listed in recorded if isinstance(recorded, dict) else ():
        if listed != keep and _folder(listed) in folders:
            source = config_edit.drop(source, listed, ["trusted_commands"])
    return source


def _folder(listed: str) -> str:
    return str(real(PROCESS.expand_home(listed)))


def _described(given: Any, number: int) -> str:  # noqa: ANN401
    if ENTRIES.mistake_in_item(given)[1]:
        return f"  {number}. not valid, so it never runs:\n       {_escaped(given)}"
    command = ENTRIES.read_item(given)
    name = f"{_exact(command.name)}: " if command.name else ""
    globs = f" ({', '.join(map(_exact, command.files))})" if command.files else ""
    return f"  {number}. {name}on {command.on}{globs}\n       {_exact(command.run)}"


def _exact(written: str) -> str:
    """Return text as it is if that shows all of it on one line, or else as a JSON string."""
    is_plain = written.isascii() and written.isprintable() and not _PADDING.search(written)
    return written if is_plain and not written.startswith('"') else _escaped(written)


def _escaped(value: object) -> str:
    return _PADDING.sub(lambda spaces: r"\u0020" * len(spaces[0]), json.dumps(value))
