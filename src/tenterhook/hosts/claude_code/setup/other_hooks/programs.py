"""The programs that a hook's command starts, as far as its text shows them."""

from tenterhook.base import jsonio
from tenterhook.base.hints import Iterator
from tenterhook.base.jsonio import JsonObject
from tenterhook.base.patterns import Pattern
from tenterhook.core.config import Config
from tenterhook.shell import programs
from tenterhook.shell.programs import Program
from tenterhook.system import files, paths

PROJECT = "CLAUDE_PROJECT_DIR"
_LONGEST = 20_000
_WITH_DEFAULT = Pattern(rf"\$\{{{PROJECT}:?[-?](?:[^{{}}]|\$\{{\w++\}}){{0,100}}+\}}")
_GIT_ROOT = Pattern(r"\$\(git rev-parse --show-toplevel(?: 2> ?/dev/null)?(?: \|\| pwd)?\)")
_IGNORED_FAILURE = Pattern(r"\|\| *+(?:true|:|exit(?: \d++)?) *+(?=$|[;\n'\")])")
# From here on a line tests something, defines a function, or starts a shell with its own PATH.
_UNCERTAIN = Pattern(
    r"""(?:^|[;&|({\n!'"`]|\b(?:do|then) )[ \t]{0,40}+"""
    r"(?:(?:if|case|test|\[\[?|which|type|hash|command -[vV]|[ef]?grep|function|alias)\s"
    r"|[\w-]{1,80}+ ?\(\))"
    r"|\b(?:zsh -|(?:ba)?sh (?:-[a-z]{0,8}[li]|--login))"
)


def started(handler: JsonObject, config: Config) -> list[Program]:
    """Return every program of a hook."""
    return _parse(_line(handler, config), config)


def surely_started(handler: JsonObject, config: Config) -> Iterator[Program]:
    """Yield the programs that a hook starts before any test, unless it has a fallback."""
    line = _line(handler, config)
    if "args" not in handler:
        if uncertain := _UNCERTAIN.search(line):
            line = line[: uncertain.start()]
        if "||" in _IGNORED_FAILURE.replace(line, ""):
            return
    yield from _parse(line, config)


def spelled(program: Program) -> str:
    """Return a program's name with its folder, or an empty string if another program adds it."""
    word = "".join(program.leading()[-1:])
    return word if paths.name(word) == program.name else ""


def variables(config: Config) -> dict[str, str]:
    """Return the variables that are filled in. Any other could hold a secret."""
    known = {PROJECT: config.root, "HOME": config.request.home()}
    return {name: value for name, value in known.items() if value}


def _line(handler: JsonObject, config: Config) -> str:
    import shlex

    if handler["type"] != "command" or handler.get("shell") == "powershell":
        return ""
    line: str = handler["command"]
    if "args" in handler:
        words = [line, *jsonio.get_texts(handler, "args")]
        return shlex.join(word.replace(f"${{{PROJECT}}}", config.root) for word in words)
    if len(line) > _LONGEST:
        return ""
    if files.exists(f"{config.root}/.git"):
        line = _GIT_ROOT.replace(line, f"${{{PROJECT}}}")
    return _WITH_DEFAULT.replace(line, f"${{{PROJECT}}}")


def _parse(line: str, config: Config) -> list[Program]:
    return programs.started_by(line, variables(config))
