"""Gemini CLI's tool calls, as hooks that were written for Claude Code expect them."""

from tenterhook.base.jsonio import JsonObject, get_objects, get_text
from tenterhook.core import events
from tenterhook.hosts.gemini.settings import Settings

_TOOLS = {
    "run_shell_command": "Bash",
    "grep_search": "Grep",
    "glob": "Glob",
    "web_fetch": "WebFetch",
    "google_web_search": "WebSearch",
    "invoke_agent": "Agent",
    "write_todos": "TodoWrite",
    "activate_skill": "Skill",
    "ask_user": "AskUserQuestion",
    "enter_plan_mode": "EnterPlanMode",
    "exit_plan_mode": "ExitPlanMode",
}
_KEYS = {
    ("Bash", "is_background"): "run_in_background",
    ("Grep", "dir_path"): "path",
    ("Grep", "include_pattern"): "glob",
    ("Glob", "dir_path"): "path",
    ("Agent", "agent_name"): "subagent_type",
    ("Skill", "name"): "skill",
    ("Read", "start_line"): "offset",
}


def translate(call: events.ToolCall) -> tuple[str, JsonObject]:
    """Return the tool's name and its input."""
    if call.server:
        tool = call.name.removeprefix(f"mcp_{call.server}_")
        return f"mcp__{call.server}__{tool}", call.arguments
    name = "Read" if call.tool == events.READ else _TOOLS.get(call.name, call.name)
    given = {_KEYS.get((name, key), key): value for key, value in call.arguments.items()}
    if name == "Read":
        given["file_path"] = call.path
    elif name == "TodoWrite":
        given["todos"] = [{"content": todo.text, "status": todo.status} for todo in call.todos]
    elif name == "WebFetch" and "url" not in given:
        words = get_text(given, "prompt").split()  # The addresses are part of the prompt.
        given["url"] = next((word for word in words if "://" in word), "")
    return name, given


def was_migrated(command: str, settings: Settings) -> bool:
    """Tell whether the host's own hooks have a command, with the one change that copying makes."""
    copies = {command, command.replace("$CLAUDE_PROJECT_DIR", "$GEMINI_PROJECT_DIR")}
    copies -= set(settings.texts("hooksConfig", "disabled"))
    return any(
        get_text(handler, "command") in copies
        for by_event in settings.values("hooks").values()
        if isinstance(by_event, dict)
        for event in by_event
        for group in get_objects(by_event, event)
        for handler in get_objects(group, "hooks")
    )
