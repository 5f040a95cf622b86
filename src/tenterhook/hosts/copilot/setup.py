"""Copilot CLI's part in `install`, `uninstall` and `doctor`."""

from pathlib import PurePath

from tenterhook.base import jsonio
from tenterhook.base.hints import Iterator
from tenterhook.base.jsonio import JsonObject
from tenterhook.core.config import Config
from tenterhook.core.registry import SlashCommand
from tenterhook.hosts.claude_code.setup import entries as claude_code_entries
from tenterhook.hosts.command import settings_input
from tenterhook.hosts.copilot import payload, places, settings
from tenterhook.hosts.setup.command_hosts import checks, installer_for
from tenterhook.hosts.setup.command_hosts.layout import SERVER, Layout, Places
from tenterhook.hosts.setup.findings import Finding, broken, warning
from tenterhook.hosts.setup.host_versions import HostProgram
from tenterhook.hosts.setup.settings_file import find
from tenterhook.hosts.setup.slash_commands import MARK
from tenterhook.system import files, paths

_HOOKS = "hooks/tenterhook.json"
_SECONDS = 10
# On top of that, for the user's own commands: 900 s for an event's or a loop's, 60 for a notice's.
_SLOW_EVENTS = {
    "SessionStart": 900,
    "UserPromptSubmit": 960,
    "PreToolUse": 900,
    "PostToolUse": 900,
    "PostToolUseFailure": 900,
    "Stop": 1860,
    "Notification": 60,
    "SessionEnd": 60,
}


class _Layout(Layout):
    name = "copilot"
    program = HostProgram(
        title="Copilot CLI",
        command="copilot",
        usual_folders=(".local/bin",),
        oldest=(1, 0, 102),  # In 1.0.97 a subagent's events do not say whose they are.
        offline={"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"},
    )
    project_places = (".github/hooks", ".github/mcp.json", ".github/skills")
    events = tuple(payload.KINDS)
    command_files = ("{}/SKILL.md",)
    own_file_header = (("version", 1),)

    def places(self, scope: str, config: Config) -> Places:
        # A project's `.mcp.json` is left to Claude Code's registration.
        is_users = scope == "user"
        folder = PurePath(places.home(config.request) if is_users else f"{config.root}/.github")
        servers = folder / ("mcp-config.json" if is_users else "mcp.json")
        return Places(hooks=folder / _HOOKS, settings=servers, commands=folder / "skills")

    def handler(self, event: str, command: str) -> JsonObject:
        seconds = _SECONDS + _SLOW_EVENTS.get(event, 0)
        return {"type": "command", "command": command, "timeout": seconds}

    def server(self, argv: list[str]) -> JsonObject:
        return {"type": "stdio", **super().server(argv), "tools": ["*"]}

    def command_texts(self, command: SlashCommand) -> tuple[str, ...]:
        given = {
            "name": command.name,
            "description": command.description,
            "argument-hint": command.hint,
        }
        lines = [f"{key}: {jsonio.dumps(value).decode()}" for key, value in given.items() if value]
        lines = ["---", MARK, *lines, "disable-model-invocation: true", "---", command.template]
        return ("\n".join([*lines, ""]),)

    def obstacles(self, scope: str, config: Config) -> Iterator[Finding]:
        yield from _switched_off(str(self.places(scope, config).hooks), config)
        if scope == "user":
            return
        if not _is_trusted(config):
            what = f"Copilot CLI runs no hooks of {config.root} until you trust that folder."
            yield warning(what, "Start `copilot` there, and have it remember the folder.")
        shared = f"{config.root}/.mcp.json"
        if (
            files.exists(shared)
            and find(settings_input.commented_json(shared), self.servers_key, SERVER) is None
        ):
            what = f"Copilot CLI reads {shared} in place of .github/mcp.json, so it lacks the "
            fix = f"Copy the server {SERVER} into that file, or use the user scope."
            yield warning(f"{what}Markdown tools.", fix)


def _switched_off(own_file: str, config: Config) -> Iterator[Finding]:
    """The user's settings have no say in this. Of a trusted project's, the last to speak wins."""
    shared = settings.project_files(config.root) if _is_trusted(config) else []
    values = {
        path: settings_input.commented_json(path).get("disableAllHooks")
        for path in (*shared, own_file)
    }
    deciding = [path for path in shared if values[path] is not None][-1:]
    for path in (*deciding, own_file):
        if values[path] is True:
            yield broken(f"Copilot CLI runs no hooks: {path} has disableAllHooks.", "Remove it.")


def _is_trusted(config: Config) -> bool:
    own = settings_input.commented_json(f"{places.home(config.request)}/config.json")
    folders = [folder for folder in jsonio.get_texts(own, "trustedFolders") if folder[:1] == "/"]
    root = paths.resolve(config.root)
    return any(paths.is_inside(root, paths.resolve(folder)) for folder in folders)


def _check(config: Config) -> list[Finding]:
    """With no registration of its own, the host may still run a project's Claude Code entries."""
    if found := list(checks.check(_LAYOUT, config)):
        return found
    is_used = files.is_folder(places.home(config.request)) or _LAYOUT.program.locate(config)
    # It does not read the user's own file, which is a project's only in the home folder.
    if not is_used or paths.resolve(config.root) == paths.resolve(config.request.home()):
        return []
    for path in (f"{config.root}/{name}" for name in settings.CLAUDE_CODE_FILES):
        if claude_code_entries.is_registered(settings_input.commented_json(path)):
            what = (
                f"Copilot CLI is served only by Claude Code's entries in {path}. Their time "
                "limits are short, and some events are missing."
            )
            return [warning(what, "Run `tenterhook install --host copilot`.")]
    return []


_LAYOUT = _Layout()
INSTALLER = installer_for(_LAYOUT)
INSTALLER.check = _check
