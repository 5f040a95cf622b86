"""The programs that a command line starts, seen through `sudo`, `env`, `sh -c` and the like."""

from __future__ import annotations

from tenterhook.base.record import Record
from tenterhook.shell import options, scope, words
from tenterhook.shell.words import Redirect
from tenterhook.system import paths

SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "ash")
_DEEPEST = 8
# Programs that run the rest of their arguments, each with its options that take a value.
_WRAPPERS = {
    "builtin": (),
    "busybox": (),
    "caffeinate": ("-t", "-w"),
    "command": (),
    "doas": ("-u",),
    "env": ("-u", "-C", "--unset", "--chdir"),
    "exec": ("-a",),
    "ionice": ("-c", "-n"),
    "nice": ("-n",),
    "nohup": (),
    "setsid": (),
    "stdbuf": ("-i", "-o", "-e"),
    "sudo": ("-u", "-g", "-C", "-D", "-p", "--user", "--group", "--chdir"),
    "time": ("-f", "-o"),
    "timeout": ("-k", "-s", "--kill-after", "--signal"),
    "xargs": ("-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s"),
}
_FOLDER_OPTIONS = {"env": ("-C", "--chdir"), "sudo": ("-D", "--chdir")}
_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree")


class Program(Record):
    """A program in command position."""

    name: str  # Without its folder.
    is_local: bool  # Named by a relative path, so it is the project's own program.
    arguments: list[str]
    words: list[str]  # The whole command, with its variables and wrappers.
    variables: dict[str, str]  # Set for this program alone, or exported earlier in the line.
    wrappers: tuple[str, ...]
    fed: bool  # Its standard input is a pipe, a file or a here-document.
    folder: str  # Where it runs; empty if unknown.
    redirects: list[Redirect]
    input: str  # Its standard input, where the line shows it.
    source: Program | None  # The program that is piped into it.
    substituted: list[Program]  # Those whose output is a part of its words.
    is_captured: bool = False  # It stands in a substitution.

    def leading(self) -> list[str]:
        """Return the words before its arguments: variables, wrappers, and its name as written."""
        return self.words[: len(self.words) - len(self.arguments)]


def started_by(
    line: str, variables: dict[str, str] | None = None, limits: words.Limits | None = None
) -> list[Program]:
    """Return the programs of a line. `variables` is as for `words.split`; `PWD` is its folder."""
    limits = limits or words.Limits(line, variables)
    return _programs(words.split(line, variables, limits), limits, 0)


def subcommand(arguments: list[str], valued: tuple[str, ...]) -> list[str]:
    """Return the arguments after the leading options, of which the `valued` take a value."""
    return arguments[_after_options(arguments, 0, valued) :]


def git_subcommand(program: Program) -> list[str]:
    """Return git's subcommand and its arguments; nothing for another program."""
    return subcommand(program.arguments, _GIT_VALUED) if program.name == "git" else []


def git_folder(program: Program) -> str:
    """Return the folder that git works in; empty if unknown, or if it is given a repository."""
    given = options.parse(program.arguments, " ".join(_GIT_VALUED), in_order=True)
    if given.has("--git-dir", "--work-tree") or "GIT_DIR" in program.variables:
        return ""
    folder = program.folder
    for step in given.values("-C"):
        folder = scope.absolute(step or ".", folder)
    return folder


def printed(program: Program) -> str:
    """Return what a program prints, where the line shows it."""
    arguments = program.arguments
    if program.name == "echo":
        flags = arguments[0] if arguments[:1] in (["-e"], ["-n"], ["-ne"], ["-en"]) else ""
        text = " ".join(arguments[bool(flags) :])
        return (words.unescaped(text) if "e" in flags else text) + "\n" * ("n" not in flags)
    if program.name == "printf" and arguments:
        values = iter(arguments[1:])
        first, *rest = words.unescaped(arguments[0]).split("%s")
        text = first + "".join(next(values, "") + part for part in rest)
        return text + "\n".join(values)
    copies_input = program.name == "tee" or (program.name == "cat" and arguments in ([], ["-"]))
    return program.input if copies_input else ""


def shell_arguments(program: Program) -> options.Arguments:
    """Return the arguments of one of the `SHELLS`."""
    arguments = ["-o" if word == "+o" else word for word in program.arguments]
    return options.parse(arguments, "-o -O --rcfile --init-file", in_order=True)


def _programs(commands: list[words.Command], limits: words.Limits, depth: int) -> list[Program]:
    found: list[Program] = []
    exported: dict[str, str] = {}
    last_of: dict[int, Program] = {}  # By a command's `id`, the program that gives its output.
    outputs: dict[int, str] = {}  # All the commands of a subshell may read the same one.
    for command in commands:
        source = last_of.get(id(command.source))
        if source and id(source) not in outputs:
            outputs[id(source)] = printed(source)
        command.input = command.input or outputs.get(id(source), "")
        program = _unwrap(command, exported, source, limits)
        if program is None:
            continue
        inside = (last_of.get(id(inner)) for inner in command.substituted)
        program.substituted = [inner for inner in inside if inner]
        if program.name == "export":
            settings = dict(filter(None, map(scope.assignment, program.arguments)))
            exported = _most_recent(exported | settings)
        elif program.name == "find":
            last_of[id(command)] = program
            found += [program, *_inside(program, _run_by_find(program, command), limits, depth)]
        elif started := _inside(program, _script(program, command, limits), limits, depth):
            started[-1].redirects = started[-1].redirects + program.redirects
            last_of[id(command)] = started[-1]
            found += started
        else:
            last_of[id(command)] = program
            found.append(program)
    return found


def _inside(
    outer: Program, commands: list[words.Command], limits: words.Limits, depth: int
) -> list[Program]:
    """Return the programs of the commands that another program runs."""
    if not commands:
        return []
    if depth >= _DEEPEST:
        limits.is_exceeded = True
        return []
    inherited = _most_recent(outer.variables)
    found = _programs(commands, limits, depth + 1)
    for inner in found:
        inner.variables = inherited | inner.variables
        inner.wrappers += outer.wrappers
        inner.is_captured = inner.is_captured or outer.is_captured
        inner.substituted = inner.substituted or outer.substituted
        if not inner.fed:
            inner.fed, inner.source = outer.fed, outer.source
    return found


def _most_recent(variables: dict[str, str]) -> dict[str, str]:
    """Limit the number of variables, since each later program gets its own copy."""
    return dict(list(variables.items())[-scope.MAX_VARIABLES :])


def _after_options(arguments: list[str], at: int, valued: tuple[str, ...]) -> int:
    while at < len(arguments) and arguments[at].startswith("-"):
        word = arguments[at]
        # In a cluster such as `-iu`, only the last letter takes the next word.
        letters = [f"-{letter}" in valued for letter in word[1:20]] if word[1:2] != "-" else []
        at += 2 if word in valued or (letters[-1:] == [True] and not any(letters[:-1])) else 1
    return at


def _unwrap(
    command: words.Command, exported: dict[str, str], source: Program | None, limits: words.Limits
) -> Program | None:
    variables, wrappers, at = dict(exported), [], 0
    folder, placeholder = (command.known or {}).get("PWD", ""), ""
    # Variables and wrappers with no program after them can still redirect.
    spoken = [*command.words, ":"] if command.redirects else command.words
    while at < len(spoken):
        word = spoken[at]
        name, at = paths.name(word), at + 1
        if setting := scope.assignment(word):
            variables[setting[0]] = setting[1]
        elif name == "command" and spoken[at : at + 1] in (["-v"], ["-V"]):
            return None
        elif name in _WRAPPERS:
            wrappers.append(name)
            end = _after_options(spoken, at, _WRAPPERS[name])
            given = options.parse(spoken[at:end], " ".join(_WRAPPERS[name]))
            for step in given.values(*_FOLDER_OPTIONS.get(name, ())):
                folder = scope.absolute(step, folder)
            placeholder = "".join(given.values("-I")[-1:]) or placeholder
            at = end + (name == "timeout")  # Its first operand is the duration.
        else:
            program = Program(
                name=name,
                is_local="/" in word and word[0] not in ("/", "~", words.UNKNOWN),
                arguments=command.words[at:],
                words=command.words,
                variables=variables,
                wrappers=tuple(dict.fromkeys(wrappers)),
                fed=command.fed,
                folder=folder,
                redirects=command.redirects,
                input=command.input,
                source=source,
                substituted=[],
                is_captured=command.is_captured,
            )
            if "xargs" in wrappers:
                _take_input_as_arguments(program, placeholder, limits)
            return program
    return None


def _take_input_as_arguments(program: Program, placeholder: str, limits: words.Limits) -> None:
    items = program.input.split() if limits.allow(len(program.input)) else []
    source = program.source
    if source and source.name == "find" and limits.allow(len(source.arguments)):
        from tenterhook.shell import find_command

        items = find_command.parse(source.arguments).given_to(program.name)
    elif source and source.folder == program.folder and (listed := words.listed_by(source.words)):
        items = [listed]
    items = items or [words.UNKNOWN]
    leading = program.leading()
    if placeholder:
        program.arguments = _filled(program.arguments, placeholder, items)
    else:
        program.arguments = program.arguments + items
    program.words = leading + program.arguments
    program.fed, program.input, program.source = False, "", None


def _filled(arguments: list[str], placeholder: str, items: list[str]) -> list[str]:
    """Put items in the first word that is a placeholder. What replaces the others is unknown."""
    filled = [
        word.replace(placeholder, words.UNKNOWN) if placeholder in word else word
        for word in arguments
    ]
    if placeholder in arguments:
        at = arguments.index(placeholder)
        filled[at : at + 1] = items
    return filled


def _run_by_find(program: Program, command: words.Command) -> list[words.Command]:
    from tenterhook.shell import find_command

    find = find_command.parse(program.arguments)
    known = None if command.known is None else scope.in_folder(command.known, program.folder)
    if known and ("-execdir" in program.arguments or "-okdir" in program.arguments):
        # Only what it has found is relative to the folder in which it started.
        is_alone = all(options.parse(run[1:]).operands == ["{}"] for run in find.commands)
        known = known if is_alone else scope.in_folder(known, "")
    return [
        words.Command(
            words=_filled(run, "{}", find.given_to(paths.name(run[0]))),
            fed=False,
            redirects=[],
            substituted=[],
            known=known,
        )
        for run in find.commands
        if run
    ]


def _script(program: Program, command: words.Command, limits: words.Limits) -> list[words.Command]:
    """Return the commands of the text that a program runs as a script, if it does."""
    script, parameters = "", []
    if program.name == "eval":
        script = " ".join(program.arguments)
    elif program.name == "su":
        script = "".join(options.parse(program.arguments, "-c --command").values("-c", "--command"))
    elif program.name in SHELLS and not (given := shell_arguments(program)).has("-n"):
        if given.has("-c"):
            script, *parameters = given.operands or [""]
        elif given.has("-s") or given.operands in ([], ["-"]):
            script, parameters = program.input, [program.name, *given.operands]
    if not script or not limits.allow(len(script)):
        return []
    if command.known is None:
        return words.split(script, None, limits)
    numbered = {str(number): word for number, word in enumerate(parameters[:10])}
    known = scope.updated(command.known, _most_recent(program.variables) | numbered)
    return words.split(script, scope.in_folder(known, program.folder), limits)
