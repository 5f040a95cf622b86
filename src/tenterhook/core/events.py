"""What happens in an agent's session, in terms that are the same for every host."""

from __future__ import annotations

from tenterhook.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.base.jsonio import JsonObject

# Kinds of event. A hook's module answers one with a function named `on_` plus the kind.
SESSION_START = "session_start"
SESSION_END = "session_end"
SHELL_SETUP = "shell_setup"  # The host takes variables for the agent's shell commands.
PROMPT = "prompt"
BEFORE_TOOL = "before_tool"
AFTER_TOOL = "after_tool"
TOOL_FAILED = "tool_failed"  # It ran and failed, so its output cannot be replaced.
EDIT_REJECTED = "edit_rejected"
STEP = "step"  # The model has answered and its tool calls are done.
STOP = "stop"
SUBAGENT_START = "subagent_start"
SUBAGENT_STOP = "subagent_stop"
INTERRUPT = "interrupt"
API_FAILURE = "api_failure"  # The host has given up retrying.
BEFORE_COMPACT = "before_compact"
ATTENTION = "attention"
INSTRUCTIONS_LOADED = "instructions_loaded"
HISTORY = "history"  # The conversation is about to be sent to the model.

# Kinds of tool.
READ = "read"
WRITE = "write"
EDIT = "edit"  # Patches too.
SHELL = "shell"
SEARCH = "search"
WEB = "web"
TASK = "task"  # Runs a subagent.
TODO = "todo"  # Writes the whole todo list.
MCP = "mcp"
OTHER = "other"


class Session(Record):
    """Where an event happened. What the host did not say is empty or zero."""

    cwd: str
    id: str = ""
    agent: str = ""  # Set inside a subagent, whose `id` is its parent's.
    model: str = ""
    window: int = 0  # The model's context size in tokens.
    planning: bool = False
    transcript: str = ""
    turn: str = ""  # The same from a prompt to the end of the work that follows it.


class Event(Record):
    """An event with nothing to say beyond its kind, and the base of the others."""

    kind: str
    session: Session
    scheduled: tuple[str, ...] = ()  # Prompts that the host will send later, as if typed.


class SessionStart(Event):
    """A session has begun, or goes on after a compaction."""

    source: str = "startup"  # Or resume, clear, compact.


class SessionEnd(Event):
    """A session is over."""

    cleared: bool = False  # The user goes on in a fresh one.


class Prompt(Event):
    """A turn begins. Only a `Prompt` that is `from_user` may start, grant or stop anything."""

    text: str
    from_user: bool = True
    origin_known: bool = False  # The host has said who sent it.
    command: str = ""  # The slash command that leads the text, less our plugin's prefix.
    arguments: str = ""
    expanded: bool = False  # The host puts that command's text in its place.


class Replacement(Record):
    """One passage of a file and what it becomes."""

    old: str
    new: str
    everywhere: bool = False


class FileChange(Record):
    """What a tool does to one file. `hooks.shared.changes` works out the text before and after."""

    path: str
    content: str | None = None  # The whole new text, where the host gives it.
    replacements: tuple[Replacement, ...] = ()
    original: str | None = None  # The whole earlier text; empty for a new file.
    hunks: tuple[tuple[int, list[str]], ...] = ()  # A diff: first new line, and lines with signs.


class Todo(Record):
    """An item of the agent's own list."""

    id: str
    text: str
    status: str
    blocked: bool = False


class ToolCall(Event):
    """A tool is about to run, has run, or has failed."""

    tool: str
    name: str  # The host's own name for the tool.
    arguments: JsonObject  # As the host gave them.
    call_id: str = ""
    path: str = ""  # Absolute; the first file where there are several.
    command: str = ""
    changes: tuple[FileChange, ...] = ()
    output: str = ""  # Or the error.
    saved_output: str = ""  # The file in which the host has put the whole output.
    background: bool = False  # The output is only a receipt.
    todos: tuple[Todo, ...] = ()
    failed: bool = False  # A command ended in an error, but its output can still be replaced.
    server: str = ""  # The MCP server whose tool it is, where `name` does not set that apart.

    def touched(self) -> list[str]:
        """Return the files of a read, write or edit."""
        named = dict.fromkeys([self.path, *(change.path for change in self.changes)])
        return [path for path in named if path and "\0" not in path]


class BackgroundTask(Record):
    """Work that is still running."""

    id: str
    is_subagent: bool  # Or a workflow of them.
    description: str = ""
    command: str = ""


class Stop(Event):
    """An agent or a subagent has finished its turn."""

    reply: str = ""
    continued: bool = False  # A hook has already kept this turn going.
    running: tuple[BackgroundTask, ...] = ()


class ApiFailure(Event):
    """A request to the model has failed for good."""

    message: str
    label: str = ""  # The host's own word for the failure.
    status: int = 0
    retry_after: float = 0


class BeforeCompact(Event):
    """The conversation is about to be summarised."""

    manual: bool = False  # The user asked for it.


class Attention(Event):
    """The host is waiting for the user."""

    reason: str  # One of permission, question, idle.


class InstructionsLoaded(Event):
    """The host has itself given the model a file of instructions."""

    path: str
