"""Setting and removing one key in the text of valid TOML. No other character is touched.

tomlkit cannot do this beside dotted keys, which configs often have: it fails, or moves other keys.
"""

import json
import re
import tomllib

from tenterhook.base.record import Record

Keys = tuple[str, ...]

_TOKEN = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}' + r"|'''.*?'{3,5}"
    r"""|"(?:[^"\\]|\\.)*+"|'[^']*+'|#[^\n]*+|[^\s"'#=,\[\]{}]++|\S|\n""",
    re.DOTALL,
)
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


class _Item(Record):
    """A header, or a key with its value."""

    keys: Keys  # From the document's root.
    table: Keys  # The header or the inline table that it stands in; a header's own keys.
    start: int
    end: int
    value_at: int = 0  # Zero for a header.
    is_inline: bool = False


def with_value(source: str, keys: Keys, value: object) -> str:
    """Return a text, which ends in a line feed, with a key set beside those of its table."""
    items, parent = _Reader(source).items, keys[:-1]
    for item in items:
        if item.keys == keys and item.value_at:
            return source[: item.value_at] + _spelled(value) + source[item.end :]
    if holders := [item for item in items if item.value_at and _starts(parent, item.keys)]:
        holder = max(holders, key=lambda item: len(item.keys))
        ends = [item.end for item in items if item.is_inline and item.table == holder.keys]
        at = max(ends, default=holder.value_at + 1)
        return source[:at] + ", " * bool(ends) + _pair(keys, holder.keys, value) + source[at:]
    beside = [item for item in items if _starts(item.keys, parent) and _starts(parent, item.table)]
    if last := next((item for item in reversed(beside) if not item.is_inline), None):
        at = source.index("\n", last.end) + 1
        return f"{source[:at]}{_pair(keys, last.table, value)}\n{source[at:]}"
    line = f"{_pair(keys, parent, value)}\n"
    return (
        source + "\n" * bool(source) + f"[{_dotted(parent)}]\n{line}" if parent else line + source
    )


def without(source: str, keys: Keys) -> str:
    """Return a text, which ends in a line feed, without a key and all that lies under it."""
    while True:
        items = _Reader(source).items
        found = [item for item in items if _starts(item.keys, keys)]
        if not found:
            return source
        item = max(found, key=lambda item: (not item.is_inline, item.start))
        start, end = _inline_span(item, items) if item.is_inline else _line_span(item, source)
        source = source[:start] + source[end:]


def _inline_span(item: _Item, items: list[_Item]) -> tuple[int, int]:
    """Return an entry's place with one of the commas beside it."""
    others = [other for other in items if other.is_inline and other.table == item.table]
    if earlier := [other.end for other in others if other.start < item.start]:
        return max(earlier), item.end
    later = [other.start for other in others if other.start > item.start]
    return item.start, min(later, default=item.end)


def _line_span(item: _Item, source: str) -> tuple[int, int]:
    """Return an item's lines and, for a header, the blank line that sets it off."""
    start, end = source.rfind("\n", 0, item.start) + 1, source.index("\n", item.end) + 1
    if item.value_at:
        return start, end
    if start:
        return start - (source[max(start - 2, 0) : start] in ("\n", "\n\n")), end
    return start, end + source.startswith("\n", end)


class _Reader:
    def __init__(self, source: str) -> None:
        self.items: list[_Item] = []
        self._source = source
        self._tokens = [token for token in _TOKEN.finditer(source) if token[0][0] != "#"][::-1]
        table: Keys = ()
        while self._tokens:
            if (first := self._tokens.pop())[0] == "[":
                end = self._skip_to("\n")
                table = _keys_in(source[first.start() : end])
                self.items.append(_Item(keys=table, table=table, start=first.start(), end=end))
            elif first[0] != "\n":
                self._read_pair(first.start(), table, is_inline=False)

    def _read_pair(self, start: int, table: Keys, *, is_inline: bool) -> None:
        while (equals := self._tokens.pop())[0] != "=":
            pass
        keys = table + _keys_in(f"{self._source[start : equals.end()]}0")
        value_at = self._tokens[-1].start()
        if self._tokens[-1][0] == "{":
            self._tokens.pop()
            while (token := self._tokens.pop())[0] != "}":
                if token[0] not in (",", "\n"):
                    self._read_pair(token.start(), keys, is_inline=True)
            end = token.end()
        else:
            end = self._skip_to("\n", ",", "}")
        self.items.append(
            _Item(
                keys=keys, table=table, start=start, end=end, value_at=value_at, is_inline=is_inline
            )
        )

    def _skip_to(self, *stops: str) -> int:
        """Pass the tokens before a stop that is outside all brackets, and return where they end."""
        depth = end = 0
        while depth > 0 or self._tokens[-1][0] not in stops:
            token = self._tokens.pop()
            depth += (token[0] in "[{") - (token[0] in "]}")
            end = token.end()
        return end


def _keys_in(line: str) -> Keys:
    """Return the keys of a header or a pair."""
    keys: Keys = ()
    value = tomllib.loads(line)
    while isinstance(value, dict) and value:
        ((key, value),) = value.items()
        keys += (key,)
    return keys


def _starts(keys: Keys, first: Keys) -> bool:
    return keys[: len(first)] == first


def _pair(keys: Keys, table: Keys, value: object) -> str:
    return f"{_dotted(keys[len(table) :])} = {_spelled(value)}"


def _dotted(keys: Keys) -> str:
    return ".".join(key if _BARE_KEY.fullmatch(key) else _spelled(key) for key in keys)


def _spelled(value: object) -> str:
    """JSON's strings, numbers, booleans and lists of them are TOML's too."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
