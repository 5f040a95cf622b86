"""Codex's files, and how our entries are written in them."""

from pathlib import PurePath

from tenterhook.base import jsonio
from tenterhook.base.hints import Iterable
from tenterhook.base.jsonio import JsonObject
from tenterhook.core.config import Config
from tenterhook.core.registry import SlashCommand
from tenterhook.hosts.codex import payload, settings
from tenterhook.hosts.codex.host import Codex
from tenterhook.hosts.codex.setup import obstacles, recommended
from tenterhook.hosts.setup.command_hosts.layout import Layout, Places, Setting
from tenterhook.hosts.setup.findings import Finding
from tenterhook.hosts.setup.host_versions import HostProgram
from tenterhook.hosts.setup.json_file import JsonFile
from tenterhook.hosts.setup.settings_file import SettingsFile
from tenterhook.hosts.setup.slash_commands import MARK

# A change of any of these would void the user's trust, so they leave room for slower hooks.
_SECONDS = {"Interrupt": 3, "SessionEnd": 3}  # The most that Codex allows there.
_USUAL_SECONDS = 3600


class CodexLayout(Layout):
    """Skills go in Codex's own folder, as other hosts read `.agents/skills` too."""

    name = Codex.name
    program = HostProgram(
        title="Codex", command="codex", usual_folders=(".local/bin",), oldest=(0, 170, 0)
    )
    project_places = (".codex/hooks.json", ".codex/config.toml", ".codex/skills")
    events = tuple(payload.KINDS)
    command_files = ("{}/SKILL.md", "{}/agents/openai.yaml")
    servers_key = "mcp_servers"
    keeps_positions = True

    def places(self, scope: str, config: Config) -> Places:
        """Return the files of a scope."""
        own = settings.home_folder(config.request) if scope == "user" else f"{config.root}/.codex"
        folder = PurePath(own)
        return Places(
            hooks=folder / "hooks.json", settings=folder / "config.toml", commands=folder / "skills"
        )

    def read(self, path: PurePath) -> SettingsFile:
        """Read one of those files, or raise CommandError."""
        if path.suffix != ".toml":
            return JsonFile(path)
        from tenterhook.hosts.setup.toml_file import TomlFile

        return TomlFile(path)

    def handler(self, event: str, command: str) -> JsonObject:
        """Return an entry. Our budget limits the context, so Codex need not cut out its middle."""
        seconds = _SECONDS.get(event, _USUAL_SECONDS)
        limit = {"additionalContextLimit": 0} if payload.KINDS[event] in Codex.model_kinds else {}
        return {"type": "command", "command": command, "timeout": seconds, **limit}

    def server(self, argv: list[str]) -> JsonObject:
        """Return the server's entry. It needs the variable to find the permission profiles."""
        return super().server(argv) | {"env_vars": ["CODEX_HOME"]}

    def command_texts(self, command: SlashCommand) -> tuple[str, ...]:
        """Return a skill, and the policy that hides it from the model."""
        about = f"{command.description}: {command.hint}" if command.hint else command.description
        head = f"{MARK}\nname: {command.name}\ndescription: {jsonio.dumps(about).decode()}"
        body = command.template.replace(
            "$ARGUMENTS", "what follows this skill's name in my message."
        )
        return (
            f"---\n{head}\n---\n{body}\n",
            f"{MARK}\npolicy:\n  allow_implicit_invocation: false\n",
        )

    def recommended(self, config: Config) -> list[Setting]:
        """Return the settings that hooks and the Markdown tools are better off with."""
        return recommended.wanted(config)

    def obstacles(self, scope: str, config: Config) -> Iterable[Finding]:
        """Return what keeps the hooks of a scope from running."""
        return obstacles.find(self, scope, config)

    def limits(self, scope: str, config: Config) -> Iterable[Finding]:
        """Return a warning for each hook that `--recommended` would let do more."""
        return recommended.missing(scope, config)
