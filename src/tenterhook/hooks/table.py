"""Every hook and the events that it wants, in the order in which they run."""

from tenterhook.core.events import (
    AFTER_TOOL,
    API_FAILURE,
    ATTENTION,
    BEFORE_COMPACT,
    BEFORE_TOOL,
    EDIT,
    EDIT_REJECTED,
    HISTORY,
    INSTRUCTIONS_LOADED,
    INTERRUPT,
    MCP,
    PROMPT,
    READ,
    SEARCH,
    SESSION_END,
    SESSION_START,
    SHELL,
    SHELL_SETUP,
    STEP,
    STOP,
    SUBAGENT_STOP,
    TASK,
    TODO,
    TOOL_FAILED,
    WEB,
    WRITE,
)
from tenterhook.core.host import BRIDGE_HOOKS, EDIT_HISTORY
from tenterhook.core.registry import Hook, On, Registry

_BRIDGED = (SESSION_START, PROMPT, BEFORE_TOOL, AFTER_TOOL, STOP, BEFORE_COMPACT)
# Each hook that shares a record feeds it itself, so that any of them can be turned off.
_HOLDS = (On(PROMPT), On(INTERRUPT))
_CHECKPOINT = (On(PROMPT), On(AFTER_TOOL, WRITE, EDIT, TODO), On(SESSION_START))

REGISTRY = Registry(
    [
        Hook("mdsel-reminder", On(BEFORE_TOOL, READ, suffix=".md")),
        # The guard comes early, so that it has the whole time limit.
        Hook(
            "lean-validator",
            On(BEFORE_TOOL, WRITE, EDIT, suffix=".lean"),
            On(AFTER_TOOL, READ, WRITE, EDIT, suffix=".lean"),
            On(BEFORE_TOOL, SHELL),
            On(AFTER_TOOL, SHELL),
            On(TOOL_FAILED, SHELL),
            On(PROMPT, commands=("allow-sorry",)),
            guard=True,
        ),
        Hook("context-loader", On(SESSION_START), On(SHELL_SETUP)),
        Hook(
            "claude-code-hooks",
            *(On(kind, needs=BRIDGE_HOOKS, seconds=600) for kind in _BRIDGED),
            guard=True,
        ),
        Hook("thinking-block-validator", On(HISTORY, needs=EDIT_HISTORY)),
        Hook("empty-message-sanitizer", On(HISTORY, needs=EDIT_HISTORY)),
        # The truncator precedes the hooks that add to a tool's result.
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
        Hook(
            "directory-agents-injector",
            On(SESSION_START),
            On(AFTER_TOOL, READ, WRITE, EDIT),
            On(INSTRUCTIONS_LOADED),
        ),
        Hook("directory-readme-injector", On(AFTER_TOOL, READ, WRITE, EDIT)),
        Hook("rules-injector", On(AFTER_TOOL, READ, WRITE, EDIT)),
        Hook("keyword-detector", On(PROMPT)),
        Hook("think-mode", On(PROMPT)),
        Hook("auto-slash-command", On(PROMPT)),
        Hook("auto-update-checker", On(SESSION_START)),
        # The enforcer yields to the loop, and notices come last, to see if the turn goes on.
        Hook("ralph-loop", *_HOLDS, On(API_FAILURE), On(STEP), On(STOP, seconds=900)),
        Hook(
            "todo-continuation-enforcer", *_HOLDS, On(API_FAILURE), On(AFTER_TOOL, TODO), On(STOP)
        ),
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
)
