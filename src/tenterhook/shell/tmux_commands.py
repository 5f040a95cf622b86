"""Reading tmux's command line: which sessions it asks for, and on which server."""

from tenterhook.base.record import Record
from tenterhook.shell import programs
from tenterhook.shell.words import UNKNOWN, Glob
from tenterhook.system import paths, process
from tenterhook.system.request import Request

NEW_SESSION = ("new-session", "new")
# The letters of the options that take a value.
_VALUED_FOR_TMUX = "cfLST"
_VALUED_FOR_NEW_SESSION = "cefFnstxy"


class NewSession(Record):
    """A `new-session` command."""

    socket: str
    name: str  # Empty when tmux is left to number the session.

    @property
    def is_exact(self) -> bool:
        """Whether the line spells out the session's name."""
        return bool(self.name) and UNKNOWN not in self.name

    def fits(self, name: str) -> bool:
        """Tell whether a session of this name could be the one that was asked for."""
        if not self.name:
            return name.isdigit()
        # tmux keeps these two marks for naming windows and panes.
        parts = self.name.replace(".", "_").replace(":", "_").split(UNKNOWN)
        if self.is_exact:
            return name == parts[0]
        return name.startswith(parts[0]) and name.endswith(parts[-1])


def parse(arguments: list[str]) -> tuple[dict[str, str], list[tuple[str, dict[str, str]]]]:
    """Return tmux's own options by letter, and the name and options of each of its commands."""
    settings, at = _options(arguments, 0, _VALUED_FOR_TMUX)
    commands = []
    while at < len(arguments):
        options, end = _options(arguments, at + 1, _VALUED_FOR_NEW_SESSION)
        commands.append((arguments[at], options))
        at = end
        while at < len(arguments) and not arguments[at].endswith(";"):
            at += 1
        at += 1
    return settings, commands


def new_sessions(line: str, folder: str, request: Request) -> list[NewSession]:
    """Return the sessions that a line, run in a folder, asks for where the socket is known."""
    known = {name: value for name in ("HOME", "TMPDIR", "USER") if (value := request.getenv(name))}
    found = []
    for program in programs.started_by(line, known | {"PWD": folder}):
        if program.name == "cd" and program.arguments:
            folder = paths.join(folder, request.expand_home(program.arguments[-1]))[: paths.LONGEST]
        elif program.name == "tmux" and "sudo" not in program.wrappers:
            # A loop's variable stands for several names.
            given = [UNKNOWN if isinstance(word, Glob) else word for word in program.arguments]
            settings, commands = parse(given)
            socket = paths.join(folder, _socket(settings, program.variables, request))
            if UNKNOWN not in socket:
                found += [
                    NewSession(socket=socket, name=options.get("s", ""))
                    for name, options in commands
                    if name in NEW_SESSION
                ]
    return found


def socket_folder(request: Request, temporary: str = "") -> str:
    """Return the folder of the user's named sockets."""
    return f"{temporary or request.getenv('TMUX_TMPDIR') or '/tmp'}/tmux-{process.user_id()}"


def _socket(settings: dict[str, str], variables: dict[str, str], request: Request) -> str:
    if "S" in settings:
        return request.expand_home(settings["S"])
    inherited = variables.get("TMUX", request.getenv("TMUX")).partition(",")[0]
    if inherited and "L" not in settings:
        return inherited
    folder = socket_folder(request, variables.get("TMUX_TMPDIR", ""))
    return f"{folder}/{settings.get('L', 'default')}"


def _options(arguments: list[str], at: int, valued: str) -> tuple[dict[str, str], int]:
    options = {}
    while at < len(arguments) and arguments[at].startswith("-"):
        word, at = arguments[at], at + 1
        for position, letter in enumerate(word[1:], 2):
            options[letter] = ""
            if letter in valued:
                options[letter] = word[position:] or "".join(arguments[at : at + 1])
                at += not word[position:]
                break
    return options, at
