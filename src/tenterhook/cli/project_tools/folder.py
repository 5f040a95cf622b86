"""Reading the files by which a project shows its tools."""

import re
import tomllib
from functools import cached_property

from tenterhook.base import jsonc
from tenterhook.base.hints import Callable
from tenterhook.base.jsonio import JsonObject
from tenterhook.system import files, paths

FORMAT, LINT, TEST = "format", "lint", "test"

_LIMIT = 1 << 20
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_RECIPES = (
    *_MAKEFILES, "justfile", "Justfile", "Taskfile.yml", "mise.toml", "tox.ini", "noxfile.py",
    "pyproject.toml", "package.json", ".pre-commit-config.yaml", "lefthook.yml", ".gitlab-ci.yml",
)  # fmt: skip
_RECIPE_FOLDERS = (".github/workflows", "scripts")
_MOST_IN_A_FOLDER = 50
_COMMENT = re.compile(r"(?m)(?:^|\s)#.*")
_TARGETS = re.compile(r"(?m)^(\w[\w -]*+)::?+(?!=)")


class Tool:
    """A command for one of the three jobs."""

    def __init__(self, job: str, name: str, run: str, globs: list[str], evidence: str) -> None:
        self.job = job
        self.name = name
        self.run = run
        self.files = globs
        self.evidence = evidence  # What shows that the project uses it.


class Folder:
    """A project's root. A link that leads out of it counts as no file."""

    def __init__(self, root: str) -> None:
        self.root = paths.resolve(root)
        self.problems: list[str] = []

    def first(self, *names: str) -> str:
        """Return the first of some files that is there, or an empty string."""
        return next((name for name in names if self._has(name)), "")

    def starting_with(self, *prefixes: str) -> list[str]:
        """Return the files at the root whose names start in one of these ways."""
        names = files.list_folder(self.root)
        return [name for name in names if name.startswith(prefixes) and self._has(name)]

    def text(self, name: str) -> str:
        """Return a file's text without `#` comments, or nothing if it cannot be read."""
        return _COMMENT.sub("", self._read(name))

    def toml(self, name: str) -> JsonObject:
        """Return what a TOML file holds. One that is not valid is noted in `problems`."""
        return self._parsed(name, tomllib.loads)

    def json(self, name: str) -> JsonObject:
        """Return what a JSON file holds, in the same way."""
        return self._parsed(name, jsonc.loads_commented)

    def recipe_with(self, pattern: str) -> str:
        """Return the first script, task file or CI job in which a pattern is found."""
        return next((name for name, text in self._recipes.items() if re.search(pattern, text)), "")

    @cached_property
    def make_targets(self) -> set[str]:
        """The targets that the Makefile itself defines."""
        rules = _TARGETS.findall(self.text(self.first(*_MAKEFILES)))
        return {target for rule in rules for target in rule.split()}

    @cached_property
    def _recipes(self) -> dict[str, str]:
        names = list(_RECIPES)
        for folder in _RECIPE_FOLDERS:
            listed = files.list_folder(f"{self.root}/{folder}")[:_MOST_IN_A_FOLDER]
            names += [f"{folder}/{name}" for name in listed]
        return {name: self.text(name) for name in names}

    def _has(self, name: str) -> bool:
        path = paths.resolve(f"{self.root}/{name}")
        return paths.is_inside(path, self.root) and files.is_file(path)

    def _read(self, name: str) -> str:
        try:
            return files.read_text(f"{self.root}/{name}", _LIMIT) if self._has(name) else ""
        except OSError as error:
            self.problems.append(f"{name} was left out: {error.strerror or error}")
            return ""

    def _parsed(self, name: str, parse: Callable[[str], object]) -> JsonObject:
        try:
            content = parse(source) if (source := self._read(name)) else {}
        except (ValueError, RecursionError) as error:
            self.problems.append(f"{name} was left out, as it is not valid: {error}")
            return {}
        return content if isinstance(content, dict) else {}
