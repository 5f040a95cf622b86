"""The `hooks` object that several hosts share: by event, groups that each list some handlers."""

from tenterhook.base import jsonio
from tenterhook.base.hints import Callable, Iterator
from tenterhook.base.jsonio import JsonObject
from tenterhook.hosts.setup.settings_file import SettingsFile

Entries = dict[str, list[JsonObject]]


def handlers(settings: JsonObject) -> Iterator[JsonObject]:
    """Yield every hook entry of a settings file."""
    by_event = jsonio.get_object(settings, "hooks")
    for event in by_event:
        for group in jsonio.get_objects(by_event, event):
            yield from jsonio.get_objects(group, "hooks")


def replace(
    file: SettingsFile,
    entries: Entries,
    original: JsonObject,
    is_ours: Callable[[object], bool],
    *,
    keep_positions: bool = False,
) -> None:
    """Make `entries` our only ones in a file. They take the place of those that were there.

    With `keep_positions` no other group moves: an empty one stands in for one of ours that goes.
    """
    by_event = file.at("hooks") if entries else jsonio.get_object(file.content, "hooks")
    for event in dict.fromkeys([*by_event, *entries]):
        if event not in entries and not isinstance(by_event[event], list):
            continue
        groups = file.at("hooks", event, kind=list)
        places = [at for at, group in enumerate(groups) if any(map(is_ours, _listed(group)))]
        kept = [_without(group, is_ours) for group in groups]
        fresh = entries.get(event, [])
        if keep_positions:
            groups[:] = _in_same_positions(kept, fresh)
        else:
            at = places[0] if places else len(kept)
            groups[:] = [group for group in (*kept[:at], *fresh, *kept[at:]) if group is not _GONE]
        if places:
            file.drop_if_empty("hooks", event, unless_in=original)


_GONE = object()


def _listed(group: object) -> list[object]:
    listed = group.get("hooks") if isinstance(group, dict) else None
    return listed if isinstance(listed, list) else []


def _without(group: object, is_ours: Callable[[object], bool]) -> object:
    others = [handler for handler in _listed(group) if not is_ours(handler)]
    if not isinstance(group, dict) or len(others) == len(_listed(group)):
        return group
    return {**group, "hooks": others} if others else _GONE


def _in_same_positions(kept: list[object], fresh: list[JsonObject]) -> list[object]:
    waiting = iter(fresh)
    if not any(group is _GONE for group in kept):
        # An earlier removal may have left our place free. At the end it would have left nothing.
        kept = [_GONE if group == {"hooks": []} else group for group in kept[:-1]] + kept[-1:]
    groups = [next(waiting, _GONE) if group is _GONE else group for group in kept]
    while groups and groups[-1] is _GONE:
        groups.pop()
    return [*({"hooks": []} if group is _GONE else group for group in groups), *waiting]
