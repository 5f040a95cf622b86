"""Reading Copilot CLI's own settings files, which may have comments."""

from tenterhook.base.jsonio import JsonObject
from tenterhook.hosts.command import settings_input
from tenterhook.hosts.copilot import places
from tenterhook.system.request import Request

CLAUDE_CODE_FILES = (".claude/settings.json", ".claude/settings.local.json")

_OWN_FILES = (".github/copilot/settings.json", ".github/copilot/settings.local.json")


def layers(project: str, request: Request) -> list[tuple[str, JsonObject]]:
    """Return the path and content of the user's files, and then of the project's."""
    listed = [f"{places.home(request)}/{name}" for name in ("config.json", "settings.json")]
    listed += [f"{project}/{name}" for name in (*CLAUDE_CODE_FILES, *_OWN_FILES)]
    return [(path, settings_input.commented_json(path)) for path in listed]
