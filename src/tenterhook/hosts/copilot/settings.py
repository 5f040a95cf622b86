"""Reading Copilot CLI's own settings files, which may have comments."""

from tenterhook.base import jsonc
from tenterhook.base.jsonio import JsonObject
from tenterhook.hosts.copilot import places
from tenterhook.system import files
from tenterhook.system.request import Request

CLAUDE_CODE_FILES = (".claude/settings.json", ".claude/settings.local.json")

_OWN_FILES = (".github/copilot/settings.json", ".github/copilot/settings.local.json")
_SIZE_LIMIT = 1 << 20


def layers(project: str, request: Request) -> list[tuple[str, JsonObject]]:
    """Return the path and content of the user's files, and then of the project's."""
    listed = [f"{places.home(request)}/{name}" for name in ("config.json", "settings.json")]
    listed += [f"{project}/{name}" for name in (*CLAUDE_CODE_FILES, *_OWN_FILES)]
    return [(path, read(path)) for path in listed]


def read(path: str) -> JsonObject:
    """Return the object in a file, or an empty one."""
    try:
        content = jsonc.loads_commented(files.read_text(path, _SIZE_LIMIT))
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}
