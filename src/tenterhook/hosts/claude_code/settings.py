"""Reading Claude Code's own settings files."""

from __future__ import annotations

from tenterhook.base import files, jsonio
from tenterhook.hosts.claude_code.host import config_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.base.jsonio import JsonObject


def scope_paths(project: str) -> dict[str, str]:
    """Return the settings file of each scope, the weakest first."""
    return {
        "user": f"{config_folder()}/settings.json",
        "project": f"{project}/.claude/settings.json",
        "local": f"{project}/.claude/settings.local.json",
    }


def layers(project: str) -> list[tuple[str, JsonObject]]:
    """Return the path and content of each settings file that can be read, the weakest first."""
    found = []
    # In the home folder, the user's file is also the project's.
    for path in dict.fromkeys(scope_paths(project).values()):
        try:
            content = jsonio.loads(files.read_text(path))
        except (OSError, ValueError):
            continue
        if isinstance(content, dict):
            found.append((path, content))
    return found
