"""The user's exemptions: declarations for this session, and paths in the config."""

from __future__ import annotations

from tenterhook.base import globs
from tenterhook.core.fields import TextList
from tenterhook.core.state import State
from tenterhook.lean import names
from tenterhook.system import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.lean.findings import Finding

COMMAND = "allow-sorry"


class Grants(State):
    """The names and globs that the user has given to the command."""

    topic = "lean-grants"
    patterns = TextList([])


def parse(arguments: str) -> list[str]:
    """Return the names and globs on the first line of the command's arguments."""
    patterns: list[str] = []
    for word in arguments.partition("\n")[0].split():
        if patterns and patterns[-1].count("«") > patterns[-1].count("»"):
            patterns[-1] += f" {word}"
        else:
            patterns.append(word)
    # A host completes the name of a file after an @.
    return [
        name for word in patterns if (name := names.printed(word.strip('`",').removeprefix("@")))
    ]


def covers(patterns: list[str], loss: Finding, project: str) -> bool:
    """Tell whether the user has allowed a loss, by its declaration's name or by its file."""
    known_as = [side.name or side.kind for side in (loss.old, loss.new) if side]
    known_as = [names.plain(form) for name in known_as for form in (name, names.last_part(name))]
    for pattern in map(names.plain, patterns):
        if pattern in known_as:
            return True
        if "/" in pattern or pattern.endswith(".lean"):
            if path_matches([pattern], loss.source.path, project):
                return True
        elif any(globs.matches(pattern, name) for name in known_as):
            return True
    return False


def path_matches(patterns: list[str], path: str, project: str) -> bool:
    """Tell whether a glob covers a resolved path. One without a slash may match its last part."""
    if not patterns:
        return False
    relative = paths.relative(path, paths.resolve(project))
    for pattern in patterns:
        glob = f"{pattern}**" if pattern.endswith("/") else pattern
        if globs.matches(glob, path if glob.startswith("/") else relative):
            return True
        if "/" not in glob and not glob.startswith("!") and globs.matches(glob, paths.name(path)):
            return True
    return False
