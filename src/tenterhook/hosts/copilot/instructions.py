"""The files of instructions that Copilot CLI gives the model itself."""

from tenterhook.core import events
from tenterhook.system import files, paths

_AT_START = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md")
_RULE_FOLDERS = ("/.claude/rules/", "/.github/instructions/")
_EVERY_FILE = ("", "*", "**", "**/*")
_START_BYTES = 4096


def loads(path: str, tool: events.ToolKind | None, project: str, started_in: str) -> bool:
    """Tell whether the host loads a project's file at the start, or when `tool` is used."""
    for folder in _RULE_FOLDERS:
        owner, _, name = path.rpartition(folder)
        if paths.is_inside(owner, project) and name.endswith(".md"):
            is_at_start = owner in (project, started_in) and _always_applies(path)
            return is_at_start or tool == events.READ
    if paths.name(path).lower() == "agents.md":
        return tool == events.READ or paths.is_inside(started_in or project, paths.parent(path))
    return paths.relative(path, project) in _AT_START


def _always_applies(rule: str) -> bool:
    from tenterhook.base import front_matter

    start = files.read_part(rule, 0, _START_BYTES).decode("utf-8", "replace")
    settings, _ = front_matter.split(start)
    # The hook reads no `applyTo` in a rule of Claude's, and would send that rule for every file.
    own = "" if _RULE_FOLDERS[0] in rule else settings.get("applyto")
    globs = front_matter.as_list(own or settings.get("paths", ""))
    return ",".join(globs) in _EVERY_FILE


def in_root(project: str) -> list[str]:
    """Return those of the start that are there and not blank."""
    listed = (f"{project}/{name}" for name in _AT_START)
    return [path for path in listed if files.read_part(path, 0, _START_BYTES).strip()]
