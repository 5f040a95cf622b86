"""Refuses commands that cannot be undone.

When: before a tool call.
"""

from tenterhook.core.context import Context
from tenterhook.core.events import ToolCall
from tenterhook.core.fields import STRICTER_ONLY, Text


class Options:
    """What the config can set."""

    level = Text(
        "default", "How much to stop.", choices=("default", "careful"), project=STRICTER_ONLY
    )


def on_before_tool(event: ToolCall, options: Options, context: Context) -> None:
    """Check a call."""
