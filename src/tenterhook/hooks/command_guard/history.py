"""Git commands that destroy commits: on a remote, in stashes, or behind the reflog."""

from tenterhook.base.hints import Iterator
from tenterhook.hooks.command_guard import rules
from tenterhook.shell import options
from tenterhook.shell.programs import Program, git_subcommand

_AT_ONCE = ("now", "all", "0")


def find(programs: list[Program]) -> Iterator[rules.Finding]:
    """Yield a finding for each such command."""
    for program in programs:
        action, *arguments = git_subcommand(program) or [""]
        given = options.parse(arguments, "-o --push-option --expire --expire-unreachable")
        if given.has("-n", "--dry-run", "-h", "--help"):
            continue
        verb = "".join(given.operands[:1])
        if action == "push" and _is_forced(given):
            yield rules.broken_by(
                program, rules.FORCE_PUSH, "overwrite the remote's commits unseen"
            )
        elif (action == "stash" and verb in ("drop", "clear")) or (
            action == "update-ref" and verb == "refs/stash" and given.has("-d")
        ):
            yield rules.broken_by(program, rules.DROP_STASH, "destroy stashed work")
        elif _expires(action, verb, given):
            yield rules.broken_by(
                program, rules.EXPIRE_REFLOG, "destroy the way back to lost commits"
            )


def _is_forced(given: options.Arguments) -> bool:
    """Each of these overrides a lease that is given with it."""
    return given.has("-f", "--force", "--mirror") or any(
        word.startswith("+") for word in given.operands
    )


def _expires(action: str, verb: str, given: options.Arguments) -> bool:
    times = given.values("--expire", "--expire-unreachable", "--prune")
    is_at_once = any(time in _AT_ONCE for time in times)
    if action == "reflog":
        return verb in ("delete", "drop") or (verb == "expire" and is_at_once)
    return (action == "gc" and is_at_once) or (action == "prune" and (is_at_once or not times))
