"""The files that a command line plainly prints for its caller, and which parts of them."""

from __future__ import annotations

from tenterhook.base.patterns import Pattern
from tenterhook.base.record import Record
from tenterhook.shell import expansion, options, programs
from tenterhook.shell.programs import Program
from tenterhook.system import files

MAX_FILES = 20
_MAX_NAMES = 1000
_MAX_CUTS = 3
_QUOTED = Pattern(r"""(?s)'[^']*+'?|"(?:[^"\\]++|\\.)*+"?|\\.""")
_GROUP_IS_DIVERTED = Pattern(r"(?:\)|[;\n][ \t]*+(?:\}|done|fi|esac))[ \t]*+(?:\|(?!\|)|[1&]?>)")
_LINES = Pattern(r"(\d{1,9}+)(?:,(\+?\d{1,9}+|\$))?p")
_PASSAGE = Pattern(r"(?:/(?:[^/\\]++|\\.)++/|\d++),(?:/(?:[^/\\]++|\\.)++/|\+?\d++|\$)p")
_COUNT = Pattern(r"([+-]?)(\d{1,9}+)")


class Cut(Record):
    """The parts of its input that a program passes on. With none, they are not known."""

    spans: list[slice]
    of_bytes: bool = False


class Read(Record):
    """A file that is printed, through some cuts."""

    path: str
    cuts: list[Cut]

    def printed(self, content: bytes) -> bytes:
        """Return what is known to be printed of the file's content."""
        if len(self.cuts) > _MAX_CUTS:
            return b""
        for cut in self.cuts:
            content = content[cut.spans[0]] if cut.of_bytes else _lines_of(content, cut.spans)
        return content


def _lines_of(content: bytes, spans: list[slice]) -> bytes:
    """Return the lines that any span has, each once."""
    lines, done = content.splitlines(keepends=True), 0
    chosen: list[bytes] = []
    for start, end, _ in sorted(span.indices(len(lines)) for span in spans):
        chosen += lines[max(start, done) : end]
        done = max(done, end)
    return b"".join(chosen)


def printed_by(line: str, variables: dict[str, str]) -> list[Read]:
    """Return the first `MAX_FILES` reads of files that exist. `PWD` is the line's folder."""
    found: list[Read] = []
    disk = expansion.Disk(_MAX_NAMES)
    try:
        for word, folder, cuts in named_by(line, variables):
            named = disk.paths_of(word, folder)[:MAX_FILES]
            found += [Read(path=path, cuts=cuts) for path in named if files.is_file(path)]
            if len(found) >= MAX_FILES:
                break
    except expansion.LimitError:
        pass  # Nobody reads so many files.
    return found[:MAX_FILES]


def named_by(line: str, variables: dict[str, str]) -> list[tuple[str, str, list[Cut]]]:
    """Return each word that names printed files, with its folder and its cuts."""
    if _GROUP_IS_DIVERTED.search(_QUOTED.replace(line, "_")):
        return []  # Which commands the group has is not kept.
    started = programs.started_by(line, variables)
    piped = {id(program.source) for program in started}
    found = []
    for last in started:
        program: Program | None = None if id(last) in piped or last.is_captured else last
        cuts: list[Cut] = []
        while program and (passed := _passed_on(program)):
            named, cuts = passed[0], passed[1] + cuts
            found += [(word, program.folder, cuts) for word in named]
            program = None if named else program.source
    return found


def _passed_on(program: Program) -> tuple[list[str], list[Cut]] | None:
    """Return the files and the cut of a program that only prints its input, or some of it."""
    if any(redirect.takes_output for redirect in program.redirects):
        return None
    passed: tuple[list[str], list[Cut]] | None = None
    if program.name in ("cat", "nl"):
        valued = "-b -d -f -h -i -l -n -s -v -w" if program.name == "nl" else ""
        passed = options.parse(program.arguments, valued).operands, []
    elif program.name in ("head", "tail"):
        passed = _end(program)
    elif program.name == "sed":
        passed = _sed(program)
    if not passed:
        return None
    fed = [redirect.target for redirect in program.redirects if not redirect.writes]
    return [word for word in passed[0] if word != "-"] or fed[-1:], passed[1]


def _end(program: Program) -> tuple[list[str], list[Cut]]:
    arguments = program.arguments
    if arguments and arguments[0][:1] == "-" and arguments[0][1:].isdecimal():
        arguments = ["-n", arguments[0][1:], *arguments[1:]]
    given = options.parse(arguments, "-n -c --lines --bytes")
    count = _COUNT.fullmatch(["10", *given.values("-n", "-c", "--lines", "--bytes")][-1])
    if not count:
        return given.operands, [Cut(spans=[])]
    sign, number = count[1], int(count[2])
    if program.name == "head":
        span = slice((-number or None) if sign == "-" else number)
    elif sign == "+":
        span = slice(max(number - 1, 0), None)
    else:
        span = slice(-number, None) if number else slice(0)
    return given.operands, [Cut(spans=[span], of_bytes=given.has("-c", "--bytes"))]


def _sed(program: Program) -> tuple[list[str], list[Cut]] | None:
    given = options.parse(program.arguments, "-e --expression")
    scripts = given.values("-e", "--expression")
    named = given.operands[not scripts :]
    script = ";".join(scripts or given.operands[:1]).replace(" ", "").replace("\n", ";")
    flags = {name for name, _ in given.options} - {"-e", "--expression", "-E", "-r"}
    if not flags and script[-1:] == "q" and (count := _COUNT.fullmatch(script[:-1])):
        return named, [Cut(spans=[slice(int(count[2]))])]
    if not flags or not flags <= {"-n", "--quiet", "--silent"}:
        return None
    spans = []
    for command in filter(None, script.split(";")):
        if lines := _LINES.fullmatch("1,$p" if command == "p" else command):
            first, last = int(lines[1]), lines[2] or lines[1]
            end = None if last == "$" else int(last) + first * (last[0] == "+")
            spans.append(slice(max(first - 1, 0), end))
        elif not _PASSAGE.fullmatch(command):
            return None  # It searches, or changes the text.
    return named, [Cut(spans=spans)]
