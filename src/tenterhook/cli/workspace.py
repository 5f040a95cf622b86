"""The project and config that a command typed in a shell applies to."""

from __future__ import annotations

from tenterhook.base import system
from tenterhook.base.deadline import Deadline
from tenterhook.core import dispatch
from tenterhook.core.context import Context
from tenterhook.core.events import Session
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.claude_code.host import ClaudeCode


def current_context() -> Context:
    """Return the context of the working folder, outside any session."""
    session = Session(cwd=system.working_folder())
    return Context(ClaudeCode(), session, REGISTRY, Deadline(dispatch.SECONDS))
