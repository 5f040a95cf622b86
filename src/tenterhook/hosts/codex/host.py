"""What Codex can do and tell. Most methods import their code on first use."""

from __future__ import annotations

from tenterhook.base.jsonio import JsonObject, get_object
from tenterhook.core import actions, events, host
from tenterhook.core.project import find_root
from tenterhook.hosts.claude_code.borrowing import BorrowingHost
from tenterhook.hosts.codex import rollout, settings
from tenterhook.system import files, paths
from tenterhook.system.request import PROCESS, Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.core.command_files import Command, CommandFolder
    from tenterhook.hosts.codex.permissions import Permissions

_DURING_WORK: tuple[events.EventKind, ...] = (
    events.SESSION_START,
    events.PROMPT,
    events.BEFORE_TOOL,
    events.AFTER_TOOL,
    events.EDIT_REJECTED,
    events.STEP,
)
_AGENTS_FILE, _OVERRIDE = "AGENTS.md", "AGENTS.override.md"


class Codex(BorrowingHost):
    """Codex, as hooks see it."""

    name = "codex"
    model_kinds = (*_DURING_WORK, events.SUBAGENT_START)
    user_kinds = (*_DURING_WORK, events.STOP, events.SUBAGENT_STOP)
    event_kinds = (
        *user_kinds,
        events.SUBAGENT_START,
        events.SESSION_END,
        events.INTERRUPT,
        events.BEFORE_COMPACT,
        events.ATTENTION,
        events.NOTICE,
    )
    abilities = (host.BRIDGE_HOOKS,)
    lacks = (host.REPLACE_OUTPUT, host.RESUME, host.NOTIFY, host.REPORT_BACKGROUND)
    escapes_markup = True

    def __init__(self, request: Request = PROCESS, transcript: str = "") -> None:
        """Hooks and MCP servers are started in the session's folder, whatever a call's own is."""
        self.request = request
        self._folder = request.working_folder()
        self._transcript = request.absolute(transcript) if paths.is_possible(transcript) else ""
        self._project = ""
        self._turn: JsonObject | None = None
        self._permissions: Permissions | None = None
        self._copies: set[str] | None = None

    def carries_out(self, action: actions.Action, event: events.Event) -> bool:
        """Beside messages, an answer can only refuse or continue."""
        return type(action) in (actions.Deny, actions.KeepGoing, actions.Ran)

    def project_folder(self) -> str:
        """Return the root above the session's folder. The model chooses a payload's `cwd`."""
        self._project = self._project or find_root(self._folder)
        return self._project

    def is_caller(self) -> bool:
        """No variable names the project, and the working folder says nothing of the caller."""
        return False

    def command_name(self, name: str) -> str:
        """Return what the user types: our commands are skills."""
        return f"${name}"

    def turn(self) -> JsonObject:
        """Return what the transcript says of the latest turn."""
        if self._turn is None:
            self._turn = rollout.last(self._transcript, "task_started")
        return self._turn

    def is_idle(self) -> bool:
        """Tell whether the latest turn is over."""
        edge = rollout.last(self._transcript, "task_started", "task_complete", "turn_aborted")
        return edge.get("type") in ("task_complete", "turn_aborted")

    def reviews_requests(self) -> bool:
        """Tell whether a model answers requests for a permission, in place of the user."""
        reviewer = rollout.last(self._transcript, "turn_context").get("approvals_reviewer")
        return reviewer not in (None, "user")

    def is_headless(self) -> bool:
        """Tell whether this is `codex exec`."""
        if not self.turn():  # A whole loop is one turn, whose start may be too far back.
            return b'"originator":"codex_exec"' in files.read_part(self._transcript, 0, 4096)
        return get_object(self.turn(), "turn_attribution").get("turn_trigger") == "exec"

    def tokens_used(self, session: events.Session) -> int:
        """Return the conversation's size from the end of the transcript."""
        return rollout.tokens_used(self._transcript)

    def compaction_point(self, session: events.Session, project: str) -> int:
        """Return 90% of the model's window, of which Codex reports 95%, or a lower setting."""
        usual = rollout.window(self._transcript) * 90 // 95
        chosen = settings.limit_of("model_auto_compact_token_limit", self._folder, self.request)
        return min(filter(None, (usual, chosen)), default=0)

    def loads_instructions(self, path: str, tool: events.ToolKind | None, project: str) -> bool:
        """Codex loads one file from each folder down to the session's, while it has room."""
        folder, folders = paths.parent(path), settings.up_to_root(self._folder)
        if folder not in folders or path != _instructions_in(folder):
            return False
        room = settings.limit_of("project_doc_max_bytes", self._folder, self.request) or 32 << 10
        above = (files.status(_instructions_in(it)) for it in folders[: folders.index(folder)])
        return sum(status.st_size for status in above if status) < room

    def root_instructions(self, project: str) -> list[str]:
        """Return the one file that the host takes from the root, unless it is blank."""
        path = _instructions_in(project)
        return [path] if files.read_part(path, 0, 1000).strip() else []

    def excludes_instructions(self, path: str, project: str) -> bool:
        """Tell whether an AGENTS.md is overridden, or Claude Code's settings leave out its rule."""
        if paths.name(path) == _AGENTS_FILE and path != _instructions_in(paths.parent(path)):
            return True
        return super().excludes_instructions(path, project)

    def may_read(self, path: str, project: str) -> bool:
        """Tell whether no permission profile keeps a file from the agent."""
        from tenterhook.hosts.codex.permissions import Permissions

        self._permissions = self._permissions or Permissions(self._folder, self.request)
        return self._permissions.allow(path)

    def mcp_may_read(self, path: str) -> bool:
        """Apply the profiles as they are now: an MCP server runs outside the sandbox."""
        self._permissions = None
        return self.may_read(path, self._folder)

    def command_folders(self, project: str) -> list[CommandFolder]:
        """Return the folders that hold skills and commands, the one that wins first."""
        from tenterhook.hosts.codex import commands

        return commands.folders(project, self.request)

    def command_is_off(self, name: str, project: str) -> bool:
        """Tell whether the settings switch a skill off."""
        from tenterhook.hosts.codex import commands

        return commands.is_off(name, project, self.request)

    def fill_command(
        self, command: Command, given: str, project: str, session: events.Session
    ) -> str:
        """Fill a command in as Claude Code does, since Codex has no placeholders of its own."""
        from tenterhook.hosts.claude_code import commands

        return commands.fill(command, given, project, session.id)

    def runs_copy_of(self, command: str, project: str) -> bool:
        """Tell whether Codex has imported a hook command, and the user trusts the copy."""
        from tenterhook.hosts.codex import copies

        if self._copies is None:
            self._copies = copies.running(self._folder, self.request)
        return copies.plain(command) in self._copies

    def as_bridged(self, call: events.ToolCall) -> tuple[str, JsonObject]:
        """Return a tool's name and input as Claude Code would have given them."""
        if call.tool == events.TODO:
            todos = [{"content": todo.text, "status": todo.status} for todo in call.todos]
            return "TodoWrite", {"todos": todos}
        if call.tool == events.TASK:
            return "Agent", {**call.arguments, "prompt": call.arguments.get("message", "")}
        return call.name, call.arguments


def _instructions_in(folder: str) -> str:
    override = f"{folder}/{_OVERRIDE}"
    return override if files.is_file(override) else f"{folder}/{_AGENTS_FILE}"
