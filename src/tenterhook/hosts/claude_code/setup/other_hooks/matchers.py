"""Matchers and conditions under which Claude Code never runs a hook.

A matcher is read and never run: a project's could take for ever. New tools keep appearing, so one
counts as dead only by its form.
"""

from tenterhook.base import text
from tenterhook.base.patterns import Pattern
from tenterhook.hosts.claude_code.payload import TOOLS
from tenterhook.hosts.claude_code.setup.other_hooks.shapes import TOOL_EVENTS, Entry, Fault

_LONGEST = 1000
# What the matchers of other events are compared with.
_SUBJECTS = {
    "SessionStart": ("startup", "resume", "clear", "compact", "fork"),
    "PreCompact": ("manual", "auto"),
    "PostCompact": ("manual", "auto"),
}
_WITHOUT_TOOL = (*_SUBJECTS, "SessionEnd", "UserPromptSubmit", "PostToolBatch", "Stop")
_NAMES = Pattern(r"[\w|, -]++")
_ESCAPE_OR_CLASS = Pattern(r"(?s)\\.|\[(?:[^\]\\]|\\.)*+\]?")
_GROUP = Pattern(r"\((?:[^()]++|\([^()]*+\))*+\)")
# In JavaScript a repeat needs something before it, and flags cannot stand alone.
_INVALID = Pattern(r"(?:^|[(|])[*+]|(?:^|\|)\?|[*+?][*+]|\(\?[a-z]++\)|\(\?P")
# As in `Bash(git *)`, and unlike `Task(Create|Update)` and `Bash(Output)?`.
_PERMISSION_RULE = Pattern(r"[A-Z][A-Za-z]++\((?![A-Z]\w*+[|)]|[?|]|\.[*+]\))[^()]*+\)")
_NOT_IN_A_NAME = Pattern(r"""(?:[ "'=/:]|\\\.)(?![*?{])""")


def fault(entry: Entry) -> Fault | None:
    """Return why a hook is never chosen, if that is sure."""
    if entry.handler.get("if") and entry.event in _WITHOUT_TOOL:
        what = f"never holds, since {entry.event} is not about one tool call"
        return Fault(place=f"{entry.place}.if", what=what, fix='Remove "if".')
    matcher = entry.matcher
    if matcher in ("", "*") or len(matcher) > _LONGEST:
        return None
    fix = ""
    if entry.event in TOOL_EVENTS:
        fix = _tool_fix(matcher)
    elif (subjects := _SUBJECTS.get(entry.event)) and not _may_match(matcher, subjects):
        fix = f"Leave it out, or choose from {'|'.join(subjects)}."
    if not fix:
        return None
    what = f"never matches: `{text.one_line(matcher, 80)}`"
    return Fault(place=f"{entry.group}.matcher", what=what, fix=fix)


def _names(matcher: str) -> list[str]:
    return [name.strip() for name in matcher.replace(",", "|").split("|") if name.strip()]


def _may_match(matcher: str, subjects: tuple[str, ...]) -> bool:
    if _NAMES.fullmatch(matcher):
        return any(name in subjects for name in _names(matcher))
    return _is_valid(matcher)


def _is_valid(pattern: str) -> bool:
    bare = _ESCAPE_OR_CLASS.replace(pattern, lambda part: "x" if _is_closed(part[0]) else "(")
    return bare.count("(") == bare.count(")") and not _INVALID.search(bare)


def _is_closed(part: str) -> bool:
    return part.startswith("\\") or part.endswith("]")


def _tool_fix(matcher: str) -> str:
    """Return how to mend a matcher that fits no tool's name, or an empty string."""
    if _NAMES.fullmatch(matcher):
        fixes = [_name_fix(name) for name in _names(matcher)]
    elif _is_valid(matcher):
        fixes = [_pattern_fix(part) for part in _alternatives(matcher)]
    else:
        fixes = [_pattern_fix(matcher) or 'Write a valid regular expression, or "Edit|Write".']
    return fixes[0] if fixes and all(fixes) else ""


def _name_fix(name: str) -> str:
    if name.startswith("mcp__"):
        return "" if name.count("__") > 1 else f'For all tools of a server, write "{name}__.*".'
    if " " in name:
        return 'Put "|" between the names of tools.'
    meant = next((tool for tool in TOOLS if tool.lower() == name.lower()), "")
    if meant and meant != name:
        return f'Write "{meant}": case counts.'
    return 'Name a tool of Claude Code\'s, such as "Edit".' if name[0].islower() else ""


def _alternatives(pattern: str) -> list[str]:
    """Split a pattern at its outermost bars. An escaped bar, or one in a class, is a blank."""
    hidden = _ESCAPE_OR_CLASS.replace(pattern, lambda part: part[0].replace("|", " "))
    return _GROUP.replace(hidden, lambda group: group[0].replace("|", "\0")).split("|")


def _pattern_fix(part: str) -> str:
    part = part.replace("\0", "|")
    if _PERMISSION_RULE.fullmatch(part) and part.partition("(")[0] in TOOLS:
        rule = text.one_line(part, 80)
        return f'Match "{rule.partition("(")[0]}", and give the hook "if": "{rule}".'
    outside_classes = _ESCAPE_OR_CLASS.replace(part, lambda it: it[0] if it[0] == r"\." else "x")
    if _NOT_IN_A_NAME.search(_GROUP.replace(outside_classes, "x")):
        return 'It sees only the tool\'s name. Select by arguments with "if": "Edit(*.py)".'
    return ""
