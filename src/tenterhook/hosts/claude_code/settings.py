"""Reading Claude Code's own settings files."""

from __future__ import annotations

from tenterhook.base import jsonio, system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.base.jsonio import JsonObject


def scope_paths(project: str) -> dict[str, str]:
    """Return the settings file of each scope, the weakest first."""
    return {
        "user": f"{system.claude_folder()}/settings.json",
        "project": f"{project}/.claude/settings.json",
        "local": f"{project}/.claude/settings.local.json",
    }


def layers(project: str) -> list[tuple[str, JsonObject]]:
    """Return the path and content of each settings file that can be read, the weakest first."""
    found = []
    # In the home folder, the user's file is also the project's.
    for path in dict.fromkeys(scope_paths(project).values()):
        if (content := jsonio.read_object(path)) is not None:
            found.append((path, content))
    return found


def is_on(value: str) -> bool:
    """Tell whether the host takes the value of an environment variable for a yes."""
    return value.strip().lower() in ("1", "true", "yes", "on")
