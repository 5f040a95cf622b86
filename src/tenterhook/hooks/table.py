"""Every hook and the events that it wants, in the order in which they run."""

from tenterhook.core.events import BEFORE_TOOL, READ
from tenterhook.core.registry import Hook, On, Registry
from tenterhook.hooks.rows import flow, forge, guidance, lean, opencode, tools

REGISTRY = Registry(
    [
        Hook("mdsel-reminder", On(BEFORE_TOOL, READ, suffix=".md")),
        *lean.ROWS,
        *forge.ROWS,
        *opencode.ROWS,
        *tools.ROWS,
        *guidance.ROWS,
        *flow.ROWS,
    ]
)
