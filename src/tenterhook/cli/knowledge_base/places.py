"""The databases that a command typed in a shell applies to: the same that the hooks use."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, TypeVar

from tenterhook.base import files, sqlite, system
from tenterhook.core import project
from tenterhook.core.config import Config
from tenterhook.forge import locations
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.claude_code.host import ClaudeCode

if TYPE_CHECKING:
    from collections.abc import Callable

Found = TypeVar("Found")
_SECONDS = 10


def current_config() -> Config:
    """Return the settings of the session's project or, outside one, of the working folder's."""
    cwd = system.working_folder()
    named = ClaudeCode().project_folder() or system.getenv(locations.PROJECT_VARIABLE)
    if named.startswith("/") and files.is_folder(named):
        return Config(REGISTRY, project.find_root(cwd, named))
    return Config(REGISTRY, locations.find_project(cwd, project.CONFIG_NAME))


def current_databases(config: Config | None = None) -> locations.Databases:
    """Return the places of the current project's databases."""
    config = config or current_config()
    hook = REGISTRY.get("context-loader")
    assert hook
    plugin = ClaudeCode().plugin_folder()
    return locations.Databases(config.root, config.options(hook), config.trusted, plugin)


class Shelf:
    """Asks questions of both databases, so that one that cannot be read does not hide the other."""

    def __init__(self, databases: locations.Databases) -> None:
        self.tracking = databases.tracking
        self.knowledge = databases.knowledge
        self.unreadable: set[str] = set()

    def ask(
        self, where: locations.Location, question: Callable[[sqlite.Database], Found]
    ) -> Found | None:
        """Return the answer, or None if the database is missing or broken. The latter is said."""
        if not where.exists() or where.path in self.unreadable:
            return None
        try:
            with sqlite.Reader(where.checked(), _SECONDS) as database:
                return question(database)
        except OSError as error:
            self.unreadable.add(where.path)
            print(f"tenterhook: {error}.", file=sys.stderr)
            return None
