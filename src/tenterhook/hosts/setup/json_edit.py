"""Changing JSON with comments in place, so that the comments and the layout survive.

An `opening` is the position of the bracket or brace that starts a list or an object.
"""

import difflib
import json
import re

from tenterhook.base import jsonc
from tenterhook.base.hints import Any, Callable
from tenterhook.base.jsonio import JsonObject
from tenterhook.base.record import Record
from tenterhook.hosts.setup import json_layout

_COMMENT = r"//[^\n]*|/\*.*?\*/"
_GAP = re.compile(rf"(?:\s|{_COMMENT})*+", re.DOTALL)
_STRING_OR_COMMENT = re.compile(rf'"(?:[^"\\]|\\.)*+"|({_COMMENT})', re.DOTALL)
_LINE_END = re.compile(r"\r\n?|\n")
_FIRST_INDENT = re.compile(r'[\r\n]([ \t]+)"')
_SHORT = 60  # A longer list or object gets a line for each member.


class Member(Record):
    """An item of a list, or a key with its value, and where it stands."""

    key: str = ""
    value: Any
    begin: int
    value_begin: int
    end: int


def rewrite(source: str, content: JsonObject) -> str:
    """Return the text of an object, changed to hold `content`."""
    if not jsonc.blank_extras(source).strip():
        source = with_root(source)
    return _update_object(source, jsonc.blank_extras(source).index("{"), content)


def with_root(source: str) -> str:
    """Return a text that has only comments and white space, with an empty object after them."""
    newline = _newline(source)
    return f"{source.rstrip() and source.rstrip() + newline}{{}}{newline}"


def _update(source: str, old: Member, value: object) -> str:
    if _is_same(old.value, value):
        return source
    if isinstance(old.value, dict) and isinstance(value, dict):
        return _update_object(source, old.value_begin, value)
    if isinstance(old.value, list) and isinstance(value, list):
        return _update_list(source, old.value_begin, value)
    return replace(source, old, value)


def _update_object(source: str, opening: int, content: JsonObject) -> str:
    members = members_of(source, opening)
    # From the last, so that the places of the others stay true.
    for member in reversed(members):
        if member.key in content:
            source = _update(source, member, content[member.key])
    known = {member.key for member in members}
    for key in (key for key in content if key not in known):
        source = append(source, opening, content[key], key)
    return without(source, opening, lambda member: member.key not in content)


def _update_list(source: str, opening: int, items: list[object]) -> str:
    """Leave the items that stay beside their comments, and change the others in place."""
    old = [_fingerprint(member.value) for member in members_of(source, opening)]
    matcher = difflib.SequenceMatcher(None, old, list(map(_fingerprint, items)), autojunk=False)
    for _, start, end, new_start, new_end in reversed(matcher.get_opcodes()):
        paired = min(end - start, new_end - new_start)
        members = members_of(source, opening)
        source = _cut(source, members, members[start + paired : end])
        for offset, item in enumerate(items[new_start + paired : new_end]):
            source = _insert(source, opening, start + paired + offset, item)
        changed = members_of(source, opening)[start : start + paired]
        for offset, member in reversed(list(enumerate(changed))):
            source = _update(source, member, items[new_start + offset])
    return source


def _insert(source: str, opening: int, position: int, item: object) -> str:
    members = members_of(source, opening)
    if position == len(members):
        return append(source, opening, item)
    at = members[position].begin
    gap = _newline(source) + _margin(source, at) if _starts_line(source, at) else " "
    return f"{source[:at]}{_one_line(item)},{gap}{source[at:]}"


def _is_same(one: object, other: object) -> bool:
    return _fingerprint(one) == _fingerprint(other)


def _fingerprint(value: object) -> str:
    """To Python, `true` and `1` are equal."""
    return json.dumps(value, sort_keys=True)


def all_comments(source: str) -> list[str]:
    """Return the comments of a text."""
    return [note.rstrip("\r") for note in _STRING_OR_COMMENT.findall(source) if note]


def blank_comments(source: str) -> str:
    """Turn comments into spaces, so that every line and column stays as it was."""
    return _STRING_OR_COMMENT.sub(
        lambda found: re.sub(r"[^\n]", " ", found[0]) if found[1] else found[0], source
    )


def members_of(source: str, opening: int) -> list[Member]:
    """Return the members of a list or an object."""
    parts = list(json_layout.values(jsonc.blank_extras(source), opening))
    if source[opening] == "[":
        return [Member(value=value, begin=at, value_begin=at, end=end) for value, at, end in parts]
    return [
        Member(key=key, value=value, begin=begin, value_begin=at, end=end)
        for (key, begin, _), (value, at, end) in zip(parts[::2], parts[1::2], strict=True)
    ]


def replace(source: str, old: Member, value: object) -> str:
    """Give a member another value. Comments inside the old one go before it."""
    if json.dumps(old.value) == json.dumps(value):
        return source
    if isinstance(old.value, list) and isinstance(value, list):
        return _replace_items(source, old.value_begin, value)
    margin = _margin(source, old.begin)
    written = _render(source, value, margin if _starts_line(source, old.begin) else None)
    comments = comments_in(source, old.value_begin, old.end)
    key = source[old.begin : old.value_begin]
    return source[: old.begin] + comments + key + written + source[old.end :]


def _replace_items(source: str, opening: int, items: list[object]) -> str:
    """Leave the items that stay where they are, beside their comments."""
    members, missing, unwanted = members_of(source, opening), list(items), []
    for member in members:
        if missing and json.dumps(member.value) == json.dumps(missing[0]):
            del missing[0]
        else:
            unwanted.append(member)
    # Added first, so that they take the layout of the old ones.
    for item in missing:
        source = append(source, opening, item)
    return _cut(source, members_of(source, opening), unwanted)


def append(source: str, opening: int, value: object, key: str | None = None) -> str:
    """Add a last member to a list or an object, in the style of the one before it."""
    last = next(reversed(members_of(source, opening)), None)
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


def without(source: str, opening: int, is_unwanted: Callable[[Member], bool]) -> str:
    """Take some members out of a list or an object."""
    members = members_of(source, opening)
    return _cut(source, members, list(filter(is_unwanted, members)))


def _cut(source: str, members: list[Member], unwanted: list[Member]) -> str:
    """Take members out, each with one comma. Comments inside them stay."""
    starts = {member.begin for member in unwanted}
    # From the last, so that the places of the others stay true.
    for position, member in reversed(list(enumerate(members))):
        if member.begin not in starts:
            continue
        before = source[: member.begin] + comments_in(source, member.begin, member.end)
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


def comments_in(source: str, begin: int, end: int) -> str:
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
