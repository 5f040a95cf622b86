"""Whether the `if` of a Claude Code hook entry fits a tool call.

The hook may be a guard, so it runs whenever the match is uncertain.
"""

from tenterhook.base.jsonio import JsonObject, get_object, get_text
from tenterhook.shell import programs, words
from tenterhook.system import paths
from tenterhook.system.request import Request

_MAX_STARTS = 50
# Programs that run text, or their arguments in a way that the parser does not know.
_RUNS_TEXT = ("eval", "trap", "watch", "find", "su", "flock", "parallel", *programs.SHELLS)


def fits(condition: str, payload: JsonObject, request: Request) -> bool:
    """Tell whether a condition, such as `Bash(git *)` or `Edit(*.ts)`, fits a tool call."""
    if not condition:
        return True
    tool, _, pattern = condition.removesuffix(")").partition("(")
    if not _matches(tool, get_text(payload, "tool_name")):
        return False
    given = get_object(payload, "tool_input")
    if pattern and (path := get_text(given, "file_path")):
        return _fits_path(request.expand_home(pattern), path, payload["cwd"])
    # Other tools' rules have forms of their own.
    command = get_text(given, "command")
    return not pattern or not command or _fits_line(pattern, command)


def _fits_path(pattern: str, path: str, cwd: str) -> bool:
    from fnmatch import fnmatchcase

    pattern = pattern.lower().replace("**/", "*")
    names = (path, paths.relative(path, cwd), paths.name(path))
    patterns = (pattern, pattern.removeprefix(".").removeprefix("/"))
    return any(fnmatchcase(name.lower(), glob) for name in names for glob in patterns)


def _fits_line(pattern: str, line: str) -> bool:
    pattern = _plain(f"{pattern[:-2]} *" if pattern.endswith(":*") else pattern)
    started = programs.started_by(line)
    commands = [line, *(" ".join(command.words) for command in words.split(line))]
    commands += [spelling for program in started for spelling in _spellings(program)]
    if any(_may_match(pattern, _plain(command)) for command in commands):
        return True
    # The parser does not follow every substitution, such as one in a here-document.
    is_unclear = any(mark in line for mark in ("`", "$(", "${")) or any(
        program.name in _RUNS_TEXT or "xargs" in program.wrappers for program in started
    )
    return is_unclear and all(word in line for word in pattern.replace("*", " ").split())


def _spellings(program: programs.Program) -> list[str]:
    """Return the forms of a command that a pattern may match, with and without its wrappers."""
    leading = program.leading()
    # An option that the parser does not know can hide where the wrapped program starts.
    is_unclear = any(word.startswith("-") for word in leading)
    starts = range(min(len(program.words if is_unclear else leading), _MAX_STARTS))
    plain = " ".join([program.name, *program.arguments])
    return [plain, *(" ".join(program.words[start:]) for start in starts)]


def _may_match(pattern: str, command: str) -> bool:
    known, is_open, _ = command.partition(words.UNKNOWN)
    if is_open:
        fixed, has_star, _ = pattern.partition("*")
        return fixed.startswith(known) or (bool(has_star) and known.startswith(fixed))
    return _matches(pattern, command) or _matches(pattern.removesuffix(" *"), command)


def _plain(command: str) -> str:
    return " ".join(command.replace('"', "").replace("'", "").split())


def _matches(pattern: str, text: str) -> bool:
    """Match a pattern in which only `*` is special."""
    from fnmatch import fnmatchcase

    return fnmatchcase(text, pattern.replace("[", "[[]").replace("?", "[?]"))
