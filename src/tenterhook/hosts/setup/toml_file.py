"""A host's TOML settings file, changed so that it keeps its comments and formatting."""

import tomllib

import tomlkit
from tomlkit.exceptions import TOMLKitError

from tenterhook.base.hints import Any
from tenterhook.base.jsonio import JsonObject
from tenterhook.hosts.setup.settings_file import SettingsFile


class TomlFile(SettingsFile):
    """A TOML file."""

    comment_marks = ("#",)

    def loads(self, source: str) -> JsonObject:
        """Parse a document."""
        try:
            return tomllib.loads(source)
        except tomllib.TOMLDecodeError as error:
            raise self.error(str(error)) from None

    def rewrite(self, source: str) -> str:
        """Change only the keys that differ, and refuse a result that would mean anything else."""
        try:
            document = tomlkit.parse(source)
            _update(document, self.as_read, self.content)
            result = tomlkit.dumps(document)
            if tomllib.loads(result) == self.content:
                return result
        except (TOMLKitError, ValueError):
            pass
        raise self.error("its tables are laid out in a way that cannot be changed safely")


def _update(table: Any, old: JsonObject, new: JsonObject) -> None:  # noqa: ANN401
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        if value == old.get(key):
            continue
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            _update(table[key], old[key], value)
        else:
            table[key] = value
