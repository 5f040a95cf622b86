"""The files of instructions that Copilot CLI gives the model itself."""

from tenterhook.core import events
from tenterhook.system import files, paths

_AT_START = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md")
_START_BYTES = 4096


def loads(name: str, tool: events.ToolKind | None) -> bool:
    """Tell whether the host loads a project's file at the start, or when `tool` is used."""
    if name in _AT_START or (name.startswith(".claude/rules/") and name.endswith(".md")):
        return True
    if name.startswith(".github/instructions/"):
        # With no tool, the question is about a rule that always applies.
        return tool in (None, events.READ)
    return tool == events.READ and paths.name(name).lower() == "agents.md"


def in_root(project: str) -> list[str]:
    """Return those of the start that are there and not blank."""
    listed = (f"{project}/{name}" for name in _AT_START)
    return [path for path in listed if files.read_part(path, 0, _START_BYTES).strip()]
