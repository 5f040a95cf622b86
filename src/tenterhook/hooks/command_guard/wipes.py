"""Commands that delete a protected folder, or ruin a system tree by moving it or its modes."""

from tenterhook.base.hints import Callable, Iterator
from tenterhook.base.record import Record
from tenterhook.core.context import Context
from tenterhook.hooks.command_guard import places, rules
from tenterhook.shell import find_command, options
from tenterhook.shell.programs import Program

_RM_LETTERS = "dfiIPrRvWx"
_RSYNC_SPARING = ("-n", "--dry-run", "--exclude", "--exclude-from", "--filter", "-f", "--include")


class _Sweep(Record):
    """What a command does to whole folders."""

    verb: str
    named: list[str]
    is_recursive: bool = True
    # Set if it harms only the vital trees of the system: the rule that it then breaks.
    system_rule: rules.Rule | None = None


def find(
    programs: list[Program], context: Context, is_allowed: Callable[[str], bool]
) -> Iterator[rules.Finding]:
    """Yield the gravest loss that each operand of such a command would cause."""
    for program in programs:
        if not (sweep := _sweep(program)):
            continue
        at_risk = context.cached(places.protected)
        if sweep.system_rule:
            at_risk = [place for place in at_risk if place.path in places.VITAL]
        folders = (word for word in sweep.named if not getattr(word, "only_files", False))
        for word in dict.fromkeys(folders):
            for target in places.targets(word, program.folder, is_recursive=sweep.is_recursive):
                taken = (place for place in at_risk if target.takes(place))
                if place := next((place for place in taken if not is_allowed(place.path)), None):
                    effect = f"{sweep.verb} {place.title} {rules.shown(place.path)}"
                    yield rules.broken_by(program, sweep.system_rule or place.rule, effect)


def _sweep(program: Program) -> _Sweep | None:
    if program.is_local:
        return None
    if program.name == "rm":
        given = options.parse(program.arguments)
        # With any other letter it does nothing, or is PowerShell's, whose filters are not read.
        is_valid = all(len(name) > 2 or name[1] in _RM_LETTERS for name, _ in given.options)
        if is_valid and not given.has("--help", "--version"):
            is_recursive = given.has("-r", "-R", "--recursive")
            return _Sweep(verb="delete", named=given.operands, is_recursive=is_recursive)
    elif program.name == "find":
        found = find_command.parse(program.arguments)
        # By name, it removes only files and empty folders.
        if found.deletes and found.selects_all:
            return _Sweep(verb="delete", named=found.selected)
    elif program.name == "rsync":
        given = options.parse(program.arguments, "-e --rsh")
        deletes = any(name == "--del" or name.startswith("--delete") for name, _ in given.options)
        # Without the slash, the source becomes a subfolder of the target.
        mirrors = len(given.operands) == 2 and given.operands[0].endswith(("/", "/."))
        if deletes and mirrors and not given.has(*_RSYNC_SPARING):
            return _Sweep(verb="delete", named=given.operands[1:])
    elif program.name == "mv":
        given = options.parse(program.arguments, "-t -S --target-directory")
        moved = given.operands if given.has("-t", "--target-directory") else given.operands[:-1]
        return _Sweep(verb="move away", named=moved, system_rule=rules.WIPE_SYSTEM)
    elif program.name in ("chmod", "chown", "chgrp"):
        given = options.parse(program.arguments)
        if given.has("-R", "--recursive"):
            # The first operand is the mode or the owner, unless that looked like an option.
            return _Sweep(
                verb="change the permissions of all files in",
                named=given.operands[len(given.operands) > 1 :],
                system_rule=rules.SYSTEM_PERMISSIONS,
            )
    return None
