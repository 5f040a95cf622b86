"""The opencode family's rows of the table."""

from tenterhook.core.events import (
    AFTER_TOOL,
    BEFORE_COMPACT,
    BEFORE_TOOL,
    HISTORY,
    PROMPT,
    SESSION_START,
    STOP,
)
from tenterhook.core.host import BRIDGE_HOOKS, EDIT_HISTORY
from tenterhook.core.registry import Hook, On

_BRIDGED = (SESSION_START, PROMPT, BEFORE_TOOL, AFTER_TOOL, STOP, BEFORE_COMPACT)

ROWS: list[Hook] = [
    Hook(
        "claude-code-hooks",
        *(On(kind, needs=BRIDGE_HOOKS, seconds=600) for kind in _BRIDGED),
        guard=True,
    ),
    Hook("thinking-block-validator", On(HISTORY, needs=EDIT_HISTORY)),
    Hook("empty-message-sanitizer", On(HISTORY, needs=EDIT_HISTORY)),
]
