"""The commands and files through which the agent could loosen the guards."""

from __future__ import annotations

from tenterhook.base.hints import Iterator
from tenterhook.core import config, project
from tenterhook.core.context import Context
from tenterhook.hooks.command_guard import rules
from tenterhook.system import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.shell.programs import Program

EFFECT = "change tenterhook's settings, which decide what is guarded"
_LAUNCHERS = ("python", "uv", "uvx", "pipx")
_CHANGING = ("trust", "set", "unset", "disable")


def find(programs: list[Program]) -> Iterator[rules.Finding]:
    """Yield a finding for each command of ours that changes settings without asking."""
    for program in programs:
        spoken = [program.name, *program.arguments]
        if program.name.rstrip("0123456789.") in _LAUNCHERS and "tenterhook" in spoken[:4]:
            spoken = spoken[spoken.index("tenterhook") :]
        if spoken[0] != "tenterhook" or "--help" in spoken or "-h" in spoken:
            continue
        command, action, *_ = [*(word for word in spoken[1:] if word[:1] != "-"), "", ""]
        if (
            (command == "config" and action in _CHANGING)
            or (command == "init" and ("--yes" in spoken or "-y" in spoken))
            or (command == "uninstall" and "--dry-run" not in spoken)
        ):
            yield rules.broken_by(program, rules.CHANGE_GUARD, EFFECT)


def holds_settings(path: str, context: Context) -> bool:
    """Tell whether a path is the user's config, its folder, or the project's config."""
    return paths.resolve(path) in context.cached(_settings)


def _settings(context: Context) -> list[str]:
    own = [f"{context.config.top}/{project.CONFIG_NAME}"]
    if user := config.user_config_path(context.request):
        own += [user, paths.parent(user)]
    return [paths.resolve(path) for path in own]
