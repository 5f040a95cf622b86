"""Reading Claude Code's own settings files."""

from tenterhook.base.jsonio import JsonObject
from tenterhook.system import checkouts, files, json_input, paths
from tenterhook.system.request import Request

MANAGED_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")


def config_folder(request: Request) -> str:
    """Return the folder of the user's settings."""
    chosen = request.expand_home(request.getenv("CLAUDE_CONFIG_DIR"))
    return request.absolute(chosen) or f"{request.home()}/.claude"


def scope_paths(project: str, request: Request) -> dict[str, str]:
    """Return the settings file of each scope in one folder, lowest precedence first."""
    return {
        "user": f"{config_folder(request)}/settings.json",
        "project": f"{project}/.claude/settings.json",
        "local": f"{project}/.claude/settings.local.json",
    }


def hook_files(project: str, request: Request) -> list[tuple[str, bool]]:
    """Return the files that may hold hooks, lowest first, and whether each is the project's."""
    own = scope_paths(project, request)
    main = scope_paths(checkouts.repository_root(project), request)
    return [(path, scope != "user") for scope, path in own.items()] + [(main["local"], True)]


def layers(project: str, request: Request) -> list[tuple[str, JsonObject]]:
    """Return the path and content of each readable settings file, lowest precedence first."""
    own = scope_paths(project, request)
    # In the home folder, the user's file is also the project's.
    listed = list(dict.fromkeys(own.values()))
    # From a subfolder or a worktree, the host also reads the main checkout's local settings.
    shared = scope_paths(checkouts.repository_root(project), request)["local"]
    if shared != own["local"] and paths.resolve(shared) != paths.resolve(own["local"]):
        listed.append(shared)
    return _read_each(listed)


def managed_layers() -> list[tuple[str, JsonObject]]:
    """Return the same for an organisation's settings files, which outrank all others."""
    found: list[str] = []
    for folder in filter(files.is_folder, MANAGED_FOLDERS):
        parts = files.list_folder(f"{folder}/managed-settings.d")
        found.append(f"{folder}/managed-settings.json")
        found += [f"{folder}/managed-settings.d/{name}" for name in parts if name.endswith(".json")]
    return _read_each(found)


def _read_each(listed: list[str]) -> list[tuple[str, JsonObject]]:
    read = [(path, json_input.read_object(path)) for path in listed]
    return [(path, content) for path, content in read if content is not None]


def is_on(value: str) -> bool:
    """Tell whether the host reads an environment variable's value as true."""
    return value.strip().lower() in ("1", "true", "yes", "on")
