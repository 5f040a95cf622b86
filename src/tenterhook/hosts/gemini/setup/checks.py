"""What in Gemini CLI's own files keeps our hooks from running, or from doing all they can."""

from tenterhook.base.hints import Iterator
from tenterhook.base.jsonio import get_object
from tenterhook.core.config import Config
from tenterhook.hosts.command import settings_input
from tenterhook.hosts.gemini import settings
from tenterhook.hosts.setup.command_hosts.layout import SERVER
from tenterhook.hosts.setup.findings import Finding, broken, warning
from tenterhook.system import paths

HOOK_NAME = "tenterhook"
TRACKER = ("experimental", "taskTracker")


def obstacles(scope: str, config: Config) -> Iterator[Finding]:
    """Yield the settings that switch off our hooks or tools, and a lack of trust in the project."""
    found = settings.Settings(config.root, config.request)
    for path, enabled in list(found.values("hooksConfig", "enabled").items())[:1]:
        if enabled is False:
            fix = "Remove hooksConfig.enabled there."
            yield broken(f"Gemini CLI runs no hooks: {path} turns them off.", fix)
    for path, names in found.values("hooksConfig", "disabled").items():
        if isinstance(names, list) and HOOK_NAME in names:
            fix = f"Run `/hooks enable {HOOK_NAME}` in Gemini CLI."
            yield broken(f"Gemini CLI does not run our hooks: {path} disables them.", fix)
    for cause, fix in _server_refusals(found):
        yield warning(f"Gemini CLI does not offer the Markdown tools: {cause}.", fix)
    if not _is_trusted(found):
        yield warning(
            f"Gemini CLI does not trust {config.root} yet, and runs no hook there until it does.",
            "Start `gemini` there and trust the folder, or run `/permissions trust` in it.",
        )


def limits(scope: str, config: Config) -> Iterator[Finding]:
    """Yield a warning if the user has not chosen whether the task tracker is on."""
    hook = "todo-continuation-enforcer"
    is_unset = settings.Settings(config.root, config.request).get(*TRACKER) is None
    if is_unset and hook not in config.disabled:
        yield warning(
            f"Gemini CLI gives only Gemini 2 models a todo list, so {hook} is idle with others.",
            f"Run `tenterhook install --host gemini --scope {scope} --recommended`, "
            f"which sets {'.'.join(TRACKER)}.",
        )


def _server_refusals(found: settings.Settings) -> Iterator[tuple[str, str]]:
    for path, names in found.values("mcp", "allowed").items():
        if isinstance(names, list) and names and SERVER not in names:
            yield f"mcp.allowed in {path} leaves them out", f'Add "{SERVER}" to that list.'
    for path, names in found.values("mcp", "excluded").items():
        if isinstance(names, list) and SERVER in names:
            yield f"mcp.excluded in {path} lists them", f'Take "{SERVER}" off that list.'
    path = f"{settings.user_folder(found.request)}/mcp-server-enablement.json"
    if get_object(settings_input.commented_json(path), SERVER).get("enabled") is False:
        yield f"{path} disables them", f"Run `gemini mcp enable {SERVER}`."


def _is_trusted(found: settings.Settings) -> bool:
    request = found.request
    if (chosen := request.getenv("GEMINI_CLI_TRUST_WORKSPACE")) in ("true", "false"):
        return chosen == "true"
    switches = found.values("security", "folderTrust", "enabled")
    if found.project_file != f"{settings.user_folder(request)}/settings.json":
        switches.pop(found.project_file, None)  # A project cannot vouch for itself.
    if next(iter(switches.values()), True) is False:
        return True
    file = request.getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
    file = file or f"{settings.user_folder(request)}/trustedFolders.json"
    rules = settings_input.commented_json(file)
    project = paths.resolve(found.project)
    # The longest path that covers the project decides.
    for named in sorted(filter(paths.is_possible, rules), key=len, reverse=True):
        folder = paths.parent(named) if rules[named] == "TRUST_PARENT" else named
        if paths.is_inside(project, paths.resolve(request.absolute(folder))):
            return rules[named] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False
