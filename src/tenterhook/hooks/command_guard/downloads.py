"""Commands that run what has just been downloaded, before anyone has read it."""

from tenterhook.base.hints import Iterator
from tenterhook.hooks.command_guard import rules
from tenterhook.shell.programs import SHELLS, Program, shell_arguments
from tenterhook.shell.words import UNKNOWN

_DOWNLOADERS = (
    "curl", "wget", "fetch", "http", "https", "xh",
    "iwr", "irm", "invoke-webrequest", "invoke-restmethod",
)  # fmt: skip
_INTERPRETERS = (
    "python",
    "node",
    "perl",
    "ruby",
    "php",
    "fish",
    "pwsh",
    "iex",
    "invoke-expression",
)
_STANDARD_INPUT = ("-", "/dev/stdin")


def find(programs: list[Program]) -> Iterator[rules.Finding]:
    """Yield a finding for each program whose script is a download."""
    downloads: dict[int, Program] = {}  # By the `id` of each program whose output may be one.
    for program in programs:
        piped = None if program.input else downloads.get(id(program.source))
        inside = (downloads.get(id(inner)) for inner in program.substituted)
        if program.name.lower() in _DOWNLOADERS:
            downloads[id(program)] = program
        elif (script := _script(program)) is None:
            if piped:
                downloads[id(program)] = piped
        elif download := (piped if script != UNKNOWN else None) or next(filter(None, inside), None):
            yield rules.broken_by(download, rules.RUN_DOWNLOAD, "have its download run unread")


def _script(program: Program) -> str | None:
    """Return `-` if a program runs its input, `UNKNOWN` if a substitution, and else None."""
    if program.name == UNKNOWN:
        # Otherwise the substitution may be a mere argument of a program in a variable.
        return None if any(UNKNOWN in word for word in program.arguments) else UNKNOWN
    if program.name in SHELLS:
        given = shell_arguments(program)
        if given.has("-n", "-c"):
            return None
        operands = [] if given.has("-s") else given.operands
    elif program.name in ("source", "."):
        operands = program.arguments
    elif program.name.lower().rstrip("0123456789.") in _INTERPRETERS:
        operands = [word for word in program.arguments if word == "-" or word[:1] != "-"]
        if not operands and any(len(word) > 2 for word in program.arguments):
            return None  # Such as `-mjson.tool`.
    else:
        return None
    if not operands or operands[0] in _STANDARD_INPUT:
        return "-"
    return UNKNOWN if operands[0] == UNKNOWN else None
