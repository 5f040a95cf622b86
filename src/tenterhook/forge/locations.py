"""Where a project's two databases are. Hooks and `mk` both ask here, so they agree."""

from __future__ import annotations

import posix

from tenterhook.base import files, paths, system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    class Settings(Protocol):
        """The paths that the config names; empty for the default."""

        @property
        def tracking_db(self) -> str:
            """The database of jobs and false lemmas."""

        @property
        def knowledge_db(self) -> str:
            """The database of findings."""


TRACKING = "submissions/tracking.db"
KNOWLEDGE = "math-forge/data/knowledge.db"
KNOWLEDGE_VARIABLE = "MATH_FORGE_DB"
PROJECT_VARIABLE = "MATH_FORGE_PROJECT"
_LEAN_MARKS = ("lean-toolchain", "lakefile.lean", "lakefile.toml")
_DEPENDENCY_FOLDERS = ("/.lake/", "/lake-packages/")


class Location:
    """Where one file is or would be."""

    __slots__ = ("path", "_confined_to", "_withheld")

    def __init__(self, path: str, project: str, trusted: bool) -> None:
        self.path = paths.normalize(paths.join(project, system.expand_home(path)))
        self._confined_to = project if not trusted and paths.is_inside(self.path, project) else ""
        self._withheld = False

    def obey(self, may_read: Callable[[str, str], bool], project: str) -> None:
        """Withhold a project's file if the host's rules keep the agent from reading it."""
        is_projects = paths.is_inside(self.path, project) and self.exists()
        self._withheld = is_projects and not may_read(self.path, project)

    def exists(self) -> bool:
        """Tell whether anything is there."""
        return files.status(self.path) is not None

    def escapes(self) -> bool:
        """Tell whether a link in a project that is not trusted leads the path out of it."""
        root = self._confined_to
        return bool(root) and not paths.is_inside(paths.resolve(self.path), paths.resolve(root))

    def checked(self) -> str:
        """Return the path for opening, or raise PermissionError if it may not be."""
        if self._withheld:
            raise PermissionError(f"the host's rules do not let the agent read {self.path}")
        if self.escapes():
            raise PermissionError(
                f"{self.path} links to a place outside the project"
                " (to allow that, the user can run `tenterhook config trust`)"
            )
        return self.path


def tracking(project: str, settings: Settings, trusted: bool) -> Location:
    """Return the place of tracking.db."""
    return Location(settings.tracking_db or TRACKING, project, trusted)


class Databases:
    """The places of both databases, and of the schema that a plugin brings, if it does."""

    __slots__ = ("tracking", "knowledge", "schema")

    def __init__(self, project: str, settings: Settings, trusted: bool, plugin: str) -> None:
        schema = f"{plugin}/data/schema.sql"
        has_schema = plugin and files.is_file(schema)
        default = f"{plugin}/data/knowledge.db" if has_schema else KNOWLEDGE
        self.tracking = tracking(project, settings, trusted)
        self.knowledge = Location(settings.knowledge_db or default, project, trusted)
        self.schema = Location(schema, project, trusted) if has_schema else None


def is_lean_project(project: str, cwd: str) -> bool:
    """Tell whether a Lean package holds the working folder, or lies at most one level down."""
    if any(_is_lean_package(folder) for folder in {project, *paths.ancestors(cwd)}):
        return True
    below = [name for name in files.list_folder(project) if "." not in name][:64]
    return any(_is_lean_package(f"{project}/{name}") for name in below)


def _is_lean_package(folder: str) -> bool:
    return any(posix.access(f"{folder}/{name}", posix.F_OK) for name in _LEAN_MARKS)


def find_project(cwd: str, config_name: str) -> str:
    """Return the root of the project around a folder, when no host has named it."""
    package = ""
    for folder in paths.ancestors(cwd):
        if any(name in folder for name in _DEPENDENCY_FOLDERS):
            continue
        marks = (TRACKING, KNOWLEDGE, config_name)
        if any(files.status(f"{folder}/{mark}") for mark in marks) or _is_checkout(folder):
            return folder
        if _is_lean_package(folder):
            package = folder
    return package or cwd


def _is_checkout(folder: str) -> bool:
    """Tell whether a folder is a repository or a worktree; a submodule belongs to its parent."""
    try:
        return "/modules/" not in files.read_text(f"{folder}/.git", 4096)
    except OSError:
        return files.is_folder(f"{folder}/.git")
