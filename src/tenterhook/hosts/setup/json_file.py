"""A host's JSON settings file, changed so that it keeps its key order and formatting."""

import json
from collections import Counter

from tenterhook.base.hints import Any
from tenterhook.base.jsonio import JsonObject
from tenterhook.hosts.setup import json_edit, json_layout
from tenterhook.hosts.setup.settings_file import SettingsFile


class JsonFile(SettingsFile):
    """A file of strict JSON."""

    def loads(self, source: str) -> JsonObject:
        """Parse an object in which no key stands twice."""
        try:
            content = json.loads(source, object_pairs_hook=self._unique)
        except json.JSONDecodeError as error:
            raise self.error(f"line {error.lineno}, column {error.colno}: {error.msg}") from None
        if not isinstance(content, dict):
            raise self.error("line 1: not a JSON object")
        return content

    def _unique(self, pairs: list[tuple[str, Any]]) -> JsonObject:
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                raise self.error(f'the key "{key}" stands twice, and one would be lost')
        return dict(pairs)

    def rewrite(self, source: str) -> str:
        """Keep the indentation, and the text of every value that has not changed."""
        indented = next((line for line in source.split("\n") if line[:1] in (" ", "\t")), "  ")
        indent = indented[: len(indented) - len(indented.lstrip(" \t"))]
        result = json_layout.rewrite(source.strip(), self.content, indent)
        return result + "\n" * (source.endswith("\n") or not source.strip())


class CommentedJsonFile(JsonFile):
    """A file of JSON that may have comments, but no trailing commas."""

    def loads(self, source: str) -> JsonObject:
        """Parse an object. A file of comments alone is an empty one."""
        plain = json_edit.blank_comments(source)
        return super().loads(plain) if plain.strip() else {}

    def rewrite(self, source: str) -> str:
        """Keep every comment too, beside what it was written for."""
        if not json_edit.all_comments(source):
            return super().rewrite(source)
        return json_edit.rewrite(source, self.content)

    def _comments(self, raw: bytes | None) -> list[str]:
        return json_edit.all_comments((raw or b"").decode().replace("\r\n", "\n"))
