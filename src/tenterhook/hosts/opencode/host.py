"""What OpenCode can do and tell, from what its plugin has passed on."""

from tenterhook.base.jsonio import JsonObject, get_integer, get_object, get_objects, get_text
from tenterhook.core import events, host
from tenterhook.core.command_files import Command, CommandFolder
from tenterhook.hosts.claude_code import settings as claude_settings
from tenterhook.hosts.claude_code.borrowing import BorrowingHost
from tenterhook.hosts.opencode import bridging, commands, permissions
from tenterhook.system import files, paths
from tenterhook.system.request import PROCESS, Request

_MAX_OUTPUT = 32_000  # The host asks no model for more tokens than this.
_MAX_RESERVED = 20_000
_NO_CLAUDE_FILE = ("OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT")


def config_folder(request: Request) -> str:
    """Return the folder of the user's OpenCode config."""
    return f"{request.xdg_folder('XDG_CONFIG_HOME', '.config')}/opencode"


def read_todos(fields: JsonObject) -> list[events.Todo]:
    """Return the list under `todos`. The host gives its items no ids."""
    return [
        events.Todo(id="", text=get_text(todo, "content"), status=get_text(todo, "status"))
        for todo in get_objects(fields, "todos")
    ]


class OpenCode(BorrowingHost):
    """OpenCode, as hooks see it."""

    name = "opencode"
    event_kinds = events.KINDS
    model_kinds = (
        events.SESSION_START,
        events.PROMPT,
        events.BEFORE_TOOL,
        events.AFTER_TOOL,
        events.TOOL_FAILED,
        events.EDIT_REJECTED,
        events.STEP,
        events.SUBAGENT_START,
        events.BEFORE_COMPACT,
    )
    # A toast needs only that the host is still there.
    user_kinds = tuple(kind for kind in events.KINDS if kind != events.SESSION_END)
    abilities = (
        host.COMPACT,
        host.EDIT_HISTORY,
        host.RAISE_EFFORT,
        host.REPLACE_PROMPT,
        host.BRIDGE_HOOKS,
    )

    def __init__(
        self,
        request: Request = PROCESS,
        settings: JsonObject | None = None,
        facts: JsonObject | None = None,
    ) -> None:
        """`settings` come from the handshake, and `facts` are about the event's session."""
        self.request = request
        self.settings = settings or {}
        self.facts = facts or {}

    def project_folder(self) -> str:
        """Return the folder in which the host was started."""
        folder = get_text(self.settings, "directory")
        return paths.normalize(folder) if folder[:1] == "/" and paths.is_possible(folder) else ""

    def todos(self, session: events.Session) -> list[events.Todo] | None:
        """Return the session's todo list."""
        return read_todos(self.facts)

    def tokens_used(self, session: events.Session) -> int:
        """Return the size of the newest finished request and its reply."""
        return 0 if session.agent else get_integer(self.facts, "tokens")

    def is_headless(self) -> bool:
        """Tell whether this is `opencode run`."""
        return self.settings.get("headless") is True

    def compaction_point(self, session: events.Session, project: str) -> int:
        """Return the model's limit less the room that the host keeps for a reply."""
        limit = get_object(self.facts, "limit")
        chosen = self.request.getenv("OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX")
        most = (chosen.isdecimal() and int(chosen)) or _MAX_OUTPUT
        output = min(get_integer(limit, "output"), most) or most
        if not session.window or not get_integer(limit, "input"):
            return max(0, session.window - output)
        reserved = get_object(self.settings, "compaction").get("reserved")
        kept = reserved if type(reserved) is int else min(_MAX_RESERVED, output)
        return max(0, get_integer(limit, "input") - kept)

    def loads_instructions(self, path: str, tool: events.ToolKind | None, project: str) -> bool:
        """Tell whether the host itself loads this AGENTS.md or rule file when `tool` is used."""
        started_in = self.project_folder() or project
        if paths.name(path) == "AGENTS.md" and (
            tool == events.READ or paths.is_inside(started_in, paths.parent(path))
        ):
            return files.is_file(path)
        return path in self.root_instructions(project) or permissions.is_listed(
            path, self.settings.get("instructions"), started_in, self.request
        )

    def root_instructions(self, project: str) -> list[str]:
        """Return the one file that the host takes from the root: the first that is there."""
        is_off = any(claude_settings.is_on(self.request.getenv(name)) for name in _NO_CLAUDE_FILE)
        for name in ("AGENTS.md", *(() if is_off else ("CLAUDE.md",)), "CONTEXT.md"):
            if files.is_file(path := f"{project}/{name}"):
                return [path] if files.read_part(path, 0, 1000).strip() else []
        return []

    def may_read(self, path: str, project: str) -> bool:
        """Tell whether the host's permission rules let the agent read a file without asking."""
        return permissions.may_read(
            path, self.project_folder() or project, self.settings, self.facts, self.request
        )

    def output_file(self, session: events.Session, name: str) -> str:
        """Return a file among those that the host saves itself; the prefix makes it expire too."""
        data = self.request.xdg_folder("XDG_DATA_HOME", ".local/share")
        return data and f"{data}/opencode/tool-output/tool_{name}"

    def command_folders(self, project: str) -> list[CommandFolder]:
        """Return the folders that hold slash commands, the one that wins first."""
        return commands.folders(project, config_folder(self.request), self.request)

    def command_template(self, name: str) -> str:
        """Return the text of a slash command that the host has in its config, if any."""
        return get_text(get_object(self.settings, "commands"), name)

    def fill_command(
        self, command: Command, given: str, project: str, session: events.Session
    ) -> str:
        """Return what the host would send for a slash command with these arguments."""
        return commands.fill(command, given, project, session.id)

    def as_bridged(self, call: events.ToolCall) -> tuple[str, JsonObject]:
        """Return a tool's name and input as Claude Code would have given them."""
        return bridging.translate(call)
