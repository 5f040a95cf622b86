"""Where Gemini CLI's files are, and what we write in them."""

import json
from pathlib import PurePath

from tenterhook.base.hints import Iterable
from tenterhook.base.jsonio import JsonObject
from tenterhook.core.config import Config
from tenterhook.core.registry import SlashCommand
from tenterhook.hosts.gemini import commands, prompts, settings
from tenterhook.hosts.gemini.setup import checks
from tenterhook.hosts.setup import slash_commands
from tenterhook.hosts.setup.command_hosts import entries
from tenterhook.hosts.setup.command_hosts.layout import SERVER, Layout, Places, Setting
from tenterhook.hosts.setup.findings import Finding
from tenterhook.hosts.setup.host_versions import HostProgram
from tenterhook.hosts.setup.json_file import CommentedJsonFile
from tenterhook.system.request import Request

# The user's commands and bridged hooks may take this long. A prompt or a result can bring a start
# with it. PreCompress is left out: it comes before every request, whatever then happens.
SECONDS = {
    "SessionStart": 1510,
    "BeforeAgent": 4510,
    "BeforeTool": 1510,
    "AfterTool": 3010,
    "AfterAgent": 2470,
    "Notification": 70,
    "SessionEnd": 10,
}


class GeminiLayout(Layout):
    """One settings file and one folder of commands in each scope."""

    name = "gemini"
    program = HostProgram(
        title="Gemini CLI",
        command="gemini",
        usual_folders=(".local/bin", ".npm-global/bin"),
        oldest=(0, 72, 0),
    )
    project_places = (".gemini",)
    events = tuple(SECONDS)
    command_files = ("{}.toml",)

    def places(self, scope: str, config: Config) -> Places:
        """Return the files of a scope."""
        users = settings.user_folder(config.request)
        folder = PurePath(users) if scope == "user" else PurePath(config.root, ".gemini")
        file = folder / "settings.json"
        return Places(hooks=file, settings=file, commands=folder / "commands")

    def read(self, path: PurePath) -> CommentedJsonFile:
        """Read a settings file, or raise CommandError."""
        return CommentedJsonFile(path)

    def handler(self, event: str, command: str) -> JsonObject:
        """Return a hook entry. Without a name, the host would show the whole command."""
        entry = {"name": checks.HOOK_NAME, "type": "command", "command": command}
        return {**entry, "timeout": SECONDS[event] * 1000}

    def server(self, argv: list[str]) -> JsonObject:
        """Return the server's entry. The host would take a `$` in a path for a variable's."""
        if "$" in argv[0]:
            argv = entries.server_argv(self, "project", Request(environment={}))
        return super().server(argv)

    def command_texts(self, command: SlashCommand) -> tuple[str, ...]:
        """Return a command's file. All that follows the prompt's first line is the user's text."""
        sentence = command.template.replace("$ARGUMENTS", "").strip()
        fields = {
            "description": command.description + (command.hint and f": {command.hint}"),
            "prompt": f"{prompts.MARKER}{command.name}] {sentence}\n{commands.ARGUMENTS}",
        }
        lines = [f"{key} = {json.dumps(value)}" for key, value in fields.items()]
        return ("\n".join([slash_commands.MARK, *lines, ""]),)

    def recommended(self, config: Config) -> list[Setting]:
        """Allow the Markdown tools, and give every model a todo list."""
        return [
            Setting(keys=(self.servers_key, SERVER, "trust"), value=True),
            Setting(keys=checks.TRACKER, value=True),
        ]

    def obstacles(self, scope: str, config: Config) -> Iterable[Finding]:
        """Return what keeps our hooks from running."""
        return checks.obstacles(scope, config)

    def limits(self, scope: str, config: Config) -> Iterable[Finding]:
        """Return a warning if todo nudges have no list to go by."""
        return checks.limits(scope, config)
