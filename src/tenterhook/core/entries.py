"""The entries of a hook: the user's commands and rules, and a guard's rules.

Each has a name, by which it is logged and can be turned off alone, as `HOOK:NAME`.
"""

from tenterhook.base import globs, jsonio, text
from tenterhook.base.hints import Generic, TypeVar
from tenterhook.base.record import Record
from tenterhook.system import files, paths
from tenterhook.system.request import Request

Value = TypeVar("Value")

_FINGERPRINT_BYTES = 16  # The agent can write the file, so a match must be beyond its search.


class Entry(Record, Generic[Value]):
    """One valid item of a top-level list in a config file."""

    name: str  # The one that it was given, or else its layer and number, such as `project-2`.
    value: Value
    source: str  # The file.
    place: str  # In that file, such as `rules[1]`.
    in_project: bool


class Listed(Record):
    """An entry, as a hook's `list_entries` describes it to the user."""

    name: str
    summary: str
    source: str = ""  # Empty if it is built in.
    inactive: str = ""  # Why it does nothing at present, apart from being turned off.


def fingerprint(commands: object) -> str:
    """Return what the user's config records of a project's commands when they are trusted."""
    return text.digest(jsonio.dumps(commands).decode(), _FINGERPRINT_BYTES)


def covers(listed: list[str], path: str, root: str, request: Request) -> bool:
    """Tell whether a list of globs covers an absolute path, as it is written.

    A glob starts at `root`, at `~/` or at `/`, and a folder stands for all that is in it. One
    that begins with `!` makes an exception.
    """
    wanted = [glob for glob in listed if not glob.startswith("!")]
    if not any(_covers(glob, path, root, request) for glob in wanted or ["**"]):
        return False
    exceptions = (glob[1:] for glob in listed if glob.startswith("!"))
    return bool(listed) and not any(_covers(glob, path, root, request) for glob in exceptions)


def named_inside(listed: list[str], folder: str, root: str) -> list[str]:
    """Return the existing paths in a folder that globs name without a wildcard."""
    named = (paths.join(root, glob.removesuffix("/**")) for glob in listed)
    inside = (paths.normalize(path) for path in named if paths.is_possible(path))
    return [path for path in inside if paths.is_inside(path, folder) and files.exists(path)]


def _covers(glob: str, path: str, root: str, request: Request) -> bool:
    if glob.startswith("~/"):
        glob, root = glob[2:], request.home() or "/dev/null"
    elif glob.startswith("/"):
        # In an ignore file a leading slash means the project's root, so both readings count.
        glob = glob.lstrip("/")
        if root != "/" and _covers(glob, path, "/", request):
            return True
    while glob.startswith("../"):
        glob, root = glob[3:], paths.parent(root)
    name = paths.relative(path, root)
    if name.startswith("/"):
        return False
    glob = glob.removeprefix("./").rstrip("/")
    # `app/(shop)/[...slug]` is a folder's name in several web frameworks.
    if glob in ("", ".") or paths.is_inside(name, glob.removesuffix("/**")):
        return True
    while name and not globs.matches(glob, name):
        name = name.rpartition("/")[0]
    return bool(name)
