"""Changing the text of our own config, so that the user's comments and layout survive.

Each function takes a `key` of the object that the keys in `under` lead to, and raises ValueError
if the config is not valid. Where a key stands twice the last one counts, as it does when read.
"""

from tenterhook.base import jsonc
from tenterhook.base.hints import Any, Callable, Sequence
from tenterhook.base.jsonio import JsonObject
from tenterhook.hosts.setup import json_edit
from tenterhook.hosts.setup.json_edit import Member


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
        source = json_edit.with_root(source)
    if found := _find(source, [*under, key]):
        return json_edit.replace(source, found, value)
    if parent := _find(source, under):
        return json_edit.append(source, parent.value_begin, value, key)
    if not under:
        raise ValueError("a comment is never closed")
    return put(source, under[-1], {key: value}, under[:-1])


def drop(source: str, key: str, under: Sequence[str] = ()) -> str:
    """Return the config without a key, and without the objects that this leaves empty."""
    parent = _find(source, under)
    if parent is None or _find(source, [*under, key]) is None:
        return source
    source = json_edit.without(source, parent.value_begin, lambda member: member.key == key)
    emptied = _find(source, under) if under else None
    if (
        emptied is None
        or emptied.value
        or json_edit.comments_in(source, emptied.begin, emptied.end)
    ):
        return source
    return drop(source, under[-1], under[:-1])


def add(source: str, key: str, item: object, under: Sequence[str] = ()) -> str:
    """Return the config with an item in a list, unless it is there already."""
    found = _find_list(source, key, under)
    if found is None:
        return put(source, key, [item], under)
    return source if item in found.value else json_edit.append(source, found.value_begin, item)


def remove(source: str, key: str, unwanted: Callable[[str], bool]) -> str:
    """Return the config without some strings of a top-level list."""
    found = _find_list(source, key, ())
    if found is None:
        return source
    return json_edit.without(
        source, found.value_begin, lambda item: isinstance(item.value, str) and unwanted(item.value)
    )


def _find_list(source: str, key: str, under: Sequence[str]) -> Member | None:
    found = _find(source, [*under, key])
    if found and not isinstance(found.value, list):
        raise ValueError(f'"{".".join([*under, key])}" is not a list')
    return found


def _find(source: str, keys: Sequence[str]) -> Member | None:
    content, start = parse(source), jsonc.blank_extras(source).find("{")
    if start < 0:
        return None
    found = Member(value=content, begin=start, value_begin=start, end=len(source))
    for depth, key in enumerate(keys):
        if not isinstance(found.value, dict):
            raise ValueError(f'"{".".join(keys[:depth])}" is not an object')
        named = [
            member
            for member in json_edit.members_of(source, found.value_begin)
            if member.key == key
        ]
        if not named:
            return None
        found = named[-1]
    return found
