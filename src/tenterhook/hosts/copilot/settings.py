"""Reading Copilot CLI's own settings files, which may have comments."""

from tenterhook.base.jsonio import JsonObject
from tenterhook.hosts.command import settings_input
from tenterhook.hosts.copilot import places
from tenterhook.system.request import Request

CLAUDE_CODE_FILES = (".claude/settings.json", ".claude/settings.local.json")

_OWN_FILES = (".github/copilot/settings.json", ".github/copilot/settings.local.json")


def project_files(project: str) -> list[str]:
    """Return a project's files, the one that wins last."""
    return [f"{project}/{name}" for name in (*CLAUDE_CODE_FILES, *_OWN_FILES)]


def layers(project: str, request: Request) -> list[JsonObject]:
    """Return the content of the user's files, and then of the project's."""
    listed = [f"{places.home(request)}/{name}" for name in ("config.json", "settings.json")]
    return [settings_input.commented_json(path) for path in listed + project_files(project)]
