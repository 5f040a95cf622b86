"""A host's TOML settings file, changed so that it keeps its comments and formatting."""

from tenterhook.base.hints import Iterator
from tenterhook.base.jsonio import JsonObject
from tenterhook.hosts.command import newer_toml
from tenterhook.hosts.setup import toml_layout
from tenterhook.hosts.setup.settings_file import SettingsFile
from tenterhook.hosts.setup.toml_layout import Keys


class TomlFile(SettingsFile):
    """A TOML file."""

    comment_marks = ("#",)

    def loads(self, source: str) -> JsonObject:
        """Parse a document."""
        try:
            return newer_toml.loads(source)
        except ValueError as error:
            raise self.error(str(error)) from None
        except RecursionError:
            raise self.error("its values are nested too deeply") from None

    def rewrite(self, source: str) -> str:
        """Change only the keys that differ, and refuse a result that would mean anything else."""
        is_unended = bool(source) and not source.endswith("\n")
        result = source + "\n" * is_unended
        try:
            for keys in _lacking(self.as_read, self.content):
                result = toml_layout.without(result, keys)
            for keys, value in _differing(newer_toml.loads(result), self.content):
                result = toml_layout.with_value(result, keys, value)
            if newer_toml.loads(result) == self.content:
                return result.removesuffix("\n" * is_unended)
        except (ValueError, RecursionError):
            pass
        raise self.error("its tables are laid out in a way that cannot be changed safely")


def _lacking(old: JsonObject, new: JsonObject, above: Keys = ()) -> Iterator[Keys]:
    for key, value in old.items():
        if key not in new:
            yield (*above, key)
        elif isinstance(value, dict) and isinstance(new[key], dict):
            yield from _lacking(value, new[key], (*above, key))


def _differing(old: JsonObject, new: JsonObject, above: Keys = ()) -> Iterator[tuple[Keys, object]]:
    for key, value in new.items():
        if isinstance(value, dict) and value:
            yield from _differing(old.get(key, {}), value, (*above, key))
        elif value != old.get(key):
            yield (*above, key), value
