"""What Copilot CLI can do and tell. Most methods import their code on first use."""

from __future__ import annotations

from tenterhook.core import events
from tenterhook.core.host import ASK, REPLACE_PROMPT, RESUME, Host
from tenterhook.system import files, paths, streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.core.command_files import Command, CommandFolder

_COMPACTS_AT_PERCENT = 80
_DURING_WORK: tuple[events.EventKind, ...] = (
    events.SESSION_START,
    events.PROMPT,
    events.BEFORE_TOOL,
    events.AFTER_TOOL,
    events.TOOL_FAILED,
    events.EDIT_REJECTED,
    events.STEP,
    events.SUBAGENT_START,
)
_NEVER_SENT = (events.SHELL_SETUP, events.INSTRUCTIONS_LOADED, events.HISTORY)


class Copilot(Host):
    """Copilot CLI, as hooks see it."""

    name = "copilot"
    event_kinds = tuple(kind for kind in events.KINDS if kind not in _NEVER_SENT)
    model_kinds = _DURING_WORK
    user_kinds = (
        *_DURING_WORK,
        events.STOP,
        events.SUBAGENT_STOP,
        events.BEFORE_COMPACT,
        events.ATTENTION,
        events.SESSION_END,
    )
    abilities = (ASK, REPLACE_PROMPT)
    lacks = (RESUME,)
    echoed_kinds = (events.STOP,)
    started_in = ""  # The session's folder. Hooks are run in the project's root.

    def project_folder(self) -> str:
        """Return the project's root, as the host has told its hooks."""
        folder = self.request.getenv("COPILOT_PROJECT_DIR")
        return folder and paths.normalize(self.request.absolute(folder))

    def is_headless(self) -> bool:
        """Tell whether there is no terminal. A `copilot -p` that has one cannot be told apart."""
        return not streams.has_terminal()

    def todos(self, session: events.Session) -> list[events.Todo] | None:
        """Return the list in the session's database, which is the main agent's."""
        from tenterhook.hosts.copilot import todos

        return [] if session.agent else todos.read(_beside_transcript(session, "session.db"))

    def tokens_used(self, session: events.Session) -> int:
        """Return the conversation's size from the end of the transcript."""
        from tenterhook.hosts.copilot import transcript

        return transcript.tokens_used(session.transcript)

    def compaction_point(self, session: events.Session, project: str) -> int:
        """Return the share of the model's limit at which the host begins to compact."""
        from tenterhook.hosts.copilot import transcript

        return transcript.prompt_limit(session.transcript) * _COMPACTS_AT_PERCENT // 100

    def refused_prompts(self, session: events.Session) -> list[str]:
        """Read the blocked prompts from the transcript: a hook that runs after ours may block."""
        from tenterhook.hosts.copilot import prompts, transcript

        return [prompts.as_typed(sent)[0] for sent in transcript.refused(session.transcript)]

    def answered_typed_prompt(self, session: events.Session) -> bool:
        """Read the transcript: the host sends no event for a prompt typed during a turn."""
        from tenterhook.hosts.copilot import transcript

        return any(transcript.typed_during_turn(session.transcript, until="tool.execution_start"))

    def loads_instructions(self, path: str, tool: events.ToolKind | None, project: str) -> bool:
        """Tell whether the host itself loads this AGENTS.md or rule file when `tool` is used."""
        from tenterhook.hosts.copilot import instructions

        return instructions.loads(path, tool, project, self.started_in)

    def root_instructions(self, project: str) -> list[str]:
        """Return the root's files that the host loads at the start."""
        from tenterhook.hosts.copilot import instructions

        return instructions.in_root(project)

    def may_read(self, path: str, project: str) -> bool:
        """Tell whether the sandbox's settings let the agent read a file."""
        from tenterhook.hosts.copilot import permissions

        return not permissions.is_denied(path, project, self.request)

    def mcp_may_read(self, path: str) -> bool:
        """Keep to the folders that need no approval: the host asks none for read-only tools."""
        from tenterhook.hosts.copilot import permissions

        is_open = permissions.is_open(path, self.request)
        return is_open and self.may_read(path, self.request.working_folder())

    def output_file(self, session: events.Session, name: str) -> str:
        """Return a file in the folder that the host gives the agent for its own files."""
        folder = _beside_transcript(session, "files")
        return f"{folder}/{name}" if files.is_folder(folder) else ""

    def command_folders(self, project: str) -> list[CommandFolder]:
        """Return the folders that hold skills and commands, the one that wins first."""
        from tenterhook.hosts.copilot import commands

        return commands.folders(project, self.request)

    def command_is_off(self, name: str, project: str) -> bool:
        """Tell whether the host's settings switch a skill off."""
        from tenterhook.hosts.copilot import commands

        return commands.is_off(name, project, self.request)

    def fill_command(
        self, command: Command, given: str, project: str, session: events.Session
    ) -> str:
        """Return what the host would send for a skill with these arguments."""
        from tenterhook.hosts.copilot import commands

        return commands.fill(command, given)


def _beside_transcript(session: events.Session, name: str) -> str:
    return session.transcript and f"{paths.parent(session.transcript)}/{name}"
