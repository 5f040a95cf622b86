"""The lean family's rows of the table."""

from tenterhook.core.events import (
    AFTER_TOOL,
    BEFORE_TOOL,
    EDIT,
    PROMPT,
    READ,
    SHELL,
    TOOL_FAILED,
    WRITE,
)
from tenterhook.core.registry import Hook, On

ROWS: list[Hook] = [
    Hook(
        "lean-validator",
        On(BEFORE_TOOL, WRITE, EDIT, suffix=".lean"),
        On(AFTER_TOOL, READ, WRITE, EDIT, suffix=".lean"),
        On(BEFORE_TOOL, SHELL),
        On(AFTER_TOOL, SHELL),
        On(TOOL_FAILED, SHELL),
        On(PROMPT, commands=("allow-sorry",)),
        guard=True,
    )
]
