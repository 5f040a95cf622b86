"""A host's settings file, in any format: its content as plain data, and the way back to text."""

import difflib
import re
from pathlib import PurePath

from tenterhook.base.errors import CommandError
from tenterhook.base.hints import Any
from tenterhook.base.jsonio import JsonObject
from tenterhook.system import plan

_BOM = "\ufeff"
_LINE = re.compile(r".*\n|.+")


class SettingsFile:
    """The parsed content of a file, which may not exist yet. A subclass knows the format."""

    comment_marks: tuple[str, ...] = ()

    def __init__(self, path: PurePath) -> None:
        self.path = path
        self.raw = plan.read(path)
        self.content = self.parse(self.raw)
        self.as_read = self.parse(self.raw)  # A deep copy would fail on deeply nested tables.

    def loads(self, source: str) -> JsonObject:
        """Parse a text that is not blank, or raise CommandError naming the line."""
        raise NotImplementedError

    def rewrite(self, source: str) -> str:
        """Return the file's text, given with LF line ends, changed to hold `content`."""
        raise NotImplementedError

    def parse(self, raw: bytes | None) -> JsonObject:
        """Parse a version of this file, or raise CommandError naming the line."""
        try:
            source = (raw or b"").decode().lstrip(_BOM)
        except UnicodeDecodeError as error:
            line = (raw or b"").count(b"\n", 0, error.start) + 1
            raise self.error(f"line {line}: not UTF-8") from None
        return self.loads(source) if source.strip() else {}

    def error(self, what: str) -> CommandError:
        """Return the error for something wrong in this file."""
        return CommandError(f"{self.path}: {what}. Nothing was changed; correct it and try again.")

    def at(self, *keys: str, kind: type = dict) -> Any:  # noqa: ANN401
        """Return the object or list under a path of keys, creating what is missing."""
        value: Any = self.content
        for depth, key in enumerate(keys, 1):
            wanted = kind if depth == len(keys) else dict
            value = value.setdefault(key, wanted())
            if not isinstance(value, wanted):
                name = "an object" if wanted is dict else "a list"
                raise self.error(f'"{".".join(keys[:depth])}" is not {name}')
        return value

    def drop_if_empty(self, *keys: str, unless_in: JsonObject) -> None:
        """Remove the empty containers on a path of keys, except those that `unless_in` has."""
        for depth in range(len(keys), 0, -1):
            path = keys[:depth]
            if find(self.content, *path) in ({}, []) and find(unless_in, *path) is None:
                del find(self.content, *path[:-1])[path[-1]]

    def render(self) -> bytes | None:
        """Return the content with the file's own layout, line ends and byte order mark."""
        if self.content == self.as_read:
            return self.raw
        source = (self.raw or b"").decode()
        result = self.rewrite(source.lstrip(_BOM).replace("\r\n", "\n"))
        if "\r\n" in source:
            result = _with_line_ends(result, source.lstrip(_BOM))
        # A lone surrogate can only have come from an escape, and goes back to being one.
        return (_BOM * source.startswith(_BOM) + result).encode("utf-8", "backslashreplace")

    def says_the_same_as(self, raw: bytes | None) -> bool:
        """Tell whether a version of this file has the same content and comments."""
        if self.parse(raw) != self.content:
            return False
        return self._comments(raw) == self._comments(self.render())

    def _comments(self, raw: bytes | None) -> list[str]:
        lines = (raw or b"").decode().splitlines()
        starts = ((line, line.find(mark)) for line in lines for mark in self.comment_marks)
        return [line[start:].rstrip(", \t") for line, start in starts if start >= 0]


def _with_line_ends(result: str, source: str) -> str:
    """End new lines with CRLF. A file may have both kinds, so each old line keeps its own."""
    lines = _LINE.findall(result.replace("\n", "\r\n"))
    if source.count("\n") > source.count("\r\n"):
        kept = _LINE.findall(source)
        old = _LINE.findall(source.replace("\r\n", "\n").replace("\n", "\r\n"))
        for was, now, size in difflib.SequenceMatcher(None, old, lines).get_matching_blocks():
            lines[now : now + size] = kept[was : was + size]
    return "".join(lines)


def find(content: object, *keys: str) -> Any:  # noqa: ANN401
    """Return the value under a path of keys, or None."""
    for key in keys:
        content = content.get(key) if isinstance(content, dict) else None
    return content
