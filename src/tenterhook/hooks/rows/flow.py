"""The flow family's rows of the table."""

from tenterhook.core.events import (
    AFTER_TOOL,
    API_FAILURE,
    ATTENTION,
    BEFORE_COMPACT,
    EDIT,
    HISTORY,
    INTERRUPT,
    PROMPT,
    SESSION_END,
    SESSION_START,
    STEP,
    STOP,
    TODO,
    WRITE,
)
from tenterhook.core.host import EDIT_HISTORY
from tenterhook.core.registry import Hook, On

_HOLDS = (On(PROMPT), On(INTERRUPT))
_CHECKPOINT = (On(PROMPT), On(AFTER_TOOL, WRITE, EDIT, TODO), On(SESSION_START))

ROWS: list[Hook] = [
    Hook("ralph-loop", *_HOLDS, On(API_FAILURE), On(STEP), On(STOP, seconds=900)),
    Hook("todo-continuation-enforcer", *_HOLDS, On(API_FAILURE), On(AFTER_TOOL, TODO), On(STOP)),
    Hook(
        "session-recovery",
        *_HOLDS,
        On(API_FAILURE, seconds=900),
        On(STEP),
        On(STOP),
        On(SESSION_END),
        On(HISTORY, needs=EDIT_HISTORY),
    ),
    Hook(
        "anthropic-context-window-limit-recovery",
        *_CHECKPOINT,
        On(API_FAILURE),
        On(STOP),
        On(HISTORY, needs=EDIT_HISTORY),
    ),
    Hook("context-window-monitor", On(SESSION_START), On(STEP), On(STOP)),
    Hook("preemptive-compaction", *_CHECKPOINT, On(STEP), On(STOP)),
    Hook("compaction-context-injector", *_CHECKPOINT, On(BEFORE_COMPACT)),
    Hook("background-notification", On(STOP)),
    Hook("session-notification", On(STOP), On(ATTENTION), On(API_FAILURE)),
]
