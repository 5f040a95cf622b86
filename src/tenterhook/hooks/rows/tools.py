"""The tools family's rows of the table."""

from tenterhook.core.events import (
    AFTER_TOOL,
    BEFORE_TOOL,
    EDIT,
    EDIT_REJECTED,
    MCP,
    PROMPT,
    READ,
    SEARCH,
    SESSION_END,
    SESSION_START,
    SHELL,
    SHELL_SETUP,
    SUBAGENT_STOP,
    TASK,
    TOOL_FAILED,
    WEB,
    WRITE,
)
from tenterhook.core.registry import Hook, On

ROWS: list[Hook] = [
    Hook("tool-output-truncator", On(AFTER_TOOL, SHELL, SEARCH, WEB, MCP)),
    Hook("comment-checker", On(AFTER_TOOL, WRITE, EDIT)),
    Hook("edit-error-recovery", On(AFTER_TOOL, READ, WRITE, EDIT), On(EDIT_REJECTED)),
    Hook(
        "empty-task-response-detector",
        On(SUBAGENT_STOP),
        On(AFTER_TOOL, TASK),
        On(TOOL_FAILED, TASK),
        On(PROMPT),
    ),
    Hook("agent-usage-reminder", On(AFTER_TOOL, SHELL, SEARCH, WEB, WRITE, EDIT, TASK)),
    Hook("non-interactive-env", On(SHELL_SETUP), On(BEFORE_TOOL, SHELL)),
    Hook(
        "interactive-bash-session",
        On(BEFORE_TOOL, SHELL),
        On(AFTER_TOOL, SHELL),
        On(TOOL_FAILED, SHELL),
        On(SESSION_START),
        On(SESSION_END),
    ),
]
