"""Changing the text of our own config, so that the user's comments and layout survive.

Each function takes a `key` of the object that the keys in `under` lead to, and raises ValueError
if the config is not valid. Where a key stands twice the last one counts, as it does when read.
"""

import json
import re

from tenterhook.base import jsonc
from tenterhook.base.hints import Any, Callable, Sequence
from tenterhook.base.jsonio import JsonObject
from tenterhook.base.record import Record
from tenterhook.hosts.setup import json_layout

_COMMENT = r"//[^\n]*|/\*.*?\*/"
_GAP = re.compile(rf"(?:\s|{_COMMENT})*+", re.DOTALL)
_STRING_OR_COMMENT = re.compile(rf'"(?:[^"\\]|\\.)*+"|({_COMMENT})', re.DOTALL)
_LINE_END = re.compile(r"\r\n?|\n")
_FIRST_INDENT = re.compile(r'[\r\n]([ \t]+)"')
_SHORT = 60  # A longer list or object gets a line for each member.


class _Member(Record):
    """An item of a list, or a key with its value, and where it stands."""

    key: str = ""
    value: Any
    begin: int
    value_begin: int
    end: int


def parse(source: str) -> JsonObject:
    """Return what a config holds."""
    content = jsonc.loads_commented(source) if jsonc.blank_extras(source).strip() else {}
    if not isinstance(content, dict):
        raise ValueError("line 1: not a JSON object")
    return content


def get(source: str, key: str, under: Sequence[str] = ()) -> Any:  # noqa: ANN401
    """Return a key's value, or None if it is not there."""
    found = _find(source, [*under, key])
    return found.value if found else None


def put(source: str, key: str, value: object, under: Sequence[str] = ()) -> str:
    """Return the config with a key set to a value."""
    if not jsonc.blank_extras(source).strip():
        newline = _newline(source)
        lead = source.rstrip() and source.rstrip() + newline
        source = f"{lead}{{}}{newline}"
    if found := _find(source, [*under, key]):
        return _replace(source, found, value)
    if parent := _find(source, under):
        return _append(source, parent.value_begin, value, key)
    if not under:
        raise ValueError("a comment is never closed")
    return put(source, under[-1], {key: value}, under[:-1])


def drop(source: str, key: str, under: Sequence[str] = ()) -> str:
    """Return the config without a key, and without the objects that this leaves empty."""
    parent = _find(source, under)
    if parent is None or _find(source, [*under, key]) is None:
        return source
    source = _without(source, parent.value_begin, lambda member: member.key == key)
    emptied = _find(source, under) if under else None
    if emptied is None or emptied.value or _comments(source, emptied.begin, emptied.end):
        return source
    return drop(source, under[-1], under[:-1])


def add(source: str, key: str, item: object, under: Sequence[str] = ()) -> str:
    """Return the config with an item in a list, unless it is there already."""
    found = _find_list(source, key, under)
    if found is None:
        return put(source, key, [item], under)
    return source if item in found.value else _append(source, found.value_begin, item)


def remove(source: str, key: str, unwanted: Callable[[str], bool]) -> str:
    """Return the config without some strings of a top-level list."""
    found = _find_list(source, key, ())
    if found is None:
        return source
    return _without(
        source, found.value_begin, lambda item: isinstance(item.value, str) and unwanted(item.value)
    )


def _find_list(source: str, key: str, under: Sequence[str]) -> _Member | None:
    found = _find(source, [*under, key])
    if found and not isinstance(found.value, list):
        raise ValueError(f'"{".".join([*under, key])}" is not a list')
    return found


def _find(source: str, keys: Sequence[str]) -> _Member | None:
    content, start = parse(source), jsonc.blank_extras(source).find("{")
    if start < 0:
        return None
    found = _Member(value=content, begin=start, value_begin=start, end=len(source))
    for depth, key in enumerate(keys):
        if not isinstance(found.value, dict):
            raise ValueError(f'"{".".join(keys[:depth])}" is not an object')
        named = [member for member in _members(source, found.value_begin) if member.key == key]
        if not named:
            return None
        found = named[-1]
    return found


def _members(source: str, opening: int) -> list[_Member]:
    parts = list(json_layout.values(jsonc.blank_extras(source), opening))
    if source[opening] == "[":
        return [_Member(value=value, begin=at, value_begin=at, end=end) for value, at, end in parts]
    return [
        _Member(key=key, value=value, begin=begin, value_begin=at, end=end)
        for (key, begin, _), (value, at, end) in zip(parts[::2], parts[1::2], strict=True)
    ]


def _replace(source: str, old: _Member, value: object) -> str:
    if json.dumps(old.value) == json.dumps(value):
        return source
    if isinstance(old.value, list) and isinstance(value, list):
        return _replace_items(source, old.value_begin, value)
    margin = _margin(source, old.begin)
    written = _render(source, value, margin if _starts_line(source, old.begin) else None)
    comments = _comments(source, old.value_begin, old.end)
    key = source[old.begin : old.value_begin]
    return source[: old.begin] + comments + key + written + source[old.end :]


def _replace_items(source: str, opening: int, items: list[object]) -> str:
    """Leave the items that stay where they are, beside their comments."""
    members, missing, unwanted = _members(source, opening), list(items), []
    for member in members:
        if missing and json.dumps(member.value) == json.dumps(missing[0]):
            del missing[0]
        else:
            unwanted.append(member)
    # Added first, so that they take the layout of the old ones.
    for item in missing:
        source = _append(source, opening, item)
    return _cut(source, _members(source, opening), unwanted)


def _append(source: str, opening: int, value: object, key: str | None = None) -> str:
    """Add a last member to a list or an object, in the style of the one before it."""
    last = next(reversed(_members(source, opening)), None)
    end = last.end if last else opening + 1
    closing = _skip_gap(source, end)
    if has_comma := source[closing] == ",":
        closing = _skip_gap(source, closing + 1)
    label = "" if key is None else f"{_one_line(key)}: "
    tail = source[end:closing]
    if last:
        gets_line = _starts_line(source, last.begin)
    else:
        is_root = opening == _skip_gap(source, 0)
        gets_line = not has_comma and (is_root or isinstance(value, dict) or "\n" in tail)
    if not gets_line:
        return f"{source[:end]}{', ' if last else ''}{label}{_one_line(value)}{source[end:]}"
    outer, newline = _margin(source, opening), _newline(source)
    margin = _margin(source, last.begin) if last else outer + _step(source)
    written = _one_line(value) if key is None else label + _render(source, value, margin)
    line = newline + margin + written + "," * has_comma
    # After the comments that follow the last member, which are about that one.
    if line_end := _LINE_END.search(tail, len(tail.rstrip())):
        tail = tail[: line_end.start()] + line + tail[line_end.start() :]
    else:
        tail = tail.rstrip() + line + ("" if last else newline + outer)
    return source[:end] + ("," if last and not has_comma else "") + tail + source[closing:]


def _without(source: str, opening: int, is_unwanted: Callable[[_Member], bool]) -> str:
    members = _members(source, opening)
    return _cut(source, members, list(filter(is_unwanted, members)))


def _cut(source: str, members: list[_Member], unwanted: list[_Member]) -> str:
    """Take members out, each with one comma. Comments inside them stay."""
    starts = {member.begin for member in unwanted}
    # From the last, so that the places of the others stay true.
    for position, member in reversed(list(enumerate(members))):
        if member.begin not in starts:
            continue
        before = source[: member.begin] + _comments(source, member.begin, member.end)
        after = source[member.end :]
        comma = _skip_gap(after, 0)
        if after[comma] == ",":
            after = after[:comma] + after[comma + 1 :]
        elif position:
            comma = _skip_gap(before, members[position - 1].end)
            before = before[:comma] + before[comma + 1 :]
        source = _joined(before, after)
    return source


def _joined(before: str, after: str) -> str:
    """Close the hole that a member left, so that no blank line or stray space remains."""
    head, rest = before.rstrip(" \t"), after.lstrip(" \t")
    line_end = _LINE_END.match(rest)
    if head.endswith(("\r", "\n")):
        return head + rest[line_end.end() :] if line_end else before + rest
    return head + after if line_end or rest[0] in "]}" else before + rest


def _render(source: str, value: object, margin: str | None) -> str:
    """Return a key's value as JSON. With no margin it keeps to one line."""
    short = _one_line(value)
    if margin is None or not isinstance(value, dict | list):
        return short
    inside = value.values() if isinstance(value, dict) else value
    if len(short) <= _SHORT and not any(isinstance(member, dict) for member in inside):
        return short
    inner, newline = margin + _step(source), _newline(source)
    if isinstance(value, dict):
        lines = [f"{_one_line(key)}: {_render(source, value[key], inner)}" for key in value]
    else:
        lines = [_one_line(item) for item in value]
    body = f",{newline}{inner}".join(lines)
    return f"{short[0]}{newline}{inner}{body}{newline}{margin}{short[-1]}"


def _one_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _comments(source: str, begin: int, end: int) -> str:
    """Return the comments in a span, each followed by a new line with the span's margin."""
    found = filter(None, _STRING_OR_COMMENT.findall(source, begin, end))
    return "".join(note.rstrip("\r") + _newline(source) + _margin(source, begin) for note in found)


def _skip_gap(source: str, position: int) -> int:
    gap = _GAP.match(source, position)
    return gap.end() if gap else position


def _line_before(source: str, position: int) -> str:
    start = max(source.rfind("\n", 0, position), source.rfind("\r", 0, position)) + 1
    return source[start:position]


def _starts_line(source: str, position: int) -> bool:
    return not _line_before(source, position).strip()


def _margin(source: str, position: int) -> str:
    line = _line_before(source, position)
    return line[: len(line) - len(line.lstrip(" \t"))]


def _step(source: str) -> str:
    found = _FIRST_INDENT.search(source)
    return found[1] if found else "  "


def _newline(source: str) -> str:
    if "\r\n" in source:
        return "\r\n"
    # A lone CR does not end a comment, so it is safe only where there is none.
    return "\r" if "\r" in source and "\n" not in source and "//" not in source else "\n"
