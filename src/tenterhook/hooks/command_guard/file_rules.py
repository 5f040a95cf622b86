"""The rules on files, for every tool: reading secrets, and writing our settings or the reflog."""

from __future__ import annotations

from tenterhook.base.hints import Iterator
from tenterhook.hooks.command_guard import own_settings, rules, secrets
from tenterhook.session import tool_effects
from tenterhook.system import checkouts, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.core.context import Context
    from tenterhook.core.events import ToolCall
    from tenterhook.shell.programs import Program

_COUNTING = ("-q", "-c", "-l", "--quiet", "--count", "--files-with-matches")


def for_tool(event: ToolCall, context: Context) -> Iterator[rules.Finding]:
    """Yield the findings on the files of a tool other than the shell."""
    for access in tool_effects.accesses(event, context):
        if broken := _broken(access.path, context, writes=access.writes):
            subject = rules.shown(event.name)
            yield rules.Finding(rule=broken[0], subject=subject, effect=broken[1], path=access.path)


def for_shell(programs: list[Program], context: Context) -> Iterator[rules.Finding]:
    """Yield the findings on the files of a line. In an unknown folder, the name alone counts."""
    from tenterhook.shell import expansion, file_uses

    disk = expansion.Disk()
    for program in programs:
        uses = [
            (path, use.writes)
            for use in file_uses.of(program)
            for path in disk.paths_of(use.word, use.folder) or [f"\0/{use.word}"]
        ]
        is_discreet = bool(uses) and _is_discreet(program, uses, context)
        for path, writes in uses:
            if (writes or not is_discreet) and (broken := _broken(path, context, writes=writes)):
                yield rules.broken_by(program, *broken, path)


def _broken(path: str, context: Context, *, writes: bool) -> tuple[rules.Rule, str] | None:
    name = paths.relative(path, context.project).removeprefix("\0/")
    if not writes:
        kind = secrets.kind_of(path, context.project)
        if not kind and paths.link_target(path):
            kind = secrets.kind_of(paths.resolve(path), context.project)
        return (rules.READ_SECRET, f"read {kind} in {rules.shown(name)}") if kind else None
    if own_settings.holds_settings(path, context):
        return rules.CHANGE_GUARD, own_settings.EFFECT
    if paths.is_inside(path, f"{context.project}/.git/logs"):
        return rules.EXPIRE_REFLOG, "destroy the reflog"
    return None


def _is_discreet(program: Program, uses: list[tuple[str, bool]], context: Context) -> bool:
    """Tell whether a program neither shows what it reads nor puts it where it is unguarded."""
    if program.name in ("cp", "mv"):
        # Such as a backup, or a new worktree's copy.
        project = checkouts.repository_root(context.project)
        return all(
            secrets.is_env_file(path)
            and (not writes or paths.is_inside(checkouts.repository_root(path), project))
            for path, writes in uses
        )
    if program.name in ("grep", "egrep", "fgrep", "rg"):
        from tenterhook.shell import options

        given = options.parse(program.arguments, "-e -f -g -t")
        # In ripgrep, `-L` follows links.
        return given.has(*_COUNTING) or (program.name != "rg" and given.has("-L"))
    return program.name in ("wc", "cmp")
