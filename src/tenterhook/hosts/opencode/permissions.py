"""OpenCode's rules on which files an agent may read, and its list of instruction files."""

from tenterhook.base import globs
from tenterhook.base.jsonio import JsonObject, get_object, get_objects, get_text
from tenterhook.system import paths
from tenterhook.system.request import Request

Rule = tuple[str, str, object]  # A permission, a pattern and an action.

_DEFAULTS = {
    "*": "allow",
    "external_directory": "ask",
    "read": {"*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"},
}


def may_read(
    path: str, directory: str, settings: JsonObject, facts: JsonObject, request: Request
) -> bool:
    """Tell whether the last matching rule allows a file, both as named and with links followed."""
    agent = get_object(settings, "agents").get(get_text(facts, "agent"))
    rules = [
        rule
        for config in (_DEFAULTS, settings.get("permission"), agent)
        for rule in _rules(config, request)
    ]
    rules += [
        (get_text(rule, "permission"), get_text(rule, "pattern"), rule.get("action"))
        for rule in get_objects(facts, "permission")
    ]
    worktree = get_text(settings, "worktree") or "/"
    for view in (paths.normalize, paths.resolve):
        file, top = view(path), view(worktree)
        in_worktree = top != "/" and paths.is_inside(file, top)
        inside = paths.is_inside(file, view(directory)) or in_worktree
        if not inside and not _allows(rules, "external_directory", f"{paths.parent(file)}/*"):
            return False
        if not _allows(rules, "read", _relative(file, top)):
            return False
    return True


def is_listed(path: str, instructions: object, directory: str, request: Request) -> bool:
    """Tell whether the config's `instructions` name a file."""
    if not isinstance(instructions, list):
        return False
    for entry in instructions:
        pattern = paths.normalize(paths.join(directory, request.expand_home(str(entry))))
        if "**/" in pattern:
            if globs.wildcard(pattern.replace("**/", "*"), path):
                return True
        elif pattern.count("/") == path.count("/") and globs.wildcard(pattern, path):
            return True
    return False


def _rules(config: object, request: Request) -> list[Rule]:
    rules: list[Rule] = []
    for permission, value in (config if isinstance(config, dict) else {"*": config}).items():
        for pattern, action in (value if isinstance(value, dict) else {"*": value}).items():
            if action is not None:
                written = "~" + pattern[5:] if pattern.startswith("$HOME") else pattern
                rules.append((permission, request.expand_home(written), action))
    return rules


def _allows(rules: list[Rule], permission: str, subject: str) -> bool:
    for named, pattern, action in reversed(rules):
        if globs.wildcard(named, permission) and globs.wildcard(pattern, subject):
            return action == "allow"
    return False


def _relative(path: str, folder: str) -> str:
    shared = next(above for above in paths.ancestors(folder) if paths.is_inside(path, above))
    steps_up = folder.rstrip("/").count("/") - shared.rstrip("/").count("/")
    return "../" * steps_up + paths.relative(path, shared)
