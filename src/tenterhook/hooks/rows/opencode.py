"""The opencode family's rows of the table."""

from tenterhook.core.registry import Hook

ROWS: list[Hook] = []
