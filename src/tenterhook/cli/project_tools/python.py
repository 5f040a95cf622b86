"""The tools of a Python project."""

import re

from tenterhook.base import jsonio
from tenterhook.base.hints import Iterator
from tenterhook.cli.project_tools.folder import FORMAT, LINT, TEST, Folder, Tool
from tenterhook.system import files

_SOURCES = ["**/*.py", "**/*.pyi"]
_RUNNERS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv"}
_OWN_FILES = {
    "ruff": ("ruff.toml", ".ruff.toml"),
    "flake8": (".flake8",),
    "pytest": ("pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"),
}
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "requirements", "tox.ini")


class _Project:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._settings = folder.toml("pyproject.toml")
        self.tools = jsonio.get_object(self._settings, "tool")

    def uses(self, tool: str) -> str:
        """Return the file that sets a tool up or depends on it."""
        folder = self._folder
        if tool in self.tools or self._depends_on(tool):
            return "pyproject.toml"
        section = rf"(?m)^\[(?:tool:)?{tool}\]"
        return (
            folder.first(*_OWN_FILES.get(tool, ()))
            or self._file_with(section, "setup.cfg", "tox.ini")
            or self._file_with(rf"(?m)- id: {tool}(?:-check)?\s*$", ".pre-commit-config.yaml")
            or self._file_with(rf"(?m)^{tool}(?![\w-])", *folder.starting_with("requirements"))
            or self._file_with(rf"(?m)^{tool} *=", "Pipfile")
        )

    def command(self, tool: str) -> str:
        """Return how a tool is started in the project's environment."""
        lock = self._folder.first(*_RUNNERS)
        if lock and (self._depends_on(tool) or self._file_with(rf"(?m)^{tool} *=", "Pipfile")):
            return f"{_RUNNERS[lock]} run {tool}"
        programs = (f"{environment}/bin/{tool}" for environment in (".venv", "venv"))
        return next((one for one in programs if files.exists(f"{self._folder.root}/{one}")), tool)

    def _file_with(self, pattern: str, *names: str) -> str:
        return next((name for name in names if re.search(pattern, self._folder.text(name))), "")

    def _depends_on(self, tool: str) -> bool:
        return any(re.match(rf"{tool}(?![\w.-])", name) for name in _requirements(self._settings))


def _requirements(table: object, *, is_listed: bool = False) -> Iterator[str]:
    """Yield all that stands below a key about dependencies. Each packaging tool has its own."""
    if isinstance(table, dict):
        for key, value in table.items():
            if is_listed and not isinstance(value, list):
                yield key
            yield from _requirements(value, is_listed=is_listed or "dependenc" in key)
    elif isinstance(table, list) and is_listed:
        yield from (item for item in table if isinstance(item, str))


def tools(folder: Folder) -> Iterator[Tool]:
    """Yield ruff or black, ruff or flake8, and pytest, where the project uses them."""
    if not folder.starting_with(*_PROJECT_FILES, *_OWN_FILES["ruff"], "pytest."):
        return
    project = _Project(folder)
    # Many projects only lint with ruff, and its formatter would rewrite their files.
    formats = folder.recipe_with(r"\bruff[ -]format\b|\[tool\.ruff\.format\]|\"ruff\", \"format\"")
    own_settings = folder.first(*_OWN_FILES["ruff"])
    if found := formats or own_settings * ("format" in folder.toml(own_settings)):
        run = f"{project.command('ruff')} format --force-exclude {{files}}"
        yield Tool(FORMAT, "ruff-format", run, _SOURCES, found)
    elif found := project.uses("black"):
        yield Tool(FORMAT, "black", f"{project.command('black')} -q {{files}}", _SOURCES, found)
    if found := project.uses("ruff"):
        run = f"{project.command('ruff')} check --force-exclude {{files}}"
        yield Tool(LINT, "ruff", run, _SOURCES, found)
    elif found := project.uses("flake8"):
        yield Tool(LINT, "flake8", f"{project.command('flake8')} {{files}}", _SOURCES[:1], found)
    if found := project.uses("pytest"):
        yield Tool(TEST, "pytest", f"{project.command('pytest')} -q", _SOURCES, found)
