"""What such a host declares: where its files are, and how our entries are written in them."""

from pathlib import PurePath

from tenterhook.base.hints import Iterable
from tenterhook.base.jsonio import JsonObject
from tenterhook.base.record import Record
from tenterhook.core.config import Config
from tenterhook.core.registry import SlashCommand
from tenterhook.hosts.setup.findings import Finding
from tenterhook.hosts.setup.host_versions import HostProgram
from tenterhook.hosts.setup.json_file import JsonFile
from tenterhook.hosts.setup.settings_file import SettingsFile

SERVER = "mdsel"


class Places(Record):
    """The files of one scope. One file may serve several ends."""

    hooks: PurePath
    settings: PurePath  # Holds the MCP servers, and what `--recommended` sets.
    commands: PurePath  # A folder.


class Setting(Record):
    """What `--recommended` sets, unless the user has chosen a value."""

    keys: tuple[str, ...]
    value: object


class Layout:
    """A host's files. A `scope` is `user` or `project`: a local one is a project's, outside git."""

    name: str
    program: HostProgram
    project_places: tuple[str, ...]  # The files and folders of a project that we may change.
    events: tuple[str, ...]  # The host's names for those that we want. The first starts a session.
    command_files: tuple[str, ...]  # Those of one command, with `{}` for its name.
    servers_key = "mcpServers"
    keeps_positions = False  # The host knows a hook entry by its position.
    # If the file of hooks is ours alone, what it holds beside them.
    own_file_header: tuple[tuple[str, object], ...] = ()

    def places(self, scope: str, config: Config) -> Places:
        """Return the files of a scope."""
        raise NotImplementedError

    def read(self, path: PurePath) -> SettingsFile:
        """Read one of those files, or raise CommandError."""
        return JsonFile(path)

    def handler(self, event: str, command: str) -> JsonObject:
        """Return the hook entry that runs a shell command at an event."""
        raise NotImplementedError

    def server(self, argv: list[str]) -> JsonObject:
        """Return the entry of an MCP server on stdio."""
        return {"command": argv[0], "args": argv[1:]}

    def command_texts(self, command: SlashCommand) -> tuple[str, ...]:
        """Return the text of each of the `command_files`, with `slash_commands.MARK` in it."""
        raise NotImplementedError

    def recommended(self, config: Config) -> list[Setting]:
        """Return the settings that hooks and the Markdown tools are better off with."""
        return []

    def obstacles(self, scope: str, config: Config) -> Iterable[Finding]:
        """Return what keeps the hooks of a scope from running, such as a lack of trust."""
        return ()

    def limits(self, scope: str, config: Config) -> Iterable[Finding]:
        """Return a warning for each hook that `--recommended` would let do more.

        Here `scope` may be `local`: it is the one to name in the advice.
        """
        return ()

    def other_hooks(self, config: Config) -> Iterable[Finding]:
        """Return warnings about what is not this host's own registration."""
        return ()
