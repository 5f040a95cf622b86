"""What hooks may ask of the host that they run in."""

from __future__ import annotations

from tenterhook.base.hints import Final, Literal
from tenterhook.base.jsonio import JsonObject
from tenterhook.core.events import EventKind, Session, Todo, ToolCall, ToolKind
from tenterhook.system.request import PROCESS, Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.core.command_files import Command, CommandFolder

Ability = Literal[
    "ask", "compact", "edit history", "raise effort", "replace prompt", "bridge hooks"
]

# The actions that only some hosts can carry out. Every host takes the others.
ASK: Final = "ask"
COMPACT: Final = "compact"
EDIT_HISTORY: Final = "edit history"
RAISE_EFFORT: Final = "raise effort"
REPLACE_PROMPT: Final = "replace prompt"
BRIDGE_HOOKS: Final = "bridge hooks"  # We run another host's hook entries here.


class Host:
    """A host with no abilities or information. Each adapter overrides what its host offers."""

    name = ""
    event_kinds: tuple[EventKind, ...] = ()  # What it sends.
    model_kinds: tuple[EventKind, ...] = ()  # The events whose answer's text reaches the model.
    user_kinds: tuple[EventKind, ...] = ()  # The same for the user.
    abilities: tuple[Ability, ...] = ()
    context_limit = 10_000  # Characters for the model in one answer.
    mcp_tool_metadata: tuple[tuple[str, object], ...] = ()  # For `_meta` in our tools' listing.
    request = PROCESS

    def __init__(self, request: Request = PROCESS) -> None:
        self.request = request

    def can(self, ability: Ability) -> bool:
        """Tell whether the host has an ability."""
        return ability in self.abilities

    def project_folder(self) -> str:
        """Return the folder in which the host was started, if known."""
        return ""

    def plugin_folder(self) -> str:
        """Return the root of the plugin that this program was started from, if any."""
        return ""

    def command_name(self, name: str) -> str:
        """Return what the user types for one of our slash commands."""
        return f"/{name}"

    def todos(self, session: Session) -> list[Todo] | None:
        """Return the agent's todo list, or None when the host keeps none that can be read."""
        return None

    def tokens_used(self, session: Session) -> int:
        """Return the present size of the main conversation, or zero when it is not known."""
        return 0

    def refused_prompts(self, session: Session) -> list[str]:
        """Return the latest prompts that our hooks saw but a third-party hook blocked."""
        return []

    def answered_typed_prompt(self, session: Session) -> bool:
        """Tell whether the reply answers, with no tool call, a prompt typed during the turn.

        Only a host that may send no event for such a prompt needs to tell.
        """
        return False

    def is_headless(self) -> bool:
        """Tell whether the host is known to exit once the turn is over."""
        return False

    def compaction_point(self, session: Session, project: str) -> int:
        """Return the size at which the host compacts or overflows, or zero when it is not known."""
        return 0

    def knows_agents_files(self) -> bool:
        """Tell whether the host ever loads an AGENTS.md itself."""
        return True

    def loads_instructions(self, path: str, tool: ToolKind | None, project: str) -> bool:
        """Tell whether the host itself loads this AGENTS.md or rule file when `tool` is used."""
        return False

    def root_instructions(self, project: str) -> list[str]:
        """Return the files in the project's root that are written for this host and not blank."""
        return []

    def excludes_instructions(self, path: str, project: str) -> bool:
        """Tell whether the user's settings keep this file of instructions from the model."""
        return False

    def may_read(self, path: str, project: str) -> bool:
        """Tell whether the host's permission rules let the agent read a file without asking."""
        return True

    def output_file(self, session: Session, name: str) -> str:
        """Return where to save a tool's output so that the agent may read it, if anywhere."""
        return ""

    def command_folders(self, project: str) -> list[CommandFolder]:
        """Return the folders that hold slash commands, the one that wins first."""
        return []

    def command_is_off(self, name: str, project: str) -> bool:
        """Tell whether the host's settings switch a slash command off."""
        return False

    def fill_command(self, command: Command, given: str, project: str, session: Session) -> str:
        """Return what the host would send for a slash command with these arguments."""
        return command.template

    def command_template(self, name: str) -> str:
        """Return the text of a slash command that the host has in its config, if any."""
        return ""

    def calls_user(self, project: str) -> bool:
        """Tell whether the host itself sends a notice with each `Attention` event."""
        return False

    def hook_settings(self, project: str) -> list[tuple[str, bool]]:
        """Return the files of hook entries to bridge, and whether each is the project's."""
        return []

    def as_bridged(self, call: ToolCall) -> tuple[str, JsonObject]:
        """Return a tool's name and input as bridged hooks expect them."""
        return call.name, call.arguments

    def mcp_may_read(self, path: str) -> bool:
        """Tell whether our MCP server, when this host has started it, may read a file."""
        return True

    def mcp_token_limit(self) -> int:
        """Return the user's own limit on the tokens of an MCP answer, or zero."""
        return 0
