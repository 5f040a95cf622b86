"""Reading the command line of `find`: what it selects, and what it does with that."""

from itertools import pairwise, takewhile

from tenterhook.base.record import Record
from tenterhook.shell import words

_RUNNING = ("-exec", "-execdir", "-ok", "-okdir")
_SELECTING_ALL = ("-delete", "-depth", "-xdev", "-mount", "-print", "-print0", "-prune", "-follow")
_DEPTHS = ("-mindepth", "-maxdepth")
_VALUED = ("-name", "-iname", "-type", *_DEPTHS)
_MAX_ROOTS = 100


class Find(Record):
    """A `find` command."""

    # Words for what it selects: its starting points if that is all below them, the matches
    # directly in them if it goes by name alone, and otherwise `UNKNOWN`.
    selected: list[str]
    selects_all: bool
    deletes: bool
    commands: list[list[str]]  # Those of `-exec` and the like, with `{}` still in them.

    def given_to(self, program: str) -> list[str]:
        """Return the words for what a program gets. A script may act on only some of it."""
        return [words.UNKNOWN] if program.endswith("sh") else self.selected


def parse(arguments: list[str]) -> Find:
    """Read the arguments of `find`."""
    arguments = arguments[arguments[:1] in (["-H"], ["-L"], ["-P"], ["-E"], ["-x"]) :]
    roots = list(takewhile(lambda word: word[:1] not in ("-", "(", "!"), arguments))
    tests: dict[str, str] = {}
    commands, is_narrowed = [], False
    rest = iter(arguments[len(roots) :])
    for word in rest:
        if word in _RUNNING:
            commands.append(list(takewhile(lambda word: word not in (";", "+"), rest)))
            # A command that comes first is a test for what follows it.
            is_narrowed |= len(commands) > 1
        elif word == "-delete" and not (is_narrowed or "-name" in tests or "-iname" in tests):
            # The tests after it come too late, but a depth counts wherever it stands.
            tests |= {word: "", **{name: at for name, at in pairwise(rest) if name in _DEPTHS}}
        elif word in _VALUED:
            tests[word] = next(rest, "")
        elif word in _SELECTING_ALL:
            tests[word] = ""
        else:
            is_narrowed = True
    deletes = "-delete" in tests
    is_narrowed |= (deletes and bool(commands)) or len(roots) > _MAX_ROOTS
    roots = roots or ["."]
    selected = [] if is_narrowed else _selected(roots, tests)
    return Find(
        selected=selected or [words.UNKNOWN],
        selects_all=selected == roots,
        deletes=deletes,
        commands=commands,
    )


def _selected(roots: list[str], tests: dict[str, str]) -> list[str]:
    name, kind = tests.get("-name") or tests.get("-iname"), tests.get("-type")
    if tests.get("-mindepth", "0") not in ("0", "1"):
        return []
    if name and name != "*":
        return [words.below(root, name, only_files=kind == "f") for root in roots]
    return roots if not kind or (kind == "f" and "-maxdepth" not in tests) else []
