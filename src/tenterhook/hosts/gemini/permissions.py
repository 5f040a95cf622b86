"""Which files the host's ignore files, workspace and policies keep from `read_file`."""

from tenterhook.base import jsonio
from tenterhook.base.jsonio import JsonObject, get_integer, get_objects, get_text, get_texts
from tenterhook.hosts.command import settings_input
from tenterhook.hosts.gemini.ignored import IgnoreFiles
from tenterhook.hosts.gemini.settings import Settings, user_folder
from tenterhook.system import files, paths

_FILTERING = ("context", "fileFiltering")
_CONDITIONS = ("modes", "mcpName", "subagent", "interactive", "toolAnnotations", "commandPrefix")


def may_read(path: str, settings: Settings) -> bool:
    """Tell whether the agent could read a file, and what it leads to, without a question."""
    root, names = settings.project, []
    # Git ignores a database because it changes, and `read_file` could not show one anyway.
    if settings.get(*_FILTERING, "respectGitIgnore") is not False and not path.endswith(".db"):
        in_git = any(files.status(f"{folder}/.git") for folder in paths.ancestors(root))
        names += [".git/info/exclude", ".gitignore"] if in_git else []
    if settings.get(*_FILTERING, "respectGeminiIgnore") is not False:
        names.append(".geminiignore")
    names += settings.texts(*_FILTERING, "customIgnoreFilePaths")
    rules = _rules(settings)
    return not any(
        IgnoreFiles(top, tuple(names)).cover(file) or _is_withheld(file, top, rules)
        for top, file in {(root, path), (paths.resolve(root), paths.resolve(path))}
    )


def is_in_workspace(path: str, settings: Settings) -> bool:
    """Tell whether a file is in the project, a folder that the settings add, or the host's own."""
    request, root = settings.request, settings.project
    added = map(request.expand_home, settings.texts("context", "includeDirectories"))
    folders = (root, f"{user_folder(request)}/tmp", *(paths.join(root, name) for name in added))
    real = paths.resolve(path)
    return any(paths.is_inside(real, paths.resolve(folder)) for folder in folders)


def _rules(settings: Settings) -> list[JsonObject]:
    """Return the user's policy rules for `read_file`, the one that wins first."""
    named = map(settings.request.expand_home, settings.texts("policyPaths"))
    listed = []
    for place in (f"{user_folder(settings.request)}/policies", *named):
        listed += [place, *(f"{place}/{name}" for name in files.list_folder(place))]
    rules = [
        rule
        for path in listed
        if path.endswith(".toml")
        for rule in get_objects(settings_input.toml(path), "rule")
        if {"read_file", "*"} & {get_text(rule, "toolName"), *get_texts(rule, "toolName")}
        # What applies only at times may forbid, but it does not allow.
        if rule.get("decision") != "allow" or rule.keys().isdisjoint(_CONDITIONS)
        if "mcpName" not in rule
    ]
    return sorted(rules, key=lambda rule: -get_integer(rule, "priority"))


def _is_withheld(path: str, root: str, rules: list[JsonObject]) -> bool:
    """A rule sees the path as the model wrote it, so both spellings must pass."""
    for written in (path, paths.relative(path, root)) if rules else ():
        arguments = jsonio.dumps({"file_path": written}).decode()
        deciding = next((rule for rule in rules if _fits(rule, arguments)), None)
        if deciding and deciding.get("decision") != "allow":
            return True
    return False


def _fits(rule: JsonObject, arguments: str) -> bool:
    import re

    try:
        return re.search(get_text(rule, "argsPattern"), arguments) is not None
    except (re.error, OverflowError, RecursionError):
        return rule.get("decision") != "allow"  # It may be valid in JavaScript.
