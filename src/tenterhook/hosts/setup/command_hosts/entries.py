"""The command lines in our entries, and how to recognise them.

One host voids the user's trust in an entry that changes, so these must stay as they are.
"""

import shlex

from tenterhook.base import jsonio
from tenterhook.base.jsonio import JsonObject
from tenterhook.hosts.setup import hook_lists, program
from tenterhook.hosts.setup.command_hosts.layout import Layout
from tenterhook.hosts.table import HOSTS
from tenterhook.system import files, paths
from tenterhook.system.request import Request

_PROGRAM = f"~/{program.UNDER_HOME}"
_MISSING = f"tenterhook: no hook runs, as {_PROGRAM} cannot be started. Install it again."


def hook_entries(layout: Layout, scope: str) -> hook_lists.Entries:
    """Return our groups. Each exits 0 whatever happens, as some hosts take a failure for a denial.

    A user who lacks the program is told as a session starts. A teammate who lacks it is not.
    """
    call = f"{_PROGRAM} hook --host {layout.name}"
    commands = dict.fromkeys(layout.events, f"[ ! -x {_PROGRAM} ] || {call} || true")
    if scope == "user":
        notice = (HOSTS[layout.name].crash_answer % _MISSING).strip()
        commands[layout.events[0]] = f"{call} || echo {shlex.quote(notice)}"
    return {name: [{"hooks": [layout.handler(name, line)]}] for name, line in commands.items()}


def words(handler: object) -> list[str]:
    """Return the program and arguments of a hook entry that calls us, or else nothing."""
    try:
        found = shlex.split(jsonio.get_text(handler, "command")) if type(handler) is dict else []
    except ValueError:
        return []
    if found[:3] == ["[", "!", "-x"]:
        found = found[6:]
    found = found[: found.index("||")] if "||" in found else found
    return found if found and paths.name(found[0]) == "tenterhook" else []


def program_of(handler: object, request: Request) -> str:
    """Return the program of such an entry, with the home folder filled in."""
    named = request.expand_home(words(handler)[0])
    return named.replace("${HOME}", request.home()).replace("$HOME", request.home())


def is_ours(layout: Layout, handler: object) -> bool:
    """Tell whether a hook entry runs all our hooks, unlike a user's own with `--only`."""
    return words(handler)[1:] == ["hook", "--host", layout.name]


def ours_in(layout: Layout, content: JsonObject) -> list[JsonObject]:
    """Return our entries among a file's hooks."""
    return [handler for handler in hook_lists.handlers(content) if is_ours(layout, handler)]


def server_argv(layout: Layout, scope: str, request: Request) -> list[str]:
    """Return the command of our MCP server. A project's may be committed, so it names no home."""
    arguments = ["mcp", "--host", layout.name]
    if scope == "user":
        return [str(program.stable_path(request)), *arguments]
    return ["sh", "-c", " ".join(["exec", _PROGRAM, *arguments])]


def server_program(layout: Layout, server: object, request: Request) -> str:
    """Return the program of an MCP server's entry if that is ours, or else an empty string."""
    if not isinstance(server, dict):
        return ""
    argv = [jsonio.get_text(server, "command"), *jsonio.get_texts(server, "args")]
    if argv == server_argv(layout, "project", request):
        return request.expand_home(_PROGRAM)
    return argv[0] if paths.name(argv[0]) == "tenterhook" else ""


def is_our_server(layout: Layout, server: object, request: Request) -> bool:
    """Tell whether an entry is for us to replace: `install` wrote it, or its path is stale."""
    named = server_program(layout, server, request)
    return named.endswith(f"/{program.UNDER_HOME}") or (
        named[:1] == "/" and not files.exists(named)
    )
