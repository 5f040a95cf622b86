"""Why a hook's command cannot start. Nothing is run, and what is in doubt is taken to work."""

from tenterhook.base import text
from tenterhook.base.hints import Iterator
from tenterhook.base.patterns import Pattern
from tenterhook.core.config import Config
from tenterhook.hosts.claude_code.setup.other_hooks import programs
from tenterhook.hosts.claude_code.setup.other_hooks.shapes import Entry, Fault
from tenterhook.shell.programs import SHELLS, Program
from tenterhook.system import files, paths, process

Reason = tuple[str, str]  # What is wrong, and the fix.

_BUILTINS = (
    ".", ":", "[", "break", "builtin", "cd", "command", "continue", "declare", "disown", "echo",
    "eval", "exec", "exit", "false", "for", "getopts", "kill", "let", "local", "mapfile", "popd",
    "printf", "pushd", "pwd", "read", "readarray", "readonly", "return", "select", "set", "shift",
    "shopt", "source", "test", "time", "trap", "true", "typeset", "ulimit", "umask", "unset",
    "wait",
)  # fmt: skip
# Any other program may build, install or activate what comes after it.
_CHANGE_NOTHING = (
    ":", "basename", "cat", "cd", "cut", "date", "dirname", "echo", "head", "jq", "printf", "pwd",
    "read", "set", "sleep", "tail", "tr", "true",
)  # fmt: skip
_SAME_PATH = {"command", "env", "exec", "nice", "nohup", "time", "timeout", "xargs"}
_INTERPRETER = Pattern(
    r"(?:ba|da|z)?sh|python[\d.]*+|node|bun|deno|tsx|ts-node|ruby|perl|php|uv|npx|source|\."
)
_BEFORE_A_SCRIPT = ("run", "tsx", "ts-node", "python", "python3", "node")
_PLAIN_OPTION = Pattern(r"-[ABIquxy]++|--(?:quiet|script|yes|no-[a-z-]++|allow-[a-z]++)")
_PLAIN_SHELL_OPTION = Pattern(r"-[eux]++")
_NEED_A_RUNTIME = (".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".pl", ".php")
_SCRIPTS = (".sh", ".bash", *_NEED_A_RUNTIME)
_NOT_LITERAL = Pattern(r"[\x00-\x1f*?\[{]|^~[^/]|^$")
_BARE_VARIABLE = Pattern(r"(?<!\S)\$\{?(\w++)\}?(/[^\s;&|)]*+|)")
_FIRST_BYTES = 256


def fault(
    entry: Entry, config: Config, search_path: list[str] | None, *, in_project: bool
) -> Fault | None:
    """Return why a hook cannot start, if that is sure. `search_path` is None if not known."""
    reason = next(_Command(entry, config, search_path, in_project).reasons(), None)
    if reason is None:
        return None
    what, fix = (text.one_line(part, 400) for part in reason)
    return Fault(place=entry.place, what=f"cannot run: {what}", fix=fix)


class _Command:
    """Follows one hook's command from the project's root."""

    def __init__(
        self, entry: Entry, config: Config, search_path: list[str] | None, in_project: bool
    ) -> None:
        self._handler = entry.handler
        self._line: str = entry.handler["command"] if entry.handler["type"] == "command" else ""
        self._has_shell = "args" not in entry.handler
        self._config = config
        self._in_project = in_project
        self._search_path = None if "PATH=" in self._line else search_path
        self._folder = config.root  # Empty once it is not known.

    def reasons(self) -> Iterator[Reason]:
        if "${CLAUDE_PLUGIN_ROOT}" in self._line:
            yield "${CLAUDE_PLUGIN_ROOT} is only for a plugin's hooks", "Write the script's path."
        settled = True
        for program in programs.surely_started(self._handler, self._config):
            # The programs of a pipeline start together.
            if not (settled or program.fed or "xargs" in program.wrappers):
                return
            if not _SAME_PATH.issuperset(program.wrappers) or _changes_setting(program):
                return
            yield from self._program(program)
            if program.name == "cd":
                yield from self._change_folder(program.arguments)
            settled = settled and program.name in _CHANGE_NOTHING

    def _program(self, program: Program) -> Iterator[Reason]:
        word = programs.spelled(program)
        for name in (*program.wrappers, word):
            if "/" in name:
                yield from self._executable(name)
            elif not (self._has_shell and name in _BUILTINS) and self._is_not_on_path(name):
                yield f"`{name}` is not on your PATH", self._installing(name)
        script = _script(program)
        # A shell also looks for a script on the PATH.
        if script and ("/" in script or self._is_not_on_path(script)):
            yield from self._absent(script)

    def _installing(self, name: str) -> str:
        if " " in name and not self._has_shell:
            return 'With "args" there is no shell: move the arguments into that list.'
        if name == "python" and not self._is_not_on_path("python3"):
            return "Write `python3`."
        return "Install it, write its full path, or remove the entry."

    def _change_folder(self, arguments: list[str]) -> Iterator[Reason]:
        target = arguments[0] if len(arguments) == 1 and arguments != ["-"] else ""
        yield from self._absent(target)
        # A subshell's change ends with it.
        self._folder = "" if "(" in self._line else self._locate(target)

    def _locate(self, word: str) -> str:
        """Return the path that a word stands for, or an empty string if that is not known."""
        if _NOT_LITERAL.search(word):
            return ""
        if self._has_shell:
            word = self._config.request.expand_home(word)
        return paths.join(self._folder, word) if self._folder or word.startswith("/") else ""

    def _is_not_on_path(self, name: str) -> bool:
        if self._search_path is None or _NOT_LITERAL.search(name):
            return False
        folders = (paths.join(self._config.root, folder) for folder in self._search_path)
        return not any(process.is_program(f"{folder}/{name}") for folder in folders)

    def _absent(self, word: str) -> Iterator[Reason]:
        path = self._locate(word)
        if not path:
            return
        if self._has_shell and (name := self._splitting_variable(word)):
            yield f"${name} has a space in it, and is not quoted", f'Write "${name}".'
        # A line that names a file twice may be what creates it.
        elif not files.exists(path) and self._line.count(f"/{paths.name(path)}") < 2:
            shown = paths.relative(paths.normalize(path), self._config.root)
            yield f"{shown} does not exist", "Correct the path, or remove the entry."

    def _splitting_variable(self, word: str) -> str:
        known = programs.variables(self._config)
        for found in _BARE_VARIABLE.finditer(self._line):
            value = known.get(found[1], "")
            is_quoted = self._line.count('"', 0, found.start()) % 2
            if " " in value and value + found[2] == word and not is_quoted:
                return found[1]
        return ""

    def _executable(self, word: str) -> Iterator[Reason]:
        yield from self._absent(word)
        path = self._locate(word)
        if not (path and files.exists(path)):
            return
        shown = paths.relative(paths.normalize(path), self._config.root)
        if files.is_folder(path):
            yield f"{shown} is a folder", "Correct the path."
        elif not process.is_program(path):
            quoted = text.shell_quote(shown)
            yield f"{shown} is not executable", f"Run `chmod +x {quoted}`."
        elif self._may_read(path):
            yield from self._runtime(shown, files.read_part(path, 0, _FIRST_BYTES))

    def _may_read(self, path: str) -> bool:
        """Neither a project's settings nor its links may lead to a file outside it."""
        root = self._config.root
        if self._in_project or paths.is_inside(paths.normalize(path), root):
            return paths.is_inside(paths.resolve(path), paths.resolve(root))
        return True

    def _runtime(self, shown: str, start: bytes) -> Iterator[Reason]:
        if not start.startswith(b"#!"):
            if start and paths.suffix(shown) in _NEED_A_RUNTIME:
                yield f"{shown} does not start with `#!`", "Add that line, or name its interpreter."
            return
        line = start[2:].partition(b"\n")[0].decode("utf-8", "replace")
        first, *rest = list(filter(None, line.replace("\t", " ").split(" "))) or [""]
        named = ""
        if paths.name(first) == "env":
            named = next((word for word in rest if word != "-S"), "")
        if (named or first).endswith("\r") and "-S" not in rest:
            yield f"{shown} has Windows line ends", "Save it with LF line ends."
            return
        is_name = named[:1].isalpha() and not {"=", "/"} & set(named)
        if first.startswith("/") and not process.is_program(first):
            yield f"{shown} needs {first}, which is missing", "Install it, or change the `#!` line."
        elif is_name and self._is_not_on_path(named):
            what = f"{shown} needs `{named}`, which is not on your PATH"
            yield what, "Install it, or change the `#!` line."


def _changes_setting(program: Program) -> bool:
    """Tell whether `env` has an option, which may choose another folder or PATH."""
    return "env" in program.wrappers and any(word.startswith("-") for word in program.leading())


def _script(program: Program) -> str:
    """Return the file that an interpreter is told to run, or an empty string."""
    if not _INTERPRETER.fullmatch(program.name):
        return ""
    # Other programs add an extension themselves, or take the name of a task or a package.
    takes_a_path = program.name in (*SHELLS, ".", "source") or program.name.startswith("python")
    plain = _PLAIN_SHELL_OPTION if program.name in SHELLS else _PLAIN_OPTION
    for word in program.arguments:
        if word not in _BEFORE_A_SCRIPT and not plain.fullmatch(word):
            is_script = "/" in word and (takes_a_path or paths.suffix(word) in _SCRIPTS)
            is_script |= program.name != "npx" and paths.suffix(word) in _SCRIPTS
            return word if is_script and not word.startswith(("-", "@")) and ":" not in word else ""
    return ""
