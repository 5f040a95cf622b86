"""Refuses commands that cannot be undone and are never meant.

When: before a tool call. It refuses a shell command that wipes the root, a system tree, the home
folder, the project or its `.git`, or that writes to a disk. At the level `careful` it also asks
before uncommitted work is discarded, a push is forced without a lease, stashes or the reflog are
destroyed, a download is run, tenterhook's own settings are changed, or any tool reads keys,
credentials or `.env` files. The line is parsed, so the same words pass as data. It stops accidents
and is no sandbox. See docs/guard.md.
"""

from __future__ import annotations

from tenterhook.core.fields import NEEDS_TRUST, STRICTER_ONLY, Text, TextList
from tenterhook.shell.prefilter import may_destroy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.core.actions import Actions
    from tenterhook.core.config import Config
    from tenterhook.core.context import Context
    from tenterhook.core.entries import Listed
    from tenterhook.core.events import ToolCall


class Options:
    """What the config can set."""

    level = Text(
        "default",
        'With "careful", it also asks before risky calls.',
        choices=("default", "careful"),
        project=STRICTER_ONLY,
    )
    allowed_paths = TextList(
        [], 'Globs of paths that no rule protects, such as ".env.test".', project=NEEDS_TRUST
    )


def on_before_tool(event: ToolCall, options: Options, context: Context) -> Actions | None:
    """Check a call. At the default level most are passed without being parsed."""
    is_careful = options.level == "careful"
    if not (is_careful or may_destroy(event.command)):
        return None
    from tenterhook.hooks.command_guard.review import Review

    return Review(event, context, options.allowed_paths).actions(is_careful=is_careful)


def list_entries(config: Config) -> list[Listed]:
    """Describe the rules."""
    from tenterhook.core.entries import Listed
    from tenterhook.hooks.command_guard import rules

    hook = config.registry.get("command-guard")
    options = hook and config.options(hook)
    is_careful = isinstance(options, Options) and options.level == "careful"
    return [
        Listed(
            name=rule.name,
            summary=f"{'Asks before' if rule.asks else 'Refuses'} {rule.summary}",
            inactive="only at the level careful" if rule.asks and not is_careful else "",
        )
        for rule in rules.ALL
    ]
