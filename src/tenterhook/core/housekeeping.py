"""What the engine itself does when a session starts."""

from __future__ import annotations

from tenterhook.base.deadline import OutOfTime
from tenterhook.core import budget, expiry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.core.context import Context
    from tenterhook.core.events import SessionStart


def begin_session(event: SessionStart, context: Context) -> None:
    """Check the whole config, forget what a compaction dropped, and remove expired state."""
    try:
        with context.deadline:
            context.config.check_all()
            if event.source == "compact":
                with context.state(budget.Sent) as sent:
                    sent.reset()
            if context.state_folder and not context.dry_run:
                expiry.sweep_daily(context.state_folder, context.now)
    except (OSError, OutOfTime):
        pass  # The hooks meet the same trouble next, and report it.
