"""What Gemini CLI can do and tell. Most methods import their code on first use."""

from __future__ import annotations

from tenterhook.core import actions, events, host
from tenterhook.hosts.claude_code.borrowing import BorrowingHost
from tenterhook.hosts.gemini.transcript import Ending
from tenterhook.system import paths, streams
from tenterhook.system.request import PROCESS, Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.base.jsonio import JsonObject
    from tenterhook.core.command_files import Command, CommandFolder
    from tenterhook.hosts.gemini.settings import Settings

_WITH_RESULT: tuple[events.EventKind, ...] = (
    events.AFTER_TOOL,
    events.TOOL_FAILED,
    events.EDIT_REJECTED,
    events.STEP,
)


class Gemini(BorrowingHost):
    """Gemini CLI, as hooks see it. The adapter narrows or widens this for one call."""

    name = "gemini"
    model_kinds: tuple[events.EventKind, ...] = (events.SESSION_START, events.PROMPT, *_WITH_RESULT)
    user_kinds = (
        *model_kinds,
        events.BEFORE_TOOL,
        events.STOP,
        events.API_FAILURE,
        events.INTERRUPT,
        events.ATTENTION,
    )
    event_kinds = (*user_kinds, events.SESSION_END, events.NOTICE)
    abilities: tuple[host.Ability, ...] = (host.BRIDGE_HOOKS, host.CLEAR_CONTEXT)
    # Only a denial replaces a result, and that makes it an error.
    lacks = (host.REPLACE_OUTPUT, host.REPORT_BACKGROUND)
    echoed_kinds = (events.STOP, events.API_FAILURE)
    holds_notes = True
    escapes_markup = True
    compact_command = "/compress"

    def __init__(self, request: Request = PROCESS, transcript_path: str = "") -> None:
        self.request = request
        self.transcript_path = transcript_path if paths.is_possible(transcript_path) else ""
        self.headless = False
        self._ending: Ending | None = None
        self._settings: dict[str, Settings] = {}

    def ending(self) -> Ending:
        """Return the end of the session's transcript."""
        self._ending = self._ending or Ending(self.transcript_path)
        return self._ending

    def settings(self, project: str = "") -> Settings:
        """Return the settings that apply where the host was started."""
        from tenterhook.hosts.gemini.settings import Settings

        folder = self.project_folder() or project or self.request.working_folder()
        if folder not in self._settings:
            self._settings[folder] = Settings(folder, self.request)
        return self._settings[folder]

    def carries_out(self, action: actions.Action, event: events.Event) -> bool:
        """Tell whether an action has an effect. No turn is continued after Esc."""
        if isinstance(action, actions.KeepGoing):
            return not self.ending().is_cancelled_now()
        if isinstance(action, actions.Notify):
            return streams.has_terminal()
        if isinstance(action, actions.Deny) and event.kind in _WITH_RESULT:
            return bool(self.model_kinds)
        return not isinstance(action, (actions.SetVariables, actions.ReplaceOutput))

    def project_folder(self) -> str:
        """Return the folder in which the host was started."""
        folder = self.request.getenv("GEMINI_PROJECT_DIR")
        return folder and paths.normalize(self.request.absolute(folder))

    def is_headless(self) -> bool:
        """Tell whether this is a run with one prompt."""
        return self.headless

    def todos(self, session: events.Session) -> list[events.Todo] | None:
        """Return the task tracker's list, if it is in use."""
        from tenterhook.hosts.gemini import tracker

        return tracker.read(session)

    def tokens_used(self, session: events.Session) -> int:
        """Return the size of the last request and its reply."""
        return self.ending().tokens

    def compaction_point(self, session: events.Session, project: str) -> int:
        """Return the share of the model's window at which the host compresses."""
        share = self.settings(project).get("model", "compressionThreshold")
        is_set = isinstance(share, (int, float)) and 0 < share <= 1
        return int(self.ending().window * (share if is_set else 0.5))

    def knows_agents_files(self) -> bool:
        """Tell whether `context.fileName` lists AGENTS.md."""
        return "AGENTS.md" in self.settings().instruction_names()

    def loads_instructions(self, path: str, tool: events.ToolKind | None, project: str) -> bool:
        """Tell whether the host loads a file: at the start, or when a tool touches its folder."""
        return paths.name(path) in self.settings(project).instruction_names()

    def root_instructions(self, project: str) -> list[str]:
        """Return the root's GEMINI.md, and the files that `context.fileName` adds."""
        from tenterhook.session.instruction_files import read_start

        named = [f"{project}/{name}" for name in self.settings(project).instruction_names()]
        return [path for path in named if read_start(path).strip()]

    def may_read(self, path: str, project: str) -> bool:
        """Tell whether no ignore file and no policy keeps a file from `read_file`."""
        from tenterhook.hosts.gemini import permissions

        return permissions.may_read(path, self.settings(project))

    def mcp_may_read(self, path: str) -> bool:
        """Tell the same, of a file that must also lie in the workspace."""
        from tenterhook.hosts.gemini import permissions

        settings = self.settings()
        return permissions.is_in_workspace(path, settings) and permissions.may_read(path, settings)

    def command_folders(self, project: str) -> list[CommandFolder]:
        """Return the folders of skills, and Claude Code's of commands."""
        from tenterhook.hosts.gemini import commands

        return commands.folders(project, self.request)

    def command_template(self, name: str) -> str:
        """Return the prompt of one of the host's own commands, if there is one."""
        from tenterhook.hosts.gemini import commands

        return commands.template(name, self.settings())

    def command_is_off(self, name: str, project: str) -> bool:
        """Tell whether the host's settings switch a skill off."""
        return name in self.settings(project).texts("skills", "disabled")

    def fill_command(
        self, command: Command, given: str, project: str, session: events.Session
    ) -> str:
        """Return what the host would send for a slash command with these arguments."""
        from tenterhook.hosts.gemini import commands

        return commands.fill(command, given, project, session.id)

    def calls_user(self, project: str) -> bool:
        """Tell whether the host's own notifications are on."""
        return self.settings(project).get("general", "enableNotifications") is True

    def runs_copy_of(self, command: str, project: str) -> bool:
        """Tell whether `gemini hooks migrate` has copied a command."""
        from tenterhook.hosts.gemini import bridging

        return bridging.was_migrated(command, self.settings(project))

    def as_bridged(self, call: events.ToolCall) -> tuple[str, JsonObject]:
        """Return a tool's name and input as Claude Code would have given them."""
        from tenterhook.hosts.gemini import bridging

        return bridging.translate(call)
