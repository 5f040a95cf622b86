"""Sorting a settings file's hooks into those that Claude Code loads and those that it rejects."""

from tenterhook.base import jsonio, text
from tenterhook.base.hints import Iterator
from tenterhook.base.jsonio import JsonObject
from tenterhook.base.record import Record

TOOL_EVENTS = (
    "PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied",
)  # fmt: skip
EVENTS = (
    *TOOL_EVENTS, "ConfigChange", "CwdChanged", "DirectoryAdded", "Elicitation",
    "ElicitationResult", "FileChanged", "InstructionsLoaded", "Interrupt", "MessageDisplay",
    "Notification", "PostCompact", "PostModelSwitch", "PostToolBatch", "PreCompact",
    "PreModelSwitch", "PreSkillShellCommand", "SessionEnd", "SessionStart", "Setup", "Stop",
    "StopFailure", "SubagentStart", "SubagentStop", "TaskCompleted", "TaskCreated", "TeammateIdle",
    "UserPromptExpansion", "UserPromptSubmit", "WorktreeCreate", "WorktreeRemove",
)  # fmt: skip
# A hook of these may be a guard, so the host drops the file and not only the entry.
_GUARDING = ("PreToolUse", "PermissionRequest")
_REQUIRED = {
    "command": ("command",),
    "prompt": ("prompt",),
    "agent": ("prompt",),
    "http": ("url",),
    "mcp_tool": ("server", "tool"),
}
_HANDLER = '{"type": "command", "command": "..."}'
_GROUP = f'{{"hooks": [{_HANDLER}]}}'


class Entry(Record):
    """A hook that the host loads."""

    event: str
    matcher: str
    group: str  # The place of the object that holds the matcher, such as `hooks.Stop[0]`.
    place: str
    handler: JsonObject


class Fault(Record):
    """What is wrong at a place in a settings file."""

    place: str
    what: str  # Goes on from the place, as in "is not a list".
    fix: str


def read(settings: JsonObject) -> Iterator[Entry | Fault]:
    """Yield each hook, or what is wrong with its shape."""
    for event in EVENTS:
        if settings.get(event):
            yield _rejected(event, event, 'is outside "hooks"', 'Move it into "hooks".')
    by_event = settings.get("hooks") or {}
    if not isinstance(by_event, dict):
        fix = f'Write "hooks": {{"EVENT": [{_GROUP}]}}.'
        yield Fault(place="hooks", what="is not an object, so none of them runs", fix=fix)
        return
    for event, groups in by_event.items():
        place = f"hooks.{text.one_line(event, 60)}"
        if event not in EVENTS:
            yield Fault(place=place, what="is no event of Claude Code's", fix=_renaming(event))
        elif isinstance(groups, list):
            for index, group in enumerate(groups):
                yield from _read_group(event, f"{place}[{index}]", group)
        elif groups:
            yield _rejected(event, place, "is not a list", f"Write [{_GROUP}].")


def _renaming(event: str) -> str:
    import difflib

    known = {name.lower(): name for name in EVENTS}
    nearest = difflib.get_close_matches(event[:60].lower(), known, 1, 0.85)
    if nearest:
        return f'Rename it to "{known[nearest[0]]}".'
    return "Remove it, or use one of the events that `claude doctor` lists."


def _read_group(event: str, place: str, group: object) -> Iterator[Entry | Fault]:
    if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
        yield _rejected(event, place, 'has no list named "hooks"', f"Write {_GROUP}.")
        return
    matcher = group.get("matcher", "")
    if not isinstance(matcher, str):
        fix = 'Write one such as "Edit|Write", or leave it out.'
        yield _rejected(event, f"{place}.matcher", "is not a string", fix)
        return
    for index, handler in enumerate(group["hooks"]):
        inner = f"{place}.hooks[{index}]"
        if not isinstance(handler, dict):
            yield _rejected(event, inner, "is not an object", f"Write {_HANDLER}.")
        elif wrong := next(_wrong_fields(handler), None):
            key, expected = wrong
            what = "is not valid" if key in handler else "is missing"
            yield _rejected(event, f"{inner}.{key}", what, f"Make it {expected}.")
        else:
            yield Entry(event=event, matcher=matcher, group=place, place=inner, handler=handler)


def _wrong_fields(handler: JsonObject) -> Iterator[tuple[str, str]]:
    """Yield each key whose value the host rejects, with what it must be."""
    kind = jsonio.get_text(handler, "type")
    if kind not in _REQUIRED:
        yield "type", " or ".join(f'"{name}"' for name in _REQUIRED)
        return
    for key in (*_REQUIRED[kind], *handler.keys() & {"if"}):
        if not isinstance(handler.get(key), str):
            yield key, "a string"
    seconds = handler.get("timeout", 1)
    if type(seconds) not in (int, float) or seconds <= 0:
        yield "timeout", "a number of seconds above 0"
    if kind != "command":
        return
    for key in ("async", "asyncRewake"):
        if not isinstance(handler.get(key, False), bool):
            yield key, "true or false"
    arguments = handler.get("args", [])
    if not isinstance(arguments, list) or not all(isinstance(word, str) for word in arguments):
        yield "args", "a list of strings"
    if handler.get("shell", "bash") not in ("bash", "powershell"):
        yield "shell", '"bash" or "powershell"'


def _rejected(event: str, place: str, what: str, fix: str) -> Fault:
    lost = "the whole file" if event in _GUARDING else "that entry"
    return Fault(place=place, what=f"{what}, so Claude Code ignores {lost}", fix=fix)
