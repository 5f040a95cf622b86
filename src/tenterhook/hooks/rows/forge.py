"""The forge family's rows of the table."""

from tenterhook.core.events import SESSION_START, SHELL_SETUP
from tenterhook.core.registry import Hook, On

ROWS: list[Hook] = [Hook("context-loader", On(SESSION_START), On(SHELL_SETUP))]
