"""What hooks may ask of the host that they run in."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.core.events import Session, Todo

# Abilities that only some hosts have.
COMPACT = "compact"
EDIT_HISTORY = "edit the outgoing history"
RAISE_EFFORT = "raise the model's effort"
REPLACE_PROMPT = "replace a prompt"
BRIDGE_HOOKS = "leave Claude Code's hooks to a plugin"


class Host:
    """A host that can do and tell nothing. Each adapter overrides what its host offers."""

    name = ""
    abilities: tuple[str, ...] = ()
    context_limit = 10_000  # Characters for the model in one answer.

    def can(self, ability: str) -> bool:
        """Tell whether the host has an ability."""
        return ability in self.abilities

    def reaches_model(self, kind: str) -> bool:
        """Tell whether text in the answer to a kind of event gets to the model."""
        return False

    def reaches_user(self, kind: str) -> bool:
        """Tell whether text in the answer to a kind of event gets to the user."""
        return False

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
        """Return the latest prompts that hooks saw, but another's hook kept from the model."""
        return []

    def is_headless(self) -> bool:
        """Tell whether the host is known to exit once the turn is over."""
        return False

    def compaction_point(self, session: Session, project: str) -> int:
        """Return the size at which the host compacts or overflows, or zero when it is not known."""
        return 0

    def knows_agents_files(self) -> bool:
        """Tell whether the host ever loads an AGENTS.md itself."""
        return True

    def loads_instructions(self, path: str, tool: str, project: str) -> bool:
        """Tell whether the host itself loads this AGENTS.md or rule file when `tool` is used."""
        return False

    def may_read(self, path: str, project: str) -> bool:
        """Tell whether the host's permission rules let the agent read a file without asking."""
        return True

    def output_file(self, session: Session, name: str) -> str:
        """Return where to save a tool's output so that the agent may read it, if anywhere."""
        return ""

    def command_folders(self, project: str) -> list[str]:
        """Return the folders that hold slash commands, the one that wins first."""
        return []

    def command_template(self, name: str) -> str:
        """Return the text of a slash command that the host has in its config, if any."""
        return ""

    def calls_user(self, project: str) -> bool:
        """Tell whether the host itself sends a notice with each `Attention` event."""
        return False
